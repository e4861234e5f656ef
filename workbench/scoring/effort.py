"""How much of the app the runs saw, and what they cost."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from workbench.base import prices
from workbench.evidence.models import Identity
from workbench.scoring.sheet import Contestant


class Coverage(NamedTuple):
    """Of the contest's stops or, where it names none, of the screens that any run captured."""

    reached: tuple[str, ...]
    missed: tuple[str, ...]

    def __str__(self) -> str:
        return f"{len(self.reached)}/{len(self.reached + self.missed)}" if self.reached or self.missed else "–"


class Spend(NamedTuple):
    """A total is unknown if any run's part in it is."""

    tokens: int | None
    cost: Decimal | None
    cost_per_run: Decimal | None


def coverage(runs: Sequence[Contestant], stops: Sequence[str], seen: Sequence[str]) -> Coverage:
    screens = {screen for run in runs for screen in run.screens}
    if stops:
        names = "".join(map(_words, screens))
        screens = {stop for stop in stops if _words(stop) in names}
    wanted = stops or seen
    return Coverage(tuple(s for s in wanted if s in screens), tuple(s for s in wanted if s not in screens))


def _words(name: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", name.casefold())))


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
