import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.base.errors import WorkbenchError
from workbench.evidence.ballots import read_ballots
from workbench.evidence.ballots.blank import blank_ballot
from workbench.evidence.ballots.prose import as_vote, propose, read_prose
from workbench.evidence.logs import read_logs
from workbench.evidence.models import Finding, Run
from workbench.evidence.table import as_cell, from_cell, read_table

LOGS = {
    "run-5": "## F1: Button hides star thresholds\nVerdict: Bug\n\n## F2: Money lost on resume\nVerdict: Dismissed",
    "run-6": "Observed: The percent sign wraps\nVerdict: Bug",
}
RUNS = [
    Run(run, "", logs=logs, findings=found) for run in LOGS for logs, found in [read_logs(run, {"l": LOGS[run]}, [])]
]


def proposals(text):
    return propose(read_prose("ann.md", text, list(LOGS)).remarks, RUNS)


def test_a_spreadsheet_ballot_reads_however_it_was_saved():
    text = "\ufeffsep=;\nVotes;;\n\nJudge;FINDING;Vote\nann;r/F1;Real bug\n;;\nann;r/F2;FALSE\nann;r/F3;\n"
    (ballot,), problems = read_ballots({"a.csv": text, "README.md": "x"})
    assert ([(vote.vote, vote.line) for vote in ballot.votes], problems) == ([("real", 5), ("not-a-bug", 7)], ())


def test_unknown_words_ragged_rows_and_double_votes_are_reported_and_not_counted():
    ballots, problems = read_ballots(
        {
            "a.csv": "judge,finding,vote\nann,r/F1,real\nann,r/F2,banana\nann,r/F3,no,extra",
            "b.json": '{"judge": "Ann", "votes": [\n{"finding": "R / f1", "vote": "no"}]}',
        }
    )
    assert [ballot.votes for ballot in ballots] == [(), ()]
    assert sorted((each.path, each.message[:6]) for each in problems) == [
        ("a.csv", "line 3"),
        ("a.csv", "line 4"),
        ("b.json", "line 2"),
    ]


def test_a_missing_column_is_named():
    with pytest.raises(WorkbenchError, match="no column named vote"):
        read_table("finding,opinion\na,b", ["finding", "vote"])


@given(st.text("'=+-@ a\t"))
def test_a_cell_is_never_a_formula_and_reads_back(text):
    assert from_cell(as_cell(text)) == text
    assert not as_cell(text).startswith(tuple("=+-@\t"))


@pytest.mark.parametrize(
    ("form", "blank", "filled"), [("json", '"vote": ""', '"vote": "real"'), ("csv", ",,,", ",real,,")]
)
def test_a_blank_ballot_reads_back_once_filled_in(form, blank, filled):
    text = blank_ballot([Finding("-run", "F1", "=SUM(1)")], form).replace(blank, filled)
    (ballot,), problems = read_ballots({f"ann.{form}": text})
    assert ([(vote.judge, vote.finding, vote.vote) for vote in ballot.votes], problems) == (
        [("ann", "-run/F1", "real")],
        (),
    )


@pytest.mark.parametrize(
    "text",
    [
        "run-5, button hides the thresholds: CONFIRMED",
        "## Run 5\n- **Button hiding thresholds** — confirmed. I looked again.",
        "- run-5:\n  - button hides thresholds: ✅",
        "| Run | Finding | Verdict |\n|-|-|-|\n| 5 | button hides thresholds | Confirmed |",
        "## run-5\n### Button hides thresholds\n**Verdict:** Confirmed\n**Reason:** plain to see",
        "## Confirmed\n- run-5: button hides thresholds",
    ],
)
def test_a_remark_in_any_layout_is_proposed_for_its_finding(text):
    (only,) = proposals(text)
    assert (only.remark.reading, only.candidates[0].finding, only.clear, only.exact) == (
        "upheld",
        "run-5/F1",
        True,
        False,
    )


def test_only_an_id_that_the_log_gives_is_exact():
    found = proposals("run-5/F1: not a bug. run-6/F1: real\n\nrun-9 F2: real")
    assert [(each.exact, each.clear, len(each.candidates)) for each in found] == [
        (True, True, 1),
        (False, False, 1),
        (False, False, 0),
    ]


def test_agreeing_with_a_dismissal_waits_for_the_answer():
    (only,) = proposals("- run-5 F2: agree")
    votes = [as_vote("ann", only.remark, RUNS[0].findings[1], answer) for answer in (None, "dismissal", "bug")]
    assert only.candidates[0].ask
    assert [vote and vote.vote for vote in votes] == [None, "not-a-bug", "real"]


@pytest.mark.parametrize(
    "text", ["Ranking: run-6 > run-5", "## Final ranking\n1. Run 6: real bugs, unlike run-5\n2. run-5"]
)
def test_a_ranking_is_read_and_is_no_remark(text):
    ballot = read_prose("ann.md", text, list(LOGS))
    assert (ballot.ranking, ballot.remarks) == (("run-6", "run-5"), ())


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("run-5 F1 (agent: confirmed): false positive", ["no-bug"]),
        ("run-5 F2 (dismissed): agree", ["upheld"]),
        ("run-5 F2: wrongly dismissed", ["bug"]),
        ("run-5 F2: dismissal upheld", ["no-bug"]),
        ("run-5 F1: correct", ["upheld"]),
        ("run-5: F1 confirmed, F2 rejected", ["upheld", "refuted"]),
        ("### run-5 F1\n\n**CONFIRMED**\n\nIt is plain to see.", ["upheld"]),
    ],
)
def test_the_judges_own_verdict_is_the_one_read(text, readings):
    assert [each.remark.reading for each in proposals(text) if each.exact] == readings


@pytest.mark.parametrize("text", ["run-5, layout bug: overstated", "run-5 F1: PASS", "- run-5: 2 confirmed"])
def test_a_line_with_no_plain_verdict_is_reported_and_is_no_vote(text):
    ballot = read_prose("ann.md", text, list(LOGS))
    assert (ballot.remarks, len(ballot.unread)) == ((), 1)


def test_a_ballot_that_cannot_count_is_reported():
    assert [each.path for each in read_ballots({"ann.xlsx": "PK", "bo.md": "\n"})[1]] == ["ann.xlsx", "bo.md"]


def test_each_vote_of_a_long_ballot_keeps_its_own_reason():
    rows = [f"Ann,run-1/F{n},{'real' if n % 5 else ''},why {n} ü" for n in range(1, 600)]
    (ballot,), problems = read_ballots({"judges/ann.csv": "\n".join(["judge,finding,vote,reason", *rows])})
    assert not problems
    assert [vote.reason for vote in ballot.votes] == [f"why {n} ü" for n in range(1, 600) if n % 5]
