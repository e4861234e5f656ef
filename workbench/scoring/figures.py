"""Numbers that know which findings lie behind them."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from workbench.scoring.sheet import Entry

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
Z = 1.959963984540054  # For 95%.


class Count(NamedTuple):
    value: int
    keys: tuple[str, ...]


class Figure(NamedTuple):
    """An estimate with its 95% interval."""

    value: float
    low: float
    high: float


class Share(NamedTuple):
    """How often something held. A key comes once for each time that it counts."""

    held: tuple[str, ...]
    failed: tuple[str, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return self.failed + self.held

    @property
    def figure(self) -> Figure | None:
        """Votes on one finding go together, so the interval rests on the number of findings and not of votes."""
        keys = self.keys
        return wilson(len(self.held) / len(keys), len(set(keys))) if keys else None


def wilson(rate: float, size: int) -> Figure:
    pull = Z * Z / size
    middle, reach = rate + pull / 2, math.sqrt(pull * rate * (1 - rate) + pull * pull / 4)
    return Figure(
        rate, max(0.0, min(rate, (middle - reach) / (1 + pull))), min(1.0, max(rate, (middle + reach) / (1 + pull)))
    )


def share(outcomes: Iterable[tuple[str, bool]]) -> Share:
    keys: tuple[list[str], list[str]] = [], []
    for key, held in outcomes:
        keys[not held].append(key)
    return Share(tuple(keys[0]), tuple(keys[1]))


def findings(entries: Iterable[Entry]) -> Count:
    keys = tuple(entry.key for entry in entries)
    return Count(len(keys), keys)


def bugs(entries: Iterable[Entry]) -> Count:
    """Each bug counts once, however many findings report it."""
    entries = list(entries)
    return Count(len({entry.bug for entry in entries}), findings(entries).keys)


def grouped(things: Iterable[T], by: Callable[[T], K]) -> defaultdict[K, list[T]]:
    groups: defaultdict[K, list[T]] = defaultdict(list)
    for thing in things:
        groups[by(thing)].append(thing)
    return groups


def components(links: Iterable[tuple[K, K]]) -> dict[K, K]:
    """For each thing that is linked, one name for all that it is linked to, however indirectly."""
    parents: dict[K, K] = {}

    def root(thing: K) -> K:
        while parents.setdefault(thing, thing) != thing:
            parents[thing] = parents[parents[thing]]
            thing = parents[thing]
        return thing

    for one, other in links:
        parents[root(one)] = root(other)
    return {thing: root(thing) for thing in parents}
