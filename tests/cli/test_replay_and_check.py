import contextlib
import json
import re
import shlex

import pytest

from tests.labels import by_finding
from tests.simulated import allow_tar, open_as_real
from workbench.evidence.models import Action
from workbench.replay.guard import ConsentNeeded, Guard, backups
from workbench.replay.recorder import Recorder

PRACTICE = ("--device", "practice")
NEGATIVE_ZERO = "holds_means: bug\nreplay_to: portfolio\nsteps:\n- visible: −$0.00\n"
SUM = "holds_means: no-bug\nsteps:\n- {{pick: cash, after: Cash, capture: {}}}\n- math: cash = {}\n"


@pytest.fixture(autouse=True)
def _tar(monkeypatch):
    allow_tar(monkeypatch)


@pytest.fixture
def check_file(tmp_path):
    def write(text):
        (tmp_path / "check.yaml").write_text(text, encoding="utf-8")
        return tmp_path / "check.yaml"

    return write


def test_replay_reports_each_capture_up_to_the_one_named(cli, sample):
    found = json.loads(cli("replay", sample, "--run", "run-5", "--to", "levels", *PRACTICE, "--json").stdout)
    assert [(each["id"], each["result"]) for each in found["captures"]] == [
        (n, "same") for n in ("home", "news", "levels")
    ]
    assert found["diverged_at"] is None
    assert not (sample / "review.db").exists()


def test_exact_coordinates_miss_on_a_shifted_layout(cli, sample):
    told = cli("replay", sample / "run-5", "--device", "practice:shifted", "--exact").stdout
    assert re.match(r"11 captures of run-5: 0 same, \d+ changed, \d+ not reached. The replay", told.splitlines()[-1])


def test_replay_says_what_it_lacks(cli, sample):
    assert "run-1, run-2" in cli("replay", sample, "--run", "run-9", *PRACTICE, status=1).stderr
    assert "--device" in cli("replay", sample, "--run", "run-1", status=2).stderr


def test_a_real_device_is_left_alone_until_the_user_agrees(cli, sample, monkeypatch):
    monkeypatch.setattr("workbench.cli.driving.open_device", open_as_real)
    command = ("replay", sample / "run-5", "--to", "home", "--device", "mine")
    assert "Nothing was done" in cli(*command, status=1).stderr
    assert "same" in cli(*command, "--yes").stdout
    assert not backups(), "the data was given back"


def test_a_backup_that_was_left_is_listed_and_given_back(cli, monkeypatch):
    with contextlib.closing(open_as_real("", "")) as device:
        guard = Guard(device)
        with pytest.raises(ConsentNeeded) as asked:
            guard.admit()
        guard.agree(asked.value.requests)
        guard.admit()
        own = device.tree()
        Recorder(device, guard.backup.parent.parent / "run").tap_text("Next day")
        command = shlex.split(cli("devices").stdout.rpartition(": workbench ")[2])
        with monkeypatch.context() as patch:
            patch.setattr("workbench.replay.guard.open_device", lambda *_: device)
            patch.setattr(device, "close", lambda: None)
            assert "has its own data again" in cli(*command).stdout
        device.perform(Action("launch"))
        assert device.tree() == own
    assert not backups()
    assert "not one of your backups" in cli(*command, status=1).stderr


def test_rerunning_every_check_says_which_bugs_are_fixed(cli, sample, check_file):
    cli("check", sample, "run-2/F2", check_file(NEGATIVE_ZERO), *PRACTICE)
    stars = check_file("holds_means: no-bug\nreplay_to: briefing\nsteps: [scroll_to: 3★]")
    cli("check", sample, "run-5/F2", stars, *PRACTICE)
    cli("check", sample, "run-5/F4", check_file(SUM.format("portfolio", 9496)))
    cli("label", sample, "run-2/F2", "real")
    found = json.loads(cli("check", sample, "--all", "--device", "practice:fixed", "--json", status=3).stdout)
    assert {each["finding"]: each["fate"] for each in found} == {"run-2/F2": "fixed", "run-5/F2": "no-bug"}
    assert by_finding(cli, sample)["run-2/F2"]["basis"] == "proven", "a bug fixed overnight was still real"


def test_a_check_that_launches_says_when_the_runs_starting_state_is_unknown(cli, contest, check_file):
    launch = check_file("holds_means: no-bug\nsteps: [do: launch, visible: Next day]")
    assert "the run has no snapshot" in cli("check", contest, "run-1/F1", launch, *PRACTICE).stdout


def test_a_check_without_device_steps_needs_no_device(cli, sample, check_file, tmp_path):
    assert "has no check yet" in cli("check", sample, "run-5/F4", status=1).stderr
    assert "Does not hold" in cli("check", sample, "run-5/F4", check_file(SUM.format("portfolio", 1)), status=3).stdout
    cli("check", sample, "run-5/F4", "--save", tmp_path / "saved.yaml")
    cli("check", sample, "run-5/F4", tmp_path / "saved.yaml", status=3)
    cli("check", sample, "run-2/F2", check_file(NEGATIVE_ZERO), status=2)


def test_a_check_that_could_not_run_is_kept_and_settles_nothing(cli, sample, check_file):
    assert "could not run" in cli("check", sample, "run-5/F2", check_file(SUM.format("gone", 1)), status=1).stderr
    cli("label", sample, "run-5/F2", "not-a-bug")
    label = by_finding(cli, sample)["run-5/F2"]
    assert (label["basis"], label["proofs"][0]["data"]["result"]) == ("unproven", "could-not-run")


def test_an_error_that_quotes_evidence_sends_the_terminal_no_control_code(cli, contest):
    (contest / "run-2").rename(contest / "run-2-\x07")
    assert "run-2-\ufffd" in cli("replay", contest, status=1).stderr
