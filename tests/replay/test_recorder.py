import json
import subprocess
from pathlib import Path

import pytest

from workbench.base import paths
from workbench.evidence.layout import locate
from workbench.evidence.runs import read_run, verify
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
    finally:
        record("stop")
    run = read(tmp_path / "run-1")
    assert [(each.id, each.integrity) for each in run.captures] == [("home", "ok"), ("market", "ok")]
    assert run.captures[0].crops
    assert run.snapshot
    assert run.actions[2].target.identifier == "tab-market"
    assert not run.problems


def test_a_capture_that_was_cut_off_is_completed_by_the_next_recorder(practice, tmp_path, monkeypatch):
    recorder, rename = Recorder(practice, tmp_path), Path.rename

    def die_after_one(file, to):
        rename(file, to)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", die_after_one)
        recorder.capture("Home")
    assert Recorder(practice, tmp_path).capture("Home") == "home-2"
    assert [each.integrity for each in read(tmp_path).captures] == ["ok", "ok"]


def test_the_skill_is_installed_and_a_changed_copy_is_kept(cli, tmp_path):
    cli("skill", tmp_path)
    (file := tmp_path / "bug-hunt/SKILL.md").write_text(file.read_text() + "Mine.")
    cli("skill", tmp_path, status=1)
    assert file.read_text().endswith("Mine.")
