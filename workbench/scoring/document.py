"""The figures as `--json` prints them."""

from decimal import Decimal
from typing import Any

from msgspec.structs import asdict

from workbench.scoring import wording
from workbench.scoring.board import Board, Row
from workbench.scoring.comparison import RESAMPLES, SEED, Attempt, Comparison, Gap
from workbench.scoring.figures import Figure, Share
from workbench.scoring.grades import Grade
from workbench.scoring.panel import Panel
from workbench.scoring.scores import Scores

Document = dict[str, Any]
_ROW = (
    *("real", "false_alarms", "net", "verified_net", "honest_dismissals", "wrong_dismissals"),
    *("unresolved", "provisional", "blocking"),
)
_ATTEMPT = ("found", "blocking", "unsupported", "unlabelled")


def of_scores(scores: Scores) -> Document:
    standings, panel = scores.standings, scores.panel
    boards = {"runs": standings.runs} | ({"stacks": standings.stacks} if standings.stacks else {})
    return {
        "bugs": standings.bugs.value,
        "provisional_bugs": sum(bug.provisional for bug in standings.grid),
        "unmerged_twins": standings.twins.value,
        **{name: {row.name: _row(board, row) for row in board.rows} for name, board in boards.items()},
        "ranking": {
            name: {"settled": board.settled, "final": board.final, "reversals": [r._asdict() for r in board.reversals]}
            for name, board in boards.items()
        },
        **{
            kind: {name: _grade(grade) for name, grade in getattr(panel, kind).items()}
            for kind in ("judges", "families", "methods")
        },
        "panel": _panel(panel),
        **({"self_preference": [each._asdict() for each in panel.self_preference]} if standings.stacks else {}),
    }


def _row(board: Board, row: Row) -> Document:
    document = {name: getattr(row, name).value for name in _ROW} | {
        "worst_net": row.span.worst,
        "best_net": row.span.best,
        "rank": board.ranks[row.name],
        "panel_rank": board.panel_ranks.get(row.name),
        "coverage": {"reached": len(row.coverage.reached), "of": len(row.coverage.wanted)},
        "unfinished": [run.id for run in row.runs if not run.finished],
    }
    if identities := {run.id: asdict(run.identity) for run in row.runs if run.identity}:
        costs = {"cost": row.spend.cost, "cost_per_run": row.spend.cost_per_run, "cost_per_bug": row.cost_per_bug}
        document |= {"identities": identities, "tokens": row.spend.tokens}
        document |= {name: _number(cost) for name, cost in costs.items()}
    return document


def _number(cost: Decimal | None) -> float | None:
    return None if cost is None else float(cost)


def _interval(figure: Figure | None) -> list[float] | None:
    return [figure.low, figure.high] if figure else None


def _grade(grade: Grade) -> Document:
    figures = {
        "accuracy": grade.accuracy.figure,
        "precision": grade.precision.figure,
        "recall": grade.recall.figure,
        "kappa": grade.kappa,
        "estimated_accuracy": grade.overall,
    }
    return {
        "graded": len(grade.accuracy.keys),
        **{name: figure.value if figure else None for name, figure in figures.items()},
        "deferred": grade.deferred.value,
        "deferred_real": grade.deferred_real.value,
        "minority": _share(grade.minority),
        "counts": {
            "true_positives": len(grade.precision.held),
            "false_positives": len(grade.precision.failed),
            "false_negatives": len(grade.recall.failed),
            "true_negatives": len(grade.accuracy.held) - len(grade.precision.held),
        },
        "intervals": {name: _interval(figure) for name, figure in figures.items()},
    }


def _share(share: Share, held: str = "right") -> Document:
    return {"labelled": len(share.keys), held: len(share.held)}


def _panel(panel: Panel) -> Document:
    return {
        "fleiss_kappa": panel.fleiss_kappa.value,
        "krippendorff_alpha": panel.krippendorff_alpha.value,
        "unanimous": _share(panel.unanimous),
        "spot_check": _share(panel.spot_check),
        "split": _share(panel.split),
        "tied": panel.tied.value,
        "design_intent": _share(panel.design_intent, "real"),
        "majority": _grade(panel.majority),
        "sample": {
            name: {"findings": stratum.size, "labelled": stratum.labelled.value}
            for name, stratum in panel.sample._asdict().items()
        },
    }


def of_comparison(comparison: Comparison) -> Document:
    return {
        "sides": [
            {
                "name": side.name,
                **{measure: side.mean(measure) for measure in _ATTEMPT},
                "cost_per_run": _number(side.spend.cost_per_run),
                "runs": {attempt.run: _attempt(attempt) for attempt in side.attempts},
            }
            for side in comparison.sides
        ],
        "all": _gap(comparison.all),
        "blocking": _gap(comparison.blocking),
        "resamples": RESAMPLES,
        "seed": SEED,
        "notes": wording.conclusions(comparison),
    }


def _attempt(attempt: Attempt) -> Document:
    counts = {measure: getattr(attempt, measure).value for measure in _ATTEMPT}
    return counts | {"finished": attempt.finished, "tokens": attempt.spend.tokens, "cost": _number(attempt.spend.cost)}


def _gap(gap: Gap) -> Document:
    return {
        "bugs": gap.key.value,
        "clusters": gap.clusters,
        "gap": gap.share,
        "interval": _interval(gap.interval),
        "includes_zero": gap.interval.low <= 0 <= gap.interval.high if gap.interval else None,
    }
