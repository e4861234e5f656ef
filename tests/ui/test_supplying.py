"""Corrections, transcripts and ballots in prose."""

import json
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QRadioButton

from tests.contests import entry, write_capture, write_log
from tests.labels import by_finding, queue

PROSE = """# Verdicts

- run-1 F1: CONFIRMED
- run-1, the button that hides labels: NOT a bug
- run-2, days skip weekends: CONFIRMED
- run-2, the blue thing: CONFIRMED

Ranking: run-2, run-1
"""


@pytest.fixture
def judged(contest):
    write_log(
        contest / "run-2",
        entry(1, "Days skip weekends", "order", verdict="Not a bug"),
        entry(2, "Zero price shown", "home"),
    )
    (contest / "judges" / "outside.md").write_text(PROSE)
    return contest


@pytest.fixture
def bare_run(tmp_path):
    """Captures and nothing else, as ios-qa leaves them, with the transcript beside it."""
    run = tmp_path / "night"
    for name in ("order", "home"):
        write_capture(run, name, 0)
        (run / f"{name}.manifest.json").unlink()
    turns = [
        {"type": "text", "text": "I am Claude.\n\nSCREEN: Home\nOBSERVED: A list.\nACTION: tap Buy"},
        {"type": "tool_use", "name": "mcp__ios-simulator__ui_tap", "input": {"x": 100, "y": 320}},
        {"type": "text", "text": "SCREEN: Order\nOBSERVED: A total.\nISSUES:\n  1. The total is NaN"},
    ]
    lines = (
        {
            "type": "assistant",
            "timestamp": f"2026-06-12T10:00:0{n}Z",
            "message": {"role": "assistant", "content": [turn]},
        }
        for n, turn in enumerate(turns)
    )
    (tmp_path / "session.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return run


def votes(trustee, address):
    return [vote.vote for vote in trustee.session.review.find(address).votes if vote.judge == "outside"]


def test_a_stance_method_and_link_are_corrected(sit_down, contest, cli):
    trustee = sit_down(contest)
    trustee.press("C")
    dialog = trustee.dialog()
    for button in dialog.findChildren(QRadioButton):
        if button.text() in ("Dismissed", "None"):
            button.click()
    dialog.findChild(QListWidget).item(2).setCheckState(Qt.CheckState.Checked)
    trustee.press("Return")
    finding = json.loads(cli("inspect", contest, "--json").stdout)["runs"][0]["findings"][1]
    assert (finding["stance"], finding["method"], finding["captures"]) == ("dismissed", None, ["market", "order"])


def test_a_stretch_of_the_log_becomes_a_finding_of_its_run(sit_down, contest, cli):
    log = contest / "run-1" / "log.md"
    log.write_text(log.read_text() + "## Notes 🐞\n\nThe total in order.png looked off.\n")
    trustee = sit_down(contest)
    trustee.press("L")
    trustee.page.log.find("The total in order.png looked off.")
    trustee.press("Shift+A")
    assert (trustee.finding, trustee.capture, trustee.selection.item.missed) == ("run-1/T1", "order", False)
    trustee.press("1")
    log.write_text("A new first line.\n\n" + log.read_text())
    assert by_finding(cli, contest)["run-1/T1"]["stale"] is False


def test_a_transcript_gives_a_run_its_order_actions_and_findings(sit_down, bare_run):
    trustee = sit_down(bare_run)
    trustee.commands.run("attach")
    trustee.choose_file(bare_run.parent / "session.jsonl")
    trustee.wait(lambda: trustee.selection.run.actions)
    trustee.press("Shift+Left", "L")
    assert trustee.capture == "home"
    assert "Then: tap at 100, 320" in trustee.reads(trustee.page.capture)
    assert "SCREEN: Home" in trustee.page.log.toPlainText()
    assert "Claude" not in trustee.page.log.toPlainText()
    trustee.press("J")
    assert (trustee.finding, trustee.capture) == ("night/F1", "order")


def test_quitting_lets_a_transcript_be_attached(sit_down, bare_run):
    trustee = sit_down(bare_run)
    trustee.commands.run("attach")
    trustee.choose_file(bare_run.parent / "session.jsonl")
    trustee.press("Ctrl+Q")
    trustee.wait(lambda: not trustee.window.isVisible())
    assert sit_down(bare_run).selection.run.actions


def test_labels_on_a_transcripts_findings_outlast_the_file(bare_run, cli):
    cli("attach", bare_run, bare_run.parent / "session.jsonl")
    cli("label", bare_run, "F1", "real")
    (bare_run.parent / "session.jsonl").unlink()
    assert by_finding(cli, bare_run.rename(bare_run.with_name("moved")))["moved/F1"]["stale"] is False


def test_prose_counts_only_once_it_is_exact_or_accepted(sit_down, judged):
    trustee = sit_down(judged)
    assert [votes(trustee, each) for each in ("run-1/F1", "run-1/F2", "run-2/F1")] == [["real"], [], []]
    assert "3 verdicts to match" in trustee.reads(trustee.header)
    trustee.commands.run("match")
    screen = trustee.dialog()
    assert "the button that hides labels" in trustee.reads(screen.words)
    assert "Button hides labels" in trustee.reads(screen.finding)
    screen.all.click()
    assert [votes(trustee, each) for each in ("run-1/F2", "run-2/F1")] == [["not-a-bug"], []]
    screen.question.linkActivated.emit("outside/dismissal")
    assert votes(trustee, "run-2/F1") == ["not-a-bug"]
    screen.other.click()
    trustee.dialog()
    trustee.type("zero price shown")
    trustee.press("Return")
    assert votes(trustee, "run-2/F2") == ["real"]
    assert trustee.session.review.problems == []


def test_an_exact_vote_in_prose_follows_a_renumbered_finding(judged, cli):
    rows = json.loads(cli("match", judged, "--accept-clear", "--confirms", "outside", "bug", "--json").stdout)
    assert [row["state"] for row in rows] == ["counted", "counted", "counted", "unclear"]
    write_log(judged / "run-1", entry(1, "Button hides labels", "market"), entry(2, "Price shows zero", "home"))
    assert json.loads(cli("match", judged, "--json").stdout)[0]["finding"] == "run-1/F2"


@pytest.mark.parametrize("name", ["outside.json", "outside.csv"])
def test_a_blank_ballot_counts_when_it_comes_back(contest, cli, name):
    file = contest / "judges" / name
    cli("ballot", contest, "-o", file)
    text = file.read_text().replace('"vote": ""', '"vote": "not a bug"').replace("zero,,", "zero,not a bug,")
    file.write_text(text)
    assert queue(cli, contest)["run-1/F1"] == "split"
    cli("ballot", contest, "-o", file, status=1)


def test_an_export_brings_the_transcript_that_its_findings_come_from(bare_run, cli, tmp_path):
    fresh = shutil.copytree(bare_run, tmp_path / "colleague" / "night")
    cli("attach", bare_run, bare_run.parent / "session.jsonl")
    cli("label", bare_run, "F1", "real")
    ours = by_finding(cli, bare_run)
    cli("import", fresh, tmp_path / "out.jsonl")
    assert by_finding(cli, fresh) == ours
