"""A label that has to wait for another writer."""

import contextlib
import sqlite3

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from tests.labels import exported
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
