import json
import subprocess
import sys

import pytest

from workbench.base import paths
from workbench.evidence.layout import locate
from workbench.evidence.models import Action
from workbench.evidence.runs import read_run, verify
from workbench.evidence.screen import Rect
from workbench.replay.outline import outline
from workbench.replay.recorder import Recorder


def read(folder):
    return verify(read_run(locate(folder).runs[0]))


def test_commands_record_a_run_and_carry_on_after_a_stop(tmp_path):
    (tmp_path / "contest.toml").write_text('budget_minutes = 20\nstops = ["Home", "Market", "News"]\n')

    def record(*arguments):
        command = [*paths.own_command(), "record", tmp_path / "run-1", *arguments, "--json"]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.stderr if done.returncode else json.loads(done.stdout)

    record("start", "--device", "practice")
    try:
        assert "already" in record("start", "--device", "practice")
        assert record("capture", "Home")["stops_left"] == ["Market", "News"]
        assert record("crop", "worth", "20", "130", "300", "100")["files"]
        assert "Nothing was tapped" in record("tap", "Checkout")
        there = record("tap", "Market")["outline"]
        record("stop")
        assert "not being recorded" in record("look")
        assert record("start", "--device", "practice")["outline"] == there
        record("capture", "Market")
        assert "since `start`: market" in record("crop", "cash", "0", "0", "9", "9", "--of", "home")
    finally:
        record("stop")
    run = read(tmp_path / "run-1")
    assert [(each.id, each.integrity) for each in run.captures] == [("home", "ok"), ("market", "ok")]
    assert run.captures[0].crops
    assert run.snapshot
    assert run.actions[2].target.identifier == "tab-market"
    assert (run.actions[-1].do, run.actions[-1].at > run.actions[-2].at) == ("wait", True), "the time of `stop`"
    assert not run.problems


@pytest.mark.parametrize("moved", [False, True])
def test_a_kill_leaves_a_whole_capture_or_none_and_the_next_recorder_logs_it(practice, tmp_path, monkeypatch, moved):
    recorder, run = Recorder(practice, tmp_path), subprocess.run

    def die(*command, **options):
        if moved:
            run(*command, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(subprocess, "run", die)
        recorder.capture("Home")
    assert len(list(tmp_path.glob("home.*"))) == 3 * moved
    assert Recorder(practice, tmp_path).capture("Home") == "home-2"
    assert [each.integrity for each in read(tmp_path).captures] == ["ok", "ok"]
    assert [each.capture for each in read(tmp_path).actions] == ["home", "home-2"]


def test_a_recorder_that_nobody_speaks_to_ends_and_leaves_nothing_behind(tmp_path):
    code = "import pathlib, sys; from workbench.replay import host, recording; recording.IDLE_SECONDS = 0.01\n"
    code += "host.serve(pathlib.Path(sys.argv[1]), 'practice', '')"
    subprocess.run([sys.executable, "-c", code, tmp_path / "run"], check=True, capture_output=True, timeout=100)
    assert not any((paths.home() / "recordings").iterdir())
    assert (tmp_path / "run/snapshot").is_dir()


def test_an_earlier_capture_can_be_cropped(practice, tmp_path):
    recorder, region = Recorder(practice, tmp_path), Rect(0, 60, 200, 60)
    recorder.capture("Home")
    first = recorder.crop("then", region)
    recorder.tap_text("tab-news")
    recorder.capture("News")
    again = recorder.crop("now", region, "home.webp")
    assert again == "home-crop-now.png"
    assert (tmp_path / again).read_bytes() == (tmp_path / first).read_bytes()


def test_the_outline_keeps_a_header_from_the_rows_under_it_and_says_which_way_to_swipe(practice, tmp_path):
    Recorder(practice, tmp_path).tap_text("tab-market")
    assert outline(practice)[-1].endswith("more below: swipe 220 669 220 287")
    for _ in range(8):
        practice.perform(Action("swipe", start=(220, 600), end=(220, 560)))
        assert any(line[11:].startswith("Market") for line in outline(practice))
    assert any(line.endswith("more above: swipe 220 287 220 669") for line in outline(practice))


def test_the_skill_is_installed_and_a_changed_copy_is_kept(cli, tmp_path):
    cli("skill", tmp_path)
    (file := tmp_path / "bug-hunt/SKILL.md").write_text(file.read_text() + "Mine.")
    cli("skill", tmp_path, status=1)
    assert file.read_text().endswith("Mine.")
