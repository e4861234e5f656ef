import random

import krippendorff
import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import inter_rater


def test_figures_agree_with_statsmodels_scipy_and_krippendorff(build, score):
    dice = random.Random(1)
    rows = [(dice.choices("rndu-", (6, 5, 1, 1, 1), k=4), dice.choice("rrnnu-")) for _ in range(80)]
    scores = score(build(*(f"run-1 claim {''.join(votes)} {label}" for votes, label in rows)))
    for seat in range(4):
        pairs = [votes[seat] + label for votes, label in rows]
        (hit, alarm), (miss, clear) = table = [[pairs.count(vote + label) for label in "rn"] for vote in "rn"]
        judge, graded = scores["judges"][f"judge-{seat + 1}"], hit + alarm + miss + clear
        assert judge["graded"] == graded
        assert judge["kappa"] == pytest.approx(inter_rater.cohens_kappa(table).kappa)
        rates = {"accuracy": (hit + clear, graded), "precision": (hit, hit + alarm), "recall": (hit, hit + miss)}
        for name, counts in rates.items():
            test = stats.binomtest(*counts)
            assert judge[name] == pytest.approx(test.statistic)
            assert judge["intervals"][name] == pytest.approx(list(test.proportion_ci(method="wilson")))
        assert judge["deferred"] == sum(vote in "du" and label != "-" for vote, label in pairs)
        assert judge["deferred_real"] == pairs.count("dr") + pairs.count("ur")
    full = [[votes.count(kind) for kind in "rndu"] for votes, _ in rows if "-" not in votes]
    assert scores["panel"]["fleiss_kappa"] == pytest.approx(inter_rater.fleiss_kappa(full))
    counts = np.array([[votes.count(kind) for kind in "rndu"] for votes, _ in rows])
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert scores["panel"]["krippendorff_alpha"] == pytest.approx(alpha)


def test_provisional_votes_grade_nobody_and_what_is_undefined_is_null(build, score):
    scores = score(build("run-1 claim rrr -", "run-1 claim rrr -"))
    judge, panel = scores["judges"]["judge-1"], scores["panel"]
    assert [judge[name] for name in ("graded", "accuracy", "precision", "recall", "kappa")] == [0, *[None] * 4]
    assert (panel["fleiss_kappa"], panel["krippendorff_alpha"]) == (None, None)


def test_a_judge_not_yet_caught_out_still_has_an_interval_for_kappa(build, score):
    judge = score(build("run-1 claim rrr r", "run-1 claim nnn n"))["judges"]["judge-1"]
    assert judge["kappa"] == 1
    assert judge["intervals"]["kappa"][0] < 0


def test_the_trust_rules_are_measured(build, score):
    votes = "rrrr r", "nnnn r", "rrrn n", "rnnn n", "rrnn r", "rrdd r", "dddd n", "rrrr u"
    scores = score(build(*(f"run-1 claim {each}" for each in votes)))
    panel = scores["panel"]
    assert panel["unanimous"] == panel["split"] == {"labelled": 2, "right": 1}
    assert (panel["tied"], panel["design_intent"]) == (1, {"labelled": 2, "real": 1})
    assert [scores["judges"][f"judge-{n}"]["minority"] for n in (1, 4)] == [
        {"labelled": 1, "right": 0},
        {"labelled": 1, "right": 1},
    ]
    assert (panel["majority"]["graded"], panel["majority"]["deferred"]) == (4, 3)


def test_the_estimate_for_all_findings_waits_for_the_spot_check_and_then_extends_it(build, cli, score):
    folder = build(*["run-1 claim rrn n"] * 2, *["run-1 claim rrr -"] * 18)
    queue = [line.split()[:2] for line in cli("queue", folder).stdout.splitlines()]
    cli("label", folder, next(address for group, address in queue if group == "unanimous"), "not-a-bug")
    assert score(folder)["judges"]["judge-1"]["estimated_accuracy"] is None
    assert "look worse here than they are. Label the spot check" in cli("score", folder).stdout
    for address in (address for group, address in queue if group == "spot-check"):
        cli("label", folder, address, "real")
    judge = score(folder)["judges"]["judge-1"]
    assert (judge["accuracy"], judge["estimated_accuracy"]) == (2 / 5, 17 / 20)
    assert judge["intervals"]["estimated_accuracy"][0] < 0.5


def test_a_family_that_repeats_one_vote_gets_no_narrower_an_interval(build, rank, score):
    folder = build("run-1 claim rrr r", "run-1 claim rrn n")
    rank(folder, 1, "Aster")
    rank(folder, 2, "aster")
    scores = score(folder)
    assert scores["families"]["Aster"]["graded"] == 4
    assert scores["families"]["Aster"]["intervals"]["accuracy"] == scores["judges"]["judge-1"]["intervals"]["accuracy"]
    assert scores["methods"]["re-observe"]["graded"] == 6


def test_self_preference_shows_only_once_unblinded(build, rank, score):
    folder = build("run-1 claim rrr r", "run-2 claim rrr r", identities={"run-2": {"family": "aster"}})
    rank(folder, 1, "Aster", "run-2", "run-1")
    rank(folder, 2, "Birch", "run-1", "run-2")
    assert "self_preference" not in score(folder)
    (found,) = score(folder, "--unblind")["self_preference"]
    assert (found["family"], found["runs"], found["own"], found["others"]) == ("Aster", ["run-2"], 1, 2)
