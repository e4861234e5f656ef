"""What the timeline's lanes hold, as plain values."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from workbench.evidence.models import Run
from workbench.evidence.steps import actions_after
from workbench.review.review import Review
from workbench.ui.kit import theme

T = TypeVar("T")
ABREAST = 8


@dataclass(frozen=True, slots=True)
class Mark:
    index: float  # Of a capture. A fraction lies between it and the next.
    text: str
    colour: str = "faint"
    key: str | None = None  # The finding that a click goes to.


@dataclass(frozen=True)
class Lane:
    name: str
    marks: Callable[[Run], Sequence[Mark]]
    symbol: str = "o"  # One of pyqtgraph's.
    size: int = 8


def places(run: Run) -> tuple[list[float], bool]:
    """Where each capture lies on the axis, and whether that is in seconds rather than its number."""
    times = [capture.at.timestamp() for capture in run.captures if capture.at]
    if len(times) == len(run.captures) > 1 and times[0] < times[-1] and times == sorted(times):
        return [time - times[0] for time in times], True
    return [float(number) for number in range(1, len(run.captures) + 1)], False


def action_marks(run: Run) -> list[Mark]:
    after = actions_after(run)
    steps = itertools.chain([(-1, "")], enumerate(capture.id for capture in run.captures)) if run.captures else ()
    return [
        Mark(index + number / (len(after[capture]) + 1), str(action), "edge" if action.suggested else "faint")
        for index, capture in steps
        for number, action in enumerate(after.get(capture, ()), 1)
    ]


def side_by_side(review: Review, run: Run, things: Iterable[tuple[str, T]]) -> Iterator[tuple[float, T]]:
    """A place for each thing at its capture. Past the few that fit there, they would only hide one another."""
    crowd = Counter[str]()
    for capture, thing in things:
        if crowd[capture] < ABREAST and (index := review.position(run.id, capture)) is not None:
            yield index + crowd[capture] / ABREAST, thing
            crowd[capture] += 1


def finding_marks(review: Review, run: Run) -> list[Mark]:
    """Each at its first cited capture."""
    citing = ((item.finding.captures[0], item) for item in review.items_of(run.id) if item.finding.captures)
    return [
        Mark(place, f"{item.finding.id}: {item.finding.title}", colour, item.key)
        for place, item in side_by_side(review, run, citing)
        for colour in [theme.VERDICTS[item.label.ruling.verdict][1] if item.label else "accent"]
    ]
