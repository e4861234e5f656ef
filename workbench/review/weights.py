"""Judges' weights, from a logistic model whose prior gives them all the same. Plain Python, since launch needs it."""

import math
from collections import Counter
from collections.abc import Sequence
from operator import mul

# A number for each judge (1 for real, -1 for not a bug, else 0), and a last 1 for the panel's leaning as a whole.
Pattern = tuple[int, ...]
Matrix = list[list[float]]

WEIGHT = 0.7  # What a vote adds to the log odds before any label is known.
OWN_VARIANCE, SHARED_VARIANCE = 0.25, 0.04  # Of one weight about the others, and of all the judges' together.
EQUAL_WEIGHTS = (0.2, 0.4, 0.7, 1.1, 1.6)  # Panels of equal judges, from poor to good.
# The log Bayes factor that unequal weights must reach. Below it they mostly fit noise, and do worse than the margin.
CONVINCING = 2.0
MOST_STEPS = 12


def dot(one: Sequence[float], other: Sequence[float]) -> float:
    total: float = sum(map(mul, one, other))
    return total


def fit(examples: Sequence[tuple[Pattern, bool]]) -> list[float] | None:
    """Weights for the patterns of findings that were real or not, or None while equal ones explain them as well."""
    # Turning the votes round where the finding was not real makes every example one of being right.
    tally = Counter(pattern if real else tuple(-each for each in pattern) for pattern, real in examples)
    rows, counts = list(tally), list(tally.values())
    columns = list(zip(*rows, strict=True))
    prior, precision = _prior(len(columns) - 1)
    weights = prior
    for _ in range(MOST_STEPS):
        doubts = [(1 - math.tanh(dot(weights, row) / 2)) / 2 for row in rows]
        pulls, spreads = list(map(mul, counts, doubts)), [n * p * (1 - p) for n, p in zip(counts, doubts, strict=True)]
        away = [weight - first for weight, first in zip(weights, prior, strict=True)]
        slope = [dot(pulls, column) - dot(line, away) for column, line in zip(columns, precision, strict=True)]
        scaled = [list(map(mul, spreads, column)) for column in columns]
        root = _cholesky([[dot(a, columns[j]) + precision[i][j] for j in range(i + 1)] for i, a in enumerate(scaled)])
        step = _solve(root, slope)
        if (longest := max(map(abs, step))) < 0.01:
            break
        # A full Newton step overshoots when the prior is far off, as it is for a large panel of guessers.
        reach = min(1.0, 3 / max(abs(dot(step, row)) for row in rows) if longest > 0.1 else 1.0)
        weights = [weight + reach * move for weight, move in zip(weights, step, strict=True)]
    unequal = _log_likelihood([dot(weights, row) for row in rows], counts)
    unequal -= (
        dot(away, [dot(line, away) for line in precision]) / 2 + _log_size(root) - _log_size(_cholesky(precision))
    )
    return weights if unequal - _evidence_for_equals(tally) > CONVINCING else None


def _prior(judges: int) -> tuple[list[float], Matrix]:
    """Its mean, and the inverse of its covariance."""
    shared = SHARED_VARIANCE / (OWN_VARIANCE + judges * SHARED_VARIANCE)
    seats = range(judges + 1)
    precision = [[((i == j) - shared * (max(i, j) < judges)) / OWN_VARIANCE for j in seats] for i in seats]
    return [*[WEIGHT] * judges, 0.0], precision


def _evidence_for_equals(tally: Counter[Pattern]) -> float:
    leads = Counter(sum(row[:-1]) for row in tally.elements())
    fits = [_log_likelihood([weight * lead for lead in leads], list(leads.values())) for weight in EQUAL_WEIGHTS]
    return max(fits) + math.log(sum(math.exp(each - max(fits)) for each in fits) / len(fits))


def _log_likelihood(odds: Sequence[float], counts: Sequence[int]) -> float:
    return dot([min(each, 0) - math.log1p(math.exp(-abs(each))) for each in odds], counts)


def _cholesky(matrix: Matrix) -> Matrix:
    """The lower triangle whose square is a symmetric matrix, of which it reads only the lower triangle."""
    root: Matrix = []
    for number, given in enumerate(matrix):
        line = _forward(root, given)
        root.append([*line, math.sqrt(given[number] - dot(line, line))])
    return root


def _forward(root: Matrix, values: Sequence[float]) -> list[float]:
    solved: list[float] = []
    for line, value in zip(root, values, strict=False):
        solved.append((value - dot(line, solved)) / line[-1])
    return solved


def _solve(root: Matrix, values: Sequence[float]) -> list[float]:
    flipped = [[line[i] for line in reversed(root[i:])] for i in reversed(range(len(root)))]
    return _forward(flipped, _forward(root, values)[::-1])[::-1]


def _log_size(root: Matrix) -> float:
    """Half the log determinant of the root's square."""
    return sum(math.log(line[-1]) for line in root)
