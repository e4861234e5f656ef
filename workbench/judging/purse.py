"""The spending cap. A request is sent only once the most that it can cost has been set aside."""

import contextlib
import threading
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from workbench.base.prices import dollars


class Sum(NamedTuple):
    """Dollars, of which a part may be unknown."""

    known: Decimal = Decimal(0)
    whole: bool = True

    def plus(self, amount: Decimal | None) -> "Sum":
        return Sum(self.known + (amount or 0), self.whole and amount is not None)

    def __str__(self) -> str:
        if self.whole:
            return dollars(self.known)
        return f"{dollars(self.known)} and an unknown amount" if self.known else "unknown"


class Purse:
    def __init__(self, cap: Decimal | None) -> None:
        self.cap = cap
        self.spent = Sum()
        self.doubtful = Decimal(0)  # What replies that broke off were counted as.
        self._counted = Decimal(0)
        self.ran_out = False
        self._held: list[Decimal] = []
        self._changed = threading.Condition()

    def fits(self, amount: Decimal) -> bool:
        return self.cap is None or self._counted + sum(self._held) + amount <= self.cap

    @contextlib.contextmanager
    def holding(self, amount: Decimal) -> Iterator[bool]:
        """Whether the amount could be set aside, once other requests have given back what they did not use."""
        with self._changed:
            self._changed.wait_for(lambda: self.fits(amount) or not self._held)
            fits = self.fits(amount)
            self.ran_out |= not fits
            self._held.append(held := amount * fits)
        try:
            yield fits
        finally:
            with self._changed:
                self._held.remove(held)
                self._changed.notify_all()

    def pay(self, cost: Decimal | None, counted: Decimal) -> None:
        with self._changed:
            self.spent = self.spent.plus(cost)
            self._counted += counted

    def write_off(self, most: Decimal) -> None:
        with self._changed:
            self.doubtful += most
            self._counted += most
