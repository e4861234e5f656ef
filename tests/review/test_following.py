"""A label or vote never lands on another finding."""

import contextlib
import shutil

import pytest

from tests.contests import entry, write_ballots, write_capture, write_log
from tests.labels import by_finding, exported, queue
from workbench.evidence.layout import locate
from workbench.operations import opening
from workbench.review.statements import Ruling

PRICE, BUTTON = ("Price shows zero", "home"), ("Button hides labels", "market")


@pytest.fixture
def labelled(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    return contest


def test_labels_and_votes_follow_a_renumbered_log(labelled, cli):
    write_log(labelled / "run-1", entry(1, "Something new", "order"), entry(2, *PRICE), entry(3, *BUTTON))
    assert {name: record["stale"] for name, record in by_finding(cli, labelled).items()} == {"run-1/F2": False}
    groups = queue(cli, labelled)
    assert (groups["run-1/F3"], groups["run-1/F1"]) == ("split", "unjudged")


def test_they_follow_runs_that_swap_names(labelled, cli):
    for old, new in (("run-1", "x"), ("run-2", "run-1"), ("x", "run-2")):
        (labelled / old).rename(labelled / new)
    assert list(by_finding(cli, labelled)) == ["run-2/F1"]
    assert queue(cli, labelled)["run-2/F2"] == "split"
    cli("label", labelled, "run-1/F1", "unsure")
    assert by_finding(cli, labelled)["run-1/F1"]["title"] == "Days skip weekends"


def test_they_follow_a_contest_that_is_moved(labelled, cli, tmp_path):
    assert list(by_finding(cli, labelled.rename(tmp_path / "elsewhere"))) == ["run-1/F1"]


def test_white_space_and_line_ends_stale_nothing(labelled, cli):
    log = labelled / "run-1" / "log.md"
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"  \r\n\r\n"))
    assert by_finding(cli, labelled)["run-1/F1"]["stale"] is False


@pytest.mark.parametrize("change", ["words", "screenshot"])
def test_a_change_makes_the_label_stale_until_it_is_ruled_on_again(labelled, cli, change):
    if change == "words":
        write_log(labelled / "run-1", entry(1, *PRICE, observed="It is negative"), entry(2, *BUTTON))
    else:
        write_capture(labelled / "run-1", "home", 0, colour="red")
    assert by_finding(cli, labelled)["run-1/F1"]["stale"] is True
    assert next(iter(queue(cli, labelled).items())) == ("run-1/F1", "stale")
    cli("label", labelled, "run-1/F1", "not-a-bug")
    assert [(each["verdict"], each["stale"]) for each in exported(cli, labelled)] == [("not-a-bug", False)]


def test_a_label_whose_finding_is_gone_is_an_orphan_until_it_returns(labelled, cli):
    write_log(labelled / "run-1", entry(1, "Another thing altogether", "order"), entry(2, *BUTTON))
    cli("label", labelled, "run-2/F1", "real")
    assert by_finding(cli, labelled)[None]["orphan"] == "run-1/F1"
    assert queue(cli, labelled)["run-1/F1"] == "unjudged"
    assert "Orphan" in cli("queue", labelled).stderr
    write_log(labelled / "run-1", entry(1, *BUTTON), entry(2, *PRICE))
    assert by_finding(cli, labelled)["run-1/F2"]["verdict"] == "real"


def test_a_deleted_run_does_not_hand_its_labels_to_one_in_the_same_words(tmp_path, cli):
    contest = tmp_path / "contest"
    for run in ("run-1", "run-2", "run-3"):
        write_log(contest / run, entry(1, "Price shows zero"))
    cli("label", contest, "run-1/F1", "real")
    shutil.rmtree(contest / "run-1")
    assert list(by_finding(cli, contest)) == [None]


def test_word_for_word_repeats_keep_their_own_labels(tmp_path, cli):
    write_log(tmp_path / "run", entry(1, "Same"), entry(2, "Same"))
    cli("label", tmp_path / "run", "F2", "real")
    assert list(by_finding(cli, tmp_path / "run")) == ["run/F2"]


def test_a_ballot_rewritten_for_the_new_numbers_means_the_new_numbers(labelled, cli):
    write_log(labelled / "run-1", entry(1, *BUTTON), entry(2, *PRICE))
    write_ballots(labelled, {"run-1/F2": "rrr", "run-1/F1": "rrn", "run-2/F1": "rdd", "run-2/F2": "rrr"})
    assert queue(cli, labelled)["run-1/F1"] == "split"


def test_a_vote_for_an_unknown_finding_is_reported_and_not_counted(contest):
    write_ballots(contest, {"run-1/F1": "rrr", "run-1/F9": "n--"})
    with opening.opened(contest) as desk:
        (problem,) = desk.review.problems
    assert problem.path == "judges/judge-1.json"
    assert "run-1/F9" in problem.message


@pytest.mark.parametrize(
    ("old", "new"), [("Reason 3", "Reason 3."), ("Reason 3", "Reworded"), ("judge-3", "Judge Three")]
)
def test_editing_a_ballot_after_a_renumbering_moves_no_vote(labelled, cli, old, new):
    write_log(labelled / "run-1", entry(1, *BUTTON), entry(2, *PRICE))
    ballot = labelled / "judges" / "judge-3.json"
    ballot.write_text(ballot.read_text().replace(old, new))
    assert queue(cli, labelled)["run-1/F1"] == "split"


@pytest.fixture
def label_early(monkeypatch):
    """Labels a finding with only its run read, and quits. Returns the groups of that run's findings as they were."""
    monkeypatch.setattr(opening, "AT_ONCE", 0)

    def label(contest, address):
        with contextlib.closing(opening.open_quickly(locate(contest), None, address.partition("/")[0])) as desk:
            assert not desk.review.contest.complete
            groups = {item.finding.address: item.panel for item in desk.review.items.values()}
            desk.label(desk.review.find(address).key, Ruling("real"))
        return groups

    return label


def test_a_ballot_written_anew_is_read_so_though_a_label_comes_before_the_other_runs(labelled, cli, label_early):
    write_log(labelled / "run-1", entry(1, *BUTTON), entry(2, *PRICE))
    write_ballots(labelled, {"run-1/F1": "rrn", "run-1/F2": "rrr", "run-2/F1": "rdd", "run-2/F2": "rrr"})
    assert label_early(labelled, "run-1/F2")["run-1/F1"] == queue(cli, labelled)["run-1/F1"] == "split"


def test_an_early_label_leaves_the_other_runs_votes_tied(labelled, cli, label_early):
    write_log(labelled / "run-1", entry(1, *BUTTON), entry(2, *PRICE))
    label_early(labelled, "run-2/F2")
    assert queue(cli, labelled)["run-1/F1"] == "split"


def test_each_early_label_ties_the_votes_of_its_own_run(contest, cli, label_early):
    label_early(contest, "run-2/F2")
    label_early(contest, "run-1/F1")
    write_log(contest / "run-1", entry(1, *BUTTON), entry(2, *PRICE))
    assert queue(cli, contest)["run-1/F1"] == "split"


def test_votes_on_a_renamed_run_show_before_the_other_runs_are_read(labelled, cli, label_early):
    (labelled / "run-1").rename(labelled / "run-9")
    cli("label", labelled, "run-2/F1", "real")
    assert label_early(labelled, "run-9/F1")["run-9/F2"] == "split"
