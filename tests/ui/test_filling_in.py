"""A large contest opens on part of itself."""

import contextlib

import pytest

from tests.contests import entry, write_log
from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.runs import read_run
from workbench.operations import opening
from workbench.operations.desk import Desk
from workbench.review.statements import Ruling
from workbench.ui.features import reading


@pytest.fixture
def early(sit_down, contest, monkeypatch):
    """A trustee who is quicker than the reading of long ballots."""
    monkeypatch.setattr(opening, "BALLOTS_AT_ONCE", 0)
    with monkeypatch.context() as patch:
        patch.setattr(reading._Reader, "_begin", lambda *_: None)
        return sit_down(contest)


def test_findings_are_not_called_unjudged_before_the_ballots_are_read(early):
    queue = early.page.queue.list
    assert queue.describe(queue.rows[0]) == "Votes to come: The ballots are still being read."
    early.press("F5")
    early.wait_until_ready()
    assert queue.describe(queue.rows[0]).startswith("Split") and early.finding == "run-1/F1"


def test_votes_are_tied_to_their_findings_though_the_first_label_came_before_them(early, contest):
    early.press("1")
    early.press("F5")
    early.wait_until_ready()
    early.quit()
    write_log(contest / "run-1", entry(1, "Button hides labels", "market"), entry(2, "Price shows zero", "home"))
    with opening.opened(contest) as desk:
        assert desk.review.find("run-1/F1").panel == "split"
        assert not desk.review.find("run-1/F2").label.ruling.votes_shown


def test_bugs_are_not_merged_while_some_of_their_findings_are_unread(early):
    early.press("D")
    assert not early.dialogs() and "still being read" in early.reads()


def test_the_end_of_the_first_run_is_not_called_the_end_of_the_queue(early):
    early.press("1", "1")
    assert "Nothing to settle" not in early.reads() and "last one in the list" not in early.reads()


@pytest.mark.parametrize("labelled_before", [False, True])
def test_an_early_label_in_a_shared_database_joins_its_contest(contest, cli, monkeypatch, tmp_path, labelled_before):
    monkeypatch.setattr(opening, "AT_ONCE", 0)
    team = str(tmp_path / "team.db")
    if labelled_before:
        cli("label", contest, "run-1/F1", "real", "--db", team)
    write_log(contest / "run-0", entry(1, "A late run"))
    write_log(contest / "run-3", entry(1, "Another"))
    with contextlib.closing(opening.open_quickly(locate(contest), team, "run-3")) as desk:
        assert list(desk.review.runs) == ["run-3"]
        desk.label(desk.review.find("run-3/F1").key, Ruling("real"))
    with opening.opened(contest, team) as desk:
        assert len(desk.review.sections.keys["done"]) == 1 + labelled_before and len(desk.database.contests()) == 1


def test_damage_found_while_the_votes_are_joined_stays_marked(sit_down, contest, monkeypatch):
    (contest / "run-1" / "order.png").write_bytes(b"altered")
    monkeypatch.setattr(opening, "BALLOTS_AT_ONCE", 0)
    monkeypatch.setattr(reading._Reader, "_begin", lambda *_: None)
    monkeypatch.setattr(reading._Reader, "_read_runs", lambda *_: None)
    trustee = sit_down(contest)
    session = trustee.session
    unchecked = read_contest(locate(contest), [read_run(locate(contest).runs[0])])
    assert not unchecked.runs[0].captures[2].damaged
    session.findChild(reading._Reader)._adopt_votes(session.desk.review_of(unchecked))
    assert trustee.selection.run.captures[2].damaged and session.review.find("run-1/F2").votes


def test_votes_come_before_the_other_runs(sit_down, contest, monkeypatch):
    monkeypatch.setattr(opening, "BALLOTS_AT_ONCE", 0)
    adopted, adopt = [], Desk.adopt
    monkeypatch.setattr(Desk, "adopt", lambda desk, review: (adopted.append(review), adopt(desk, review)))
    sit_down(contest)
    seen = [(list(review.runs), review.find("run-1/F2").panel) for review in adopted]
    assert seen == [(["run-1"], "split"), (["run-1", "run-2"], "split")]
