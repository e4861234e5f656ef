"""How much of the app the runs saw, and what they cost."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from workbench.base import prices
from workbench.evidence.models import Identity, Run
from workbench.evidence.recorded import recorded_tree
from workbench.scoring.sheet import Contestant, Sheet


class Coverage(NamedTuple):
    """Of the contest's stops or, where it names none, of the screens that any run captured."""

    reached: frozenset[str]
    wanted: Sequence[str]

    @property
    def missed(self) -> Iterator[str]:
        return (each for each in self.wanted if each not in self.reached)

    def __str__(self) -> str:
        return f"{len(self.reached):,}/{len(self.wanted):,}" if self.wanted else "–"


class Spend(NamedTuple):
    """A total is unknown if any run's part in it is."""

    tokens: int | None
    cost: Decimal | None
    cost_per_run: Decimal | None


def coverages(sheet: Sheet) -> dict[str, Coverage]:
    """By run."""
    wanted: Sequence[str] = sheet.stops
    if wanted:
        reached = {run.id: _stops_reached(run.screens, wanted) for run in sheet.runs}
    else:
        reached = {run.id: {each.screen or each.id for each in run.screens.captures} for run in sheet.runs}
        wanted = sorted(set().union(*reached.values()))
    return {run: Coverage(frozenset(own), wanted) for run, own in reached.items()}


def _stops_reached(run: Run, stops: Sequence[str]) -> set[str]:
    """As the audit finds them. The trees are read for their headings only if the captures' names are not enough."""
    from workbench.audit.conduct import Stops

    def reached(headings: dict[str, str]) -> set[str]:
        found = Stops(run, headings)
        return {stop for stop in stops if found.capture_of(stop, stops)}

    if len(named := reached({})) == len(stops):
        return named
    trees = {capture.id: recorded_tree(run, capture) for capture in run.captures}
    return reached({title.text: name for name, tree in trees.items() if tree and (title := tree.heading())})


def together(parts: Sequence[Coverage]) -> Coverage:
    return Coverage(frozenset().union(*(part.reached for part in parts)), parts[0].wanted)


def spend(runs: Sequence[Contestant], *, batch: bool = False) -> Spend:
    used = [
        (who.model, who.input_tokens, who.output_tokens)
        for who in (run.identity or Identity() for run in runs)
        if who.input_tokens is not None and who.output_tokens is not None
    ]
    if not runs or len(used) < len(runs):
        return Spend(None, None, None)
    costs = [cost for each in used if (cost := prices.cost(*each, batch=batch)) is not None]
    total = sum(costs, Decimal()) if len(costs) == len(runs) else None
    return Spend(sum(read + written for _, read, written in used), total, None if total is None else total / len(runs))
