"""The keys of each group of the queue, kept up to date so that a label costs the same in a contest of any size."""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence

from workbench.review.items import Item
from workbench.review.queue import GROUPS


def section_of(item: Item) -> str:
    return "done" if item.label else item.group


class Sections:
    def __init__(self, order: Sequence[str], items: Mapping[str, Item]) -> None:
        self.order = order
        self._ranks = {key: rank for rank, key in enumerate(order)}
        self.keys: dict[str, list[str]] = {name: [] for name in (*GROUPS, "done")}
        for key in order:
            self.keys[section_of(items[key])].append(key)

    def move(self, before: Item, after: Item) -> None:
        rank, old = self._ranks.__getitem__, self.keys[section_of(before)]
        del old[bisect.bisect_left(old, rank(before.key), key=rank)]
        bisect.insort(self.keys[section_of(after)], after.key, key=rank)

    def waiting(self) -> Iterator[str]:
        """Those with no current label, in the order to review them."""
        return itertools.chain.from_iterable(self.keys[group] for group in GROUPS)

    def listed(self) -> list[str]:
        """Those that are waiting, and then those that are done."""
        return [*itertools.chain.from_iterable(self.keys.values())]

    @property
    def to_settle(self) -> int:
        """A unanimous vote stands until somebody rules, so it is not counted."""
        return sum(len(self.keys[group]) for group in GROUPS if group != "unanimous")
