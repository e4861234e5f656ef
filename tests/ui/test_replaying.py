import gc
import json
import os
import signal
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.labels import by_finding
from tests.simulated import allow_tar, open_as_real
from tests.ui.driving import click, follow, go, panel_reads, proof, remote, section, turn_wheel
from workbench.devices import open_device
from workbench.replay.guard import backups
from workbench.ui.kit.screen import ScreenView


def test_replay_scroll_keep_rule_and_come_back(sit_down, sample, cli):
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")
    live = remote(trustee)
    assert list(live.panel.track.results.values()) == ["same"] * 4
    turn_wheel(live.view, 3)
    panel_reads(trustee, "Live, steered from briefing")
    trustee.press("Return")
    assert "visible: 3★ $13,000" in proof(trustee).check
    assert not any(button.isChecked() for button in trustee.page.verdict.buttons.values())
    trustee.press("2")
    assert not live.in_sight
    simulator = live.line.live.device.process
    trustee.quit()
    trustee.wait(lambda: simulator.returncode is not None)
    label = by_finding(cli, sample)["run-5/F2"]
    assert (label["verdict"], label["basis"], len(label["files"])) == ("not-a-bug", "proven", 4)

    trustee = sit_down(sample)
    go(trustee, "run-5/F2")
    assert "Seen by hand · Holds" in trustee.reads(section(trustee))
    trustee.wait(lambda: not section(trustee).shots[1].icon().isNull())
    section(trustee).shots[1].click()
    large = trustee.dialog().findChild(ScreenView)
    assert large.image.height() == 784
    assert not large.tree.off_screen(next(node for node in large.tree.nodes if "13,000" in node.text))


def test_keys_reach_the_device_only_in_typing_mode(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-6/F1", "market")
    trustee.press("R")
    panel_reads(trustee, "Same as market")
    click(trustee, "search")
    panel_reads(trustee, "Typing here")
    trustee.type("kova2")
    trustee.press("Backspace", "Esc")
    view = remote(trustee).view
    trustee.wait(lambda: any(node.value == "kova" for node in view.tree.nodes))
    assert (trustee.finding, trustee.selection.item.labels, view.typing) == ("run-6/F1", (), False)
    trustee.press("N")
    trustee.type("A note")
    trustee.press("Return", "Esc")
    assert trustee.page.tree.isVisible()
    assert not trustee.selection.item.proofs, "Enter in the note keeps no proof"


def test_one_action_at_a_time_and_then_a_drag(sit_down, sample):
    trustee = sit_down(sample)
    for capture in ("home", "news", "levels", "briefing"):
        trustee.press(".")
        panel_reads(trustee, f"Same as {capture}")
    view = remote(trustee).view
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=view.rect().center())
    still = view.tree
    QTest.mouseMove(view, view.rect().center() - QPoint(0, 20))
    trustee.wait(lambda: view.tree != still)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=view.rect().center() - QPoint(0, 120))
    panel_reads(trustee, "Live, steered from")
    trustee.press("Return")
    assert proof(trustee).check.count("do: swipe") == 1
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")


def test_a_cancelled_replay_stops_short_and_keeps_no_proof(sit_down, sample, monkeypatch):
    cancelled = threading.Event()
    monkeypatch.setattr("workbench.ui.live.line.open_device", lambda *how: cancelled.wait(60) and open_device(*how))
    trustee = sit_down(sample)
    trustee.press("S")
    trustee.wait(lambda: remote(trustee).doing)
    trustee.press("Esc")
    cancelled.set()
    panel_reads(trustee, "Does not match briefing")
    assert not trustee.selection.item.proofs


@pytest.fixture
def diverging(sit_down, sample):
    """A trustee who has begun to replay a run that lacks one of its taps."""
    log = sample / "run-5/actions.jsonl"
    log.write_text("".join(line for line in log.read_text().splitlines(True) if "tab-levels" not in line))
    trustee = sit_down(sample)
    trustee.press("R")
    return trustee


def test_the_screen_on_which_a_replay_stopped_is_not_kept_as_proof_at_one_key(diverging):
    trustee = diverging
    panel_reads(trustee, "Does not match levels")
    trustee.press("Return")
    assert "Enter again keeps it" in trustee.reads() and not trustee.selection.item.proofs
    trustee.press("Return")
    assert proof(trustee).shows is None


def test_after_a_divergence_the_trustee_takes_over_and_goes_on(diverging):
    trustee = diverging
    panel_reads(trustee, "The replay stopped at levels")
    panel_reads(trustee, "not “Levels”")
    assert trustee.capture == "levels"
    click(trustee, "tab-levels")
    panel_reads(trustee, "Same as levels")
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")
    trustee.press("Return")
    assert "replay_to: news" in proof(trustee).check
    follow(section(trustee), "Rerun")
    assert proof(trustee, 2).result == "holds", "the check repeats the steering"


def test_without_an_action_log_it_says_when_the_screen_matches(sit_down, sample, cli, monkeypatch):
    allow_tar(monkeypatch)
    (sample / "run-5/actions.jsonl").unlink()
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Does not match briefing")
    assert "Steer by hand" in trustee.reads(remote(trustee).panel)
    trustee.press("S")
    trustee.wait(lambda: "screen first" in trustee.window.status.notice.text())
    click(trustee, "tab-levels")
    trustee.wait(lambda: any(node.identifier == "level-1" for node in remote(trustee).view.tree.nodes))
    click(trustee, "level-1")
    panel_reads(trustee, "Same as briefing")
    trustee.press("S")
    assert proof(trustee).shows == "no-bug"
    assert json.loads(cli("check", sample, "run-5/F2", "--device", "practice", "--json").stdout)["result"] == "holds"


def test_the_logs_steps_are_suggested_one_at_a_time(sit_down, sample):
    (sample / "run-5/actions.jsonl").unlink()
    steps = {"Home": "tap News", "News": "ponder", "Levels": "tap Opening Bell", "Briefing": "go back"}
    (sample / "run-5/log.md").write_text("".join(f"SCREEN: {at}\nACTION: {do}\n\n" for at, do in steps.items()))
    trustee = sit_down(sample / "run-5")
    trustee.press("R")
    panel_reads(trustee, "Suggested on Home: tap News")
    trustee.press(".")
    panel_reads(trustee, "Same as news")
    trustee.press(".")
    trustee.wait(lambda: "fits nothing" in trustee.window.status.notice.text())
    trustee.press("Right")
    click(trustee, "tab-levels")
    panel_reads(trustee, "Suggested on Levels")
    trustee.press(".")
    panel_reads(trustee, "Same as briefing")


def test_a_device_that_dies_is_said_to_have(sit_down, sample):
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")
    os.kill(remote(trustee).line.live.device.process.pid, signal.SIGKILL)
    panel_reads(trustee, "has stopped")
    follow(remote(trustee).panel, "Try again")
    panel_reads(trustee, "Same as briefing")


def choose_device(trustee, name):
    dialog = trustee.dialog()
    trustee.wait(lambda: "web" in trustee.reads(dialog))
    dialog.findChild(QLineEdit).setText(name)
    dialog.ok.click()


def test_another_app_asks_for_a_device_and_says_when_there_is_none(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("R")
    choose_device(trustee, "phone")
    panel_reads(trustee, "“phone” is not a device")
    trustee.press("R")
    assert trustee.dialog().windowTitle() == "Choose a device", "a device that did not open is not remembered"


def test_a_real_device_is_asked_about_backed_up_given_back_and_remembered(sit_down, sample, monkeypatch):
    monkeypatch.setattr("workbench.ui.live.line.open_device", open_as_real)
    (sample / "contest.toml").write_text('bundle_id = "com.example.app"')
    (sample / "run-5/snapshot").rename(sample.parent / "snapshot")
    trustee = sit_down(sample)
    trustee.press("R")
    choose_device(trustee, "mine")
    trustee.wait(lambda: trustee.dialogs() and "after backing up its data" in trustee.reads(trustee.dialogs()[-1]))
    assert not backups()
    trustee.dialog().ok.click()
    panel_reads(trustee, "starting state is unknown")
    assert backups()
    trustee.quit()
    gc.collect()
    QApplication.activeModalWidget().accept()
    trustee.wait(lambda: not backups())
    trustee = sit_down(sample)
    trustee.press("R")
    assert "after backing up its data" in trustee.reads(trustee.dialog())
    trustee.press("Return")
    assert not (trustee.dialogs() or remote(trustee).doing or backups()), "Enter does not agree"


def test_scroll_and_see_asks_and_backs_up_a_real_device_without_leaving_its_screen(sit_down, sample, monkeypatch):
    monkeypatch.setattr("workbench.ui.live.line.open_device", open_as_real)
    (sample / "run-5/actions.jsonl").unlink()
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Does not match briefing")
    click(trustee, "tab-levels")
    trustee.wait(lambda: any(node.identifier == "level-1" for node in remote(trustee).view.tree.nodes))
    click(trustee, "level-1")
    panel_reads(trustee, "Same as briefing")
    trustee.press("S")
    assert "after backing up its data" in trustee.reads(trustee.dialog())
    assert not backups()
    trustee.dialog().ok.click()
    assert "3★ $13,000" in proof(trustee).why
    assert backups()
    trustee.page.commands.run("give-back")
    trustee.wait(lambda: not remote(trustee).line)
    assert not backups()
