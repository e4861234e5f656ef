import json
import shutil

import pytest

from tests.labels import by_finding
from tests.simulated import allow_tar

CHALLENGE = """\
finding: run-5/F4
by: judge-3
reason: The sum is right.
check:
  holds_means: no-bug
  steps:
  - {{pick: cash, after: Cash, capture: portfolio}}
  - math: cash = {}
"""


@pytest.fixture
def challenge(cli, sample, tmp_path):
    """Enter a challenge to a finding that is labelled real."""

    def enter(text, *more, name="challenge.yaml", status=0):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return cli("challenge", sample, *more, "--file", tmp_path / name, status=status)

    cli("label", sample, "run-5/F4", "real")
    return enter


def states(cli, contest, *options):
    return [each["state"] for each in json.loads(cli("challenge", contest, *options, "--json").stdout)]


def test_prose_is_recorded_and_the_finding_stands(cli, sample, challenge):
    challenge("I am sure that it adds up.", "run-5/F4", name="letter.md")
    assert "no check" in cli("challenge", sample, "run-5/F4", "--uphold", status=1).stderr
    assert by_finding(cli, sample)["run-5/F4"]["verdict"] == "real"


def test_a_rerun_after_the_challenge_withdraws_the_finding(cli, sample, challenge, tmp_path):
    (tmp_path / "own.yaml").write_text(CHALLENGE.format("9496.00").partition("check:\n")[2])
    cli("check", sample, "run-5/F4", tmp_path / "own.yaml")
    challenge(CHALLENGE.format("9496.00"))
    challenge(CHALLENGE.format("9496.00"))
    assert states(cli, sample) == ["to-rerun"], "an earlier proof is not fresh, and the same challenge counts once"
    cli("challenge", sample, "run-5/F4", "--uphold", status=1)
    assert states(cli, sample, "--rerun") == ["borne-out"]
    assert by_finding(cli, sample)["run-5/F4"]["verdict"] == "real"
    assert states(cli, sample, "run-5/F4", "--uphold") == ["upheld"]
    label = by_finding(cli, sample)["run-5/F4"]
    assert (label["verdict"], label["note"]) == ("not-a-bug", "On the challenge by judge-3. The sum is right.")


def test_a_check_in_a_letters_code_block_is_not_lost(cli, sample, challenge):
    check = {
        "holds_means": "no-bug",
        "steps": [{"pick": "a", "after": "Cash", "capture": "portfolio"}, {"math": "a > 1"}],
    }
    challenge(f"It adds up:\n\n```json\n{json.dumps(check, indent=1)}\n```\n", "run-5/F4", name="letter.md")
    assert states(cli, sample, "--rerun") == ["borne-out"]


def test_a_check_that_shows_the_bug_withdraws_nothing(cli, sample, challenge):
    challenge(CHALLENGE.format(1))
    assert "did not bear it out" in cli("challenge", sample, "run-5/F4", "--rerun", "--uphold", status=1).stderr


def test_a_challenge_travels_and_an_imported_rerun_is_not_ones_own(cli, sample, challenge, tmp_path):
    other = shutil.copytree(sample, tmp_path / "other", ignore=shutil.ignore_patterns("review.db"))
    challenge(CHALLENGE.format(9496), "--rerun")
    cli("export", sample, "--format", "jsonl", "-o", tmp_path / "labels.jsonl")
    cli("import", other, tmp_path / "labels.jsonl")
    assert states(cli, other) == ["to-rerun"]


def test_a_design_intent_call_is_exempt(cli, sample):
    assert states(cli, sample, "run-2/F3", "--reason", "The clock is meant to skip weekends.") == ["exempt"]
    assert states(cli, sample, "run-2/F3", "--uphold") == ["upheld"]


def test_a_bug_that_was_fixed_since_is_not_withdrawn(cli, sample, challenge, monkeypatch):
    allow_tar(monkeypatch)
    challenge("holds_means: bug\nreplay_to: portfolio\nsteps: [visible: −$0.00]", "run-2/F2")
    assert states(cli, sample, "--rerun", "--device", "practice") == ["failed"]
    assert states(cli, sample, "--rerun", "--device", "practice:fixed") == ["fixed"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no challenge"),
        ("reason: It is fine", "which finding"),
        ("finding: run-5/F4\nreason: x\nchek: {}", "unknown field `chek`"),
        ("finding: run-5/F4\nreason: one\nreason: two", "given twice"),
        ("finding: run-5/F4\ncheck: mine.yaml", "A check has"),
        ("- {finding: run-5/F4, reason: x}\n- {finding: run-9/F1, reason: x}", "no finding “run-9/F1”"),
    ],
)
def test_a_bad_file_names_its_fault_and_records_nothing(cli, sample, challenge, text, cause):
    assert cause in challenge(text, status=1).stderr
    assert states(cli, sample) == []
