import random

import numpy as np
import pytest
from scipy import optimize

from benchmarks import queue_order
from tests.contests import entry, write_ballots, write_log
from tests.labels import queue
from workbench.evidence.layout import locate
from workbench.exports.reading import read_records
from workbench.operations.opening import opened, read_whole
from workbench.review import weights
from workbench.review.statements import Ruling


@pytest.fixture
def outvoted(tmp_path):
    """Judge 1 is always right. In the even findings of the forty, the other two outvote it."""
    folder = tmp_path / "outvoted"
    write_log(folder / "run-1", *(entry(n, f"Matter {n}") for n in range(1, 41)))
    patterns = ("rnn", "rrn", "nrr", "nnr", "rnn", "rnr", "nrr", "nrn")
    write_ballots(folder, {f"run-1/F{n}": patterns[n % 8] for n in range(1, 41)})
    return folder


def label(desk, numbers):
    for number in numbers:
        item = desk.review.find(f"run-1/F{number}")
        desk.label(item.key, Ruling(item.votes[0].vote))


def waiting(desk):
    return [int(item.finding.id[1:]) for item in desk.review.queue()]


def test_findings_where_the_best_judge_is_outvoted_move_up_and_undo_moves_them_back(outvoted, cli):
    with opened(outvoted) as desk:
        label(desk, [1, 2])
        assert waiting(desk) == list(range(3, 41))
        label(desk, range(3, 25))
        assert set(waiting(desk)[:8]) == set(range(26, 41, 2))
        assert list(queue(cli, outvoted)) == [f"run-1/F{n}" for n in waiting(desk)]
        for _ in range(22):
            desk.undo()
        assert waiting(desk) == list(range(3, 41))


def test_the_weights_are_the_most_probable_ones():
    dice = np.random.default_rng(2)
    truth = dice.choice([-1, 1], 200)
    votes = np.c_[np.where(dice.random((200, 4)) < [0.95, 0.6, 0.5, 0.7], 1, -1) * truth[:, None], np.ones(200, int)]
    covariance = np.eye(5) * weights.OWN_VARIANCE
    covariance[:4, :4] += weights.SHARED_VARIANCE
    prior = np.array([*[weights.WEIGHT] * 4, 0])

    def cost(each):
        return (
            np.logaddexp(0, -truth * (votes @ each)).sum()
            + (each - prior) @ np.linalg.solve(covariance, each - prior) / 2
        )

    fitted = weights.fit([(tuple(row), real > 0) for row, real in zip(votes.tolist(), truth.tolist(), strict=True)])
    assert fitted == pytest.approx(optimize.minimize(cost, prior).x, abs=0.02)


def test_a_large_panel_that_is_always_wrong_is_still_fitted():
    assert max(weights.fit([((*[1] * 40, 1), False), ((*[-1] * 40, 1), True)] * 50)[:-1]) < 0


@pytest.mark.parametrize(("shape", "at_most"), [("equal", 1), ("missing-votes", 1), ("few-experts", 0.7)])
def test_it_does_no_worse_than_the_margin(shape, at_most):
    dice = random.Random(0)
    results = [queue_order.reviews(*queue_order.simulated(shape, 200, 7, dice)) for _ in range(4)]
    learned, margin, _ = map(sum, zip(*results, strict=True))
    assert learned <= margin * at_most


def test_most_of_llmbars_errors_are_met_within_170_reviews(shared):
    contest = read_whole(locate(shared / "cases/llmbar"))
    truth = {row.finding: row.verdict for _, row in read_records((shared / "cases/llmbar.labels.csv").read_text())}
    assert queue_order.reviews(contest, truth)[0] <= 170
