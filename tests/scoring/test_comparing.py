import json

import numpy as np
import pytest
from scipy import stats

from tests.contests import write_capture
from workbench.operations.opening import opened
from workbench.scoring.comparison import RESAMPLES, SEED, bootstrap

HERON = {"stack": "Heron 2", "model": "claude-fable-5", "input_tokens": 46_458, "output_tokens": 7_100}
WHO = {"run-1": HERON, "run-2": HERON, "run-3": {"stack": "Plover 2"}}
LINES = (
    *("run-1 claim - r a kin blocking", "run-1 claim - r b kin", "run-1 claim - r c", "run-1 claim - n"),
    *("run-2 claim - r a kin", "run-3 claim - r d", "run-3 dismissal - r c", "run-3 claim rrr -"),
)


@pytest.fixture
def compare(cli):
    return lambda *arguments: json.loads(cli("compare", *arguments, "--json").stdout)


def unblinded(folder):
    with opened(folder) as desk:
        return desk.review.unblinded(desk.reviewer)


@pytest.mark.parametrize("clusters", [9, 400])
def test_the_interval_agrees_with_scipy(clusters):
    dice = np.random.default_rng(5)
    sizes = dice.integers(1, 5, clusters)
    leads = dice.binomial(sizes, 0.6) - dice.binomial(sizes, 0.4)
    theirs = stats.bootstrap(
        (leads, sizes),
        lambda lead, size, axis: lead.sum(axis) / size.sum(axis),
        paired=True,
        n_resamples=RESAMPLES,
        method="percentile",
        rng=np.random.default_rng(SEED),
    )
    assert bootstrap(leads.tolist(), sizes.tolist())[1:] == pytest.approx(tuple(theirs.confidence_interval))


def test_stacks_are_compared_on_labelled_bugs_with_repeated_runs_apart(build, compare):
    folder = build(*LINES, identities=WHO)
    result = compare(folder, "heron", "Plover 2")
    heron, plover = result["sides"]
    assert {run: each["found"] for run, each in heron["runs"].items()} == {"run-1": 3, "run-2": 1}
    assert (heron["found"], heron["blocking"], heron["unsupported"], plover["found"]) == (2, 1, 0.5, 1)
    assert [result["all"][name] for name in ("bugs", "clusters", "gap")] == [4, 3, 0.25]
    assert (result["blocking"]["gap"], result["blocking"]["interval"]) == (1, None)
    assert "The interval includes zero" in result["notes"][0]
    assert unblinded(folder)
    assert compare(folder, "heron", "Plover 2") == result


def test_a_clear_gap_says_which_side_it_favours(build, cli):
    folder = build(*["run-1 claim - r"] * 12, "run-2 claim - r")
    said = cli("compare", folder, "run-2", "run-1").stdout
    assert "The interval favours run-1." in said
    assert "There is one run a side" in said


def test_bugs_of_one_ticket_are_one_cluster(build, cli, compare):
    folder = build(*LINES)
    cli("ticket", folder, "run-1/F2", "APP-7")
    cli("ticket", folder, "run-3/F1", "app-7")
    assert compare(folder, "run-1", "run-3")["all"]["clusters"] == 2
    cli("ticket", folder, "run-3/F1", "")
    assert compare(folder, "run-1", "run-3")["all"]["clusters"] == 3


def test_a_run_that_did_not_finish_is_not_scored_as_misses(build, cli, compare):
    folder = build(*LINES, identities=WHO | {"run-4": HERON})
    write_capture(folder / "run-4", "home", 1)
    assert compare(folder, "Heron", "Plover")["all"]["gap"] == 0.25
    assert compare(folder, "Heron", "Plover", "--unfinished", "run-2")["all"]["gap"] == 0.5
    assert "No run of Plover 2 finished" in cli("compare", folder, "Heron", "Plover", "--unfinished", "run-3").stdout


def test_tokens_are_priced_at_the_batch_rate_when_asked(build, cli):
    assert "$0.41" in cli("compare", build(*LINES, identities=WHO), "Heron", "Plover", "--batch").stdout


def test_comparing_runs_leaves_the_trustee_blind(build, cli):
    folder = build(*LINES, identities=WHO)
    said = cli("compare", folder, "run-1,run-2", "run-3").output
    assert "Heron" not in said
    assert "$" not in said
    assert not unblinded(folder)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("Heron", "Wren"), "neither a stack nor a run"),
        (("2", "Plover"), "more than one stack"),
        (("Heron", "heron 2"), "Name two different"),
        (("Heron", "Plover", "--unfinished", "run-9"), "no run “run-9”"),
    ],
)
def test_a_mistaken_name_is_refused_without_unblinding(build, cli, arguments, cause):
    folder = build(*LINES, identities=WHO)
    refusal = cli("compare", folder, *arguments, status=1).stderr
    assert cause in refusal and "Plover 2" not in refusal
    assert not unblinded(folder)


def test_a_refusal_does_not_say_which_stack_made_a_run(build, cli):
    folder = build(*LINES, identities=WHO)
    assert "run-" not in cli("compare", folder, "Heron", "Heron", status=1).stderr
    cli("compare", folder, "Heron", "run-1", status=1)
    assert unblinded(folder)


def test_the_contest_can_say_that_a_run_did_not_finish(contest, cli):
    (contest / "contest.toml").write_text('unfinished = ["Run-2"]')
    assert "run-2 did not finish" in cli("compare", contest, "run-1", "run-2").stdout
