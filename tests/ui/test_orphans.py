"""A label whose finding has left the log."""

import pytest
from PySide6.QtWidgets import QPushButton

from tests.contests import entry, write_log
from tests.labels import exported


@pytest.fixture
def choose(sit_down, contest, cli):
    cli("label", contest, "run-2/F2", "real", "--note", "Seen twice")
    write_log(contest / "run-2", entry(1, "Days skip weekends", "order"), entry(2, "Put in other words", "order"))
    trustee = sit_down(contest)

    def click(text):
        trustee.page.queue.list.entered_row.emit(trustee.page.queue.list.rows[1])
        next(each for each in trustee.dialog().findChildren(QPushButton) if each.text() == text).click()
        return trustee

    return click


def labels(cli, contest):
    return [(each["finding"], each["note"], each["stale"]) for each in exported(cli, contest)]


def test_it_moves_to_the_finding_that_took_its_place_in_one_step(choose, cli, contest):
    trustee = choose("Move my label…")
    trustee.dialog()
    trustee.press("Return")
    assert trustee.finding == "run-2/F2" and labels(cli, contest) == [("run-2/F2", "Seen twice", False)]
    trustee.press("Ctrl+Z")
    assert labels(cli, contest) == [(None, "Seen twice", True)]


def test_it_can_be_discarded(choose, cli, contest):
    choose("Discard the label")
    assert labels(cli, contest) == []
