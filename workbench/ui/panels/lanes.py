"""What the timeline's lanes hold, as plain values."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workbench.evidence.models import Run
from workbench.evidence.steps import actions_after
from workbench.review.review import Review
from workbench.ui.kit import theme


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


def finding_marks(review: Review, run: Run) -> list[Mark]:
    """Each at its first cited capture. Those that share one stand side by side."""
    marks, crowd = [], dict[int, int]()
    for item in review.items_of(run.id):
        finding = item.finding
        if finding.captures:
            index = review.position(run.id, finding.captures[0])
            if index is not None:
                crowd[index] = crowd.get(index, -1) + 1
                colour = theme.VERDICTS[item.label.ruling.verdict][1] if item.label else "accent"
                marks.append(
                    Mark(index + min(crowd[index] * 0.12, 0.9), f"{finding.id}: {finding.title}", colour, item.key)
                )
    return marks
