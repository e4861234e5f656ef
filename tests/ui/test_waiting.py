"""A label that has to wait for another writer."""

import contextlib
import sqlite3
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from tests.labels import by_finding, exported
from tests.ui.driving import go, panel_reads, remote
from workbench.ui import waiting


@pytest.fixture
def other_writer(contest, cli):
    cli("label", contest, "run-2/F2", "real")
    with contextlib.closing(sqlite3.connect(contest / "review.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        yield db


def meanwhile(trustee, *steps):
    """Each step is taken by a timer of the window's, which shows that the window is alive."""
    steps, timer = list(steps), QTimer(trustee.window, interval=20)
    timer.timeout.connect(lambda: steps and "Waiting for the labels" in trustee.reads() and steps.pop(0)())
    timer.start()


def test_it_is_saved_once_they_have_finished(sit_down, contest, other_writer, cli):
    trustee = sit_down(contest)
    finding = trustee.finding
    meanwhile(trustee, other_writer.rollback)
    trustee.press("2")
    assert {record["finding"] for record in exported(cli, contest)} == {"run-2/F2", finding}
    assert trustee.finding != finding and "Saved." in trustee.reads()


def test_keys_in_a_long_wait_do_nothing_and_escape_cancels(sit_down, contest, other_writer, cli, monkeypatch):
    monkeypatch.setattr(waiting, "KEYS_KEPT", 0)
    trustee = sit_down(contest)
    finding, keys = trustee.finding, (Qt.Key.Key_J, Qt.Key.Key_1, Qt.Key.Key_Escape)
    meanwhile(trustee, *(lambda key=key: QTest.keyClick(trustee.window, key) for key in keys))
    trustee.press("2")
    assert trustee.finding == finding and "Nothing was saved" in trustee.reads()
    other_writer.rollback()
    trustee.press("3")
    verdicts = {record["finding"]: record["verdict"] for record in exported(cli, contest)}
    assert verdicts == {"run-2/F2": "real", finding: "unsure"}


def test_closing_waits_for_it(sit_down, contest, other_writer, cli):
    trustee = sit_down(contest)
    meanwhile(trustee, trustee.window.close, other_writer.rollback)
    QTest.keyClick(trustee.window, Qt.Key.Key_2)
    trustee.wait(lambda: not trustee.window.isVisible())
    assert len(exported(cli, contest)) == 2


def test_a_proof_that_comes_in_meanwhile_is_kept_after_it(sit_down, sample, cli):
    trustee = sit_down(sample)
    go(trustee, "run-2/F2")
    trustee.press("R")
    panel_reads(trustee, "Same as portfolio")
    cli("label", sample, "run-1/F1", "real")
    key, live, ended = trustee.selection.key, remote(trustee), threading.Event()
    with contextlib.closing(sqlite3.connect(sample / "review.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        trustee.page.commands.run("keep-proof")
        live.do("", lambda *_: ended.set())
        meanwhile(trustee, lambda: ended.wait(30), lambda: None, lambda: None, db.rollback)
        trustee.page.commands.run("real")
    trustee.wait(lambda: trustee.session.review.items[key].proofs or trustee.window.banner.isVisible())
    written = [event.kind for event in trustee.session.review.ledger.events.values() if event.subject == key]
    assert written == ["label", "proof"] and not trustee.window.banner.isVisible()


def test_a_note_that_loses_the_keyboard_meanwhile_does_not_bring_back_the_old_verdict(
    sit_down, contest, other_writer, cli
):
    trustee = sit_down(contest)
    go(trustee, "run-2/F2")
    trustee.press("N")
    trustee.type("On second thoughts")
    meanwhile(trustee, trustee.window.setFocus, other_writer.rollback)
    trustee.page.verdict.buttons["not-a-bug"].click()
    trustee.settle()
    record = by_finding(cli, contest)["run-2/F2"]
    assert (record["verdict"], record["note"]) == ("not-a-bug", "On second thoughts")
    assert len(trustee.session.review.ledger.gestures) == 2 and not trustee.window.banner.isVisible()


def test_a_command_that_gets_past_the_held_keys_writes_nothing(sit_down, contest, other_writer, cli):
    """As one from the menu bar of macOS would."""
    trustee = sit_down(contest)
    finding = trustee.finding
    meanwhile(trustee, lambda: trustee.page.commands.run("real"), other_writer.rollback)
    trustee.press("2")
    assert by_finding(cli, contest)[finding]["verdict"] == "not-a-bug"
    assert "An earlier write was still waiting" in trustee.reads()


def test_a_note_whose_saving_was_cancelled_says_so_until_it_is_saved(sit_down, contest, other_writer, cli, monkeypatch):
    monkeypatch.setattr(waiting, "KEYS_KEPT", 0)
    trustee = sit_down(contest)
    go(trustee, "run-2/F2")
    trustee.press("N")
    trustee.type("Twice")
    meanwhile(trustee, lambda: QTest.keyClick(trustee.window, Qt.Key.Key_Escape))
    trustee.press("Return")
    assert "not in your label yet" in trustee.reads()
    other_writer.rollback()
    trustee.press("N", "Return")
    assert by_finding(cli, contest)["run-2/F2"]["note"] == "Twice" and "not in your label" not in trustee.reads()


def test_a_note_can_be_typed_while_another_write_waits(sit_down, contest, other_writer, monkeypatch):
    monkeypatch.setattr(waiting, "KEYS_KEPT", 0)
    trustee, header = sit_down(contest), []
    trustee.press("N")
    note, standing = trustee.page.verdict.note, trustee.standing
    typing = lambda: QTest.keyClicks(note, "1 of 2")  # noqa: E731
    meanwhile(trustee, typing, lambda: header.append(standing.text()), other_writer.rollback)
    assert trustee.session.write("Catch up", lambda _: [])
    assert note.text() == "1 of 2" and "waiting…" in header[0] and "saved" in standing.text()
