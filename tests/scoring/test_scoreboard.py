import json
import shutil

import pytest

from tests.contests import entry, write_capture, write_log
from workbench.evidence.models import Finding
from workbench.operations.opening import opened
from workbench.review.statements import Ruling
from workbench.scoring.scores import standings
from workbench.scoring.sheet import sheet_of

WHO = {
    "run-1": {"stack": "Heron", "model": "claude-fable-5", "input_tokens": 100_000, "output_tokens": 10_000},
    "run-2": {"stack": "Heron", "model": "claude-fable-5", "input_tokens": 200_000, "output_tokens": 10_000},
    "run-3": {"stack": "Plover", "model": "plover-1", "input_tokens": 5, "output_tokens": 5, "driver": "wires"},
}


def picked(row, *names):
    return tuple(row[name] for name in names)


def test_net_is_distinct_real_bugs_less_false_alarms_and_verified_net_needs_a_method(build, score):
    folder = build("run-1 claim - r a", "run-1 claim - r a", "run-1 bare - r", "run-1 bare - n", "run-1 claim - n")
    assert picked(score(folder)["runs"]["run-1"], "real", "false_alarms", "net", "verified_net") == (2, 2, 0, -1)


def test_dismissals_and_open_findings_leave_the_net_alone(build, score):
    scores = score(build("run-1 dismissal - n", "run-1 dismissal - r", "run-1 open - r", "run-1 open - n"))
    assert picked(scores["runs"]["run-1"], "net", "real", "honest_dismissals", "wrong_dismissals") == (0, 0, 1, 1)
    assert scores["bugs"] == 2


def test_a_shared_bug_counts_for_each_finder_and_once_for_a_stack_and_the_total(build, score):
    lines = "run-1 claim - r a kin", "run-2 claim - r a kin", "run-2 claim - r b kin blocking", "run-3 claim - r a kin"
    scores = score(build(*lines, identities=WHO), "--unblind")
    assert {run: row["real"] for run, row in scores["runs"].items()} == {"run-1": 1, "run-2": 2, "run-3": 1}
    heron, plover = scores["stacks"]["Heron"], scores["stacks"]["Plover"]
    assert (scores["bugs"], heron["real"], heron["blocking"]) == (2, 2, 1)
    assert picked(heron, "tokens", "cost", "cost_per_run", "cost_per_bug") == (320_000, 4, 2, 2)
    assert picked(plover, "tokens", "cost") == (10, None)


def test_only_a_unanimous_vote_stands_without_a_label(build, score):
    votes = "rrr -", "nnn -", "rrn -", "rrd -", "rr- -", "rrr u", "rrr n"
    row = score(build(*(f"run-1 claim {each}" for each in votes)))["runs"]["run-1"]
    assert picked(row, "real", "false_alarms", "provisional", "unresolved") == (1, 2, 2, 4)
    assert picked(row, "worst_net", "best_net") == (-5, 3)


def test_a_stale_label_stands_for_nothing(contest, cli, score):
    cli("label", contest, "run-2/F1", "real")
    write_log(contest / "run-2", entry(1, "Days skip weekends", "order", "Quite another thing"))
    assert picked(score(contest)["runs"]["run-2"], "real", "unresolved") == (0, 1)


def test_a_finding_that_every_agent_missed_earns_no_run_anything(contest, score):
    before = score(contest)
    with opened(contest) as desk:
        (added,) = desk.write("Add", lambda pen: [pen.add_finding(Finding("run-1", "", "Missed", "claimed"), "Missed")])
        desk.label(added.subject, Ruling("real"))
    after = score(contest)
    assert (after["runs"], after["bugs"]) == (before["runs"], before["bugs"] + 1)


def test_the_ranking_is_settled_once_no_open_claim_can_change_it(build, cli, score):
    folder = build("run-1 claim rrr -", "run-1 claim rrn -", "run-2 claim rnn -")
    assert not score(folder)["ranking"]["runs"]["settled"]
    cli("label", folder, "run-1/F2", "real")
    assert picked(score(folder)["ranking"]["runs"], "settled", "final") == (True, False)
    assert "settled, unless a provisional vote is overturned" in cli("score", folder).stdout
    cli("label", folder, "run-1/F1", "real")
    assert score(folder)["ranking"]["runs"]["final"]


def test_likely_twins_lower_the_worst_net_until_they_are_merged(build):
    with opened(build("run-1 claim - r", "run-1 claim - r", "run-1 claim - n")) as desk:
        one, other, false = desk.review.items
        twins = {one: [other, false], other: [one]}
        before = standings(sheet_of(desk.review, twins=twins))
        desk.write("Merge", lambda pen: pen.same_bug([one, other]))
        after = standings(sheet_of(desk.review, twins=twins))
    assert (before.twins.value, before.runs.rows[0].span) == (1, (0, 1))
    assert (after.twins.value, after.runs.rows[0].span) == (0, (0, 0))


@pytest.mark.parametrize(
    ("one", "other", "twins"), [("a", "b", 0), ("- kin", "b kin", 0), ("a", "-", 1), ("a kin", "- kith", 1)]
)
def test_twins_that_the_trustee_has_told_apart_leave_nothing_open(build, one, other, twins):
    with opened(build(f"run-1 claim - r {one}", f"run-1 claim - r {other}")) as desk:
        first, second = desk.review.items
        result = standings(sheet_of(desk.review, twins={first: [second]}))
    assert (result.twins.value, result.runs.rows[0].span) == (twins, (2 - twins, 2))


def test_a_reversal_of_the_panels_ranking_is_called_out(build, rank, cli, score):
    folder = build("run-1 claim rrr n", "run-2 claim rrr r")
    rank(folder, 1, "", "run-1", "run-2")
    assert score(folder)["ranking"]["runs"]["reversals"] == [{"favoured": "run-1", "ahead": "run-2", "certain": True}]
    assert "The panel put run-1 above run-2, but their nets are −1 and +1." in cli("score", folder).stdout


def test_coverage_is_of_the_stops_or_else_of_the_screens_that_any_run_saw(contest, score):
    write_capture(contest / "run-2", "news", 4)
    assert score(contest)["runs"]["run-1"]["coverage"] == {"reached": 3, "of": 4}
    (contest / "contest.toml").write_text('stops = ["Home", "Mark", "Order"]')
    assert score(contest)["runs"]["run-1"]["coverage"] == {"reached": 2, "of": 3}


def test_identities_stay_sealed_until_asked_for_and_later_labels_say_that_they_were(build, cli):
    folder = build("run-1 claim rrr -", "run-3 claim rrr -", identities=WHO)
    blind = cli("score", folder).output + cli("score", folder, "--json").output
    assert not [word for word in ("Heron", "fable", "wires", "tokens", "cost", '"stacks"') if word in blind]
    assert not (folder / "review.db").exists()
    cli("label", folder, "run-1/F1", "real")
    assert "wires" in cli("score", folder, "--unblind").stdout
    cli("label", folder, "run-3/F1", "real")
    with opened(folder) as desk:
        assert [item.label.ruling.identities_shown for item in desk.review.items.values()] == [False, True]


@pytest.mark.parametrize(("text", "status"), [("{", 1), ('{"run-9": {"stack": "Heron"}}', 0)])
def test_unblinding_that_shows_nothing_is_not_recorded(contest, cli, text, status):
    (contest / "identities.json").write_text(text)
    assert "identities.json" in cli("score", contest, "--unblind", status=status).stderr
    assert not (contest / "review.db").exists()


def within(expected, actual):
    if isinstance(expected, dict):
        return {name: within(value, actual[name]) for name, value in expected.items()}
    return round(actual, 6)


@pytest.mark.parametrize("case", ["published-contest", "llmbar"])
def test_the_published_figures_are_reproduced(shared, tmp_path, cli, score, case):
    cases = shared / "cases"
    folder = shutil.copytree(cases / case, tmp_path / case)
    cli("import", folder, cases / f"{case}.labels.csv")
    expected = json.loads((cases / f"{case}.expected.json").read_text())
    assert within(expected, score(folder, "--unblind")) == expected
