"""The order within the queue's groups: the findings where the majority is likeliest to be wrong come first.

It depends only on the labels in force, so every window and command arrives at the same one.
"""

import bisect
import math
from collections.abc import Mapping, Sequence

from workbench.review.items import Item
from workbench.review.queue import GROUPS
from workbench.review.weights import Pattern, dot, fit

MOST_EXAMPLES = 400  # More would hardly move the weights, and would slow the label that sets off a refit.
MOST_JUDGES = 40  # A larger panel keeps the margin's order.
SIGNS = {"real": 1, "not-a-bug": -1}
Example = tuple[str, str, bool]  # When it was labelled, its key, and whether it is real.


class LearnedOrder:
    def __init__(self, by_margin: Sequence[str], items: Mapping[str, Item], judges: Sequence[str]) -> None:
        """`items` is read again at each refit. Call `relabelled` when one of them is replaced."""
        self._by_margin = self._keys = by_margin
        self._items = items
        self._seats = {judge: seat for seat, judge in enumerate(judges)}
        self._examples: dict[str, Example] = {}
        self._oldest_first: list[Example] = []
        self._fitted: list[Example] = []
        self._kinds: dict[tuple[int, Pattern], list[str]] = {}
        self._outdated = False
        for item in items.values():
            if item.labels:
                self.relabelled(item)

    def relabelled(self, item: Item) -> None:
        if old := self._examples.pop(item.key, None):
            del self._oldest_first[bisect.bisect_left(self._oldest_first, old)]
        if item.votes and (label := item.label) and label.ruling.verdict in SIGNS:
            self._examples[item.key] = label.event.at, item.key, label.ruling.verdict == "real"
            bisect.insort(self._oldest_first, self._examples[item.key])
        self._outdated = len(self._seats) <= MOST_JUDGES

    def keys(self) -> Sequence[str]:
        if self._outdated:
            self._outdated = False
            if (examples := self._to_fit()) != self._fitted:
                self._fitted = examples
                weights = fit([(self._pattern(key), real) for _, key, real in examples]) if examples else None
                self._keys = self._by_doubt(weights) if weights else self._by_margin
        return self._keys

    def _to_fit(self) -> list[Example]:
        """The same until the labels have grown by about a tenth, or later doubled, so that the list seldom shifts."""
        count = len(self._examples)
        digits = 4 if count < 512 else 1
        count -= count % (1 << max(count.bit_length() - digits, 0))
        return self._oldest_first[: count : math.ceil(count / MOST_EXAMPLES) or 1]

    def _pattern(self, key: str) -> Pattern:
        pattern = [0] * len(self._seats)
        for vote in self._items[key].votes:
            pattern[self._seats[vote.judge]] = SIGNS.get(vote.vote, 0)
        return *pattern, 1

    def _by_doubt(self, weights: Sequence[float]) -> list[str]:
        if not self._kinds:
            for key in self._by_margin:
                self._kinds.setdefault((GROUPS.index(self._items[key].panel), self._pattern(key)), []).append(key)

        def trust(kind: tuple[int, Pattern]) -> tuple[int, float]:
            """The log odds that the majority is right. A tie has none, and always needs a person."""
            group, pattern = kind
            lead = sum(pattern) - 1
            return group, dot(weights, pattern) * (1 if lead > 0 else -1) if lead else -math.inf

        return [key for kind in sorted(self._kinds, key=trust) for key in self._kinds[kind]]
