"""The spending cap. A request is sent only once the most that it can cost has been set aside."""

import threading
from decimal import Decimal


class Purse:
    def __init__(self, cap: Decimal | None) -> None:
        self.cap = cap
        self.spent: Decimal | None = Decimal(0)  # None once something of unknown price has been bought.
        self.doubtful = Decimal(0)  # The most that replies which broke off can have cost.
        self.ran_out = False
        self._held: list[Decimal] = []
        self._changed = threading.Condition()

    def fits(self, amount: Decimal | None) -> bool:
        if self.cap is None:
            return True
        if amount is None or self.spent is None:
            return False
        return self.spent + self.doubtful + sum(self._held) + amount <= self.cap

    def hold(self, amount: Decimal | None) -> bool:
        """Set an amount aside, waiting for other requests to give back what they did not use."""
        with self._changed:
            self._changed.wait_for(lambda: self.fits(amount) or not self._held)
            if not self.fits(amount):
                self.ran_out = True
                return False
            self._held.append(amount or Decimal(0))
            return True

    def release(self, amount: Decimal | None) -> None:
        with self._changed:
            self._held.remove(amount or Decimal(0))
            self._changed.notify_all()

    def pay(self, cost: Decimal | None) -> None:
        with self._changed:
            self.spent = None if cost is None or self.spent is None else self.spent + cost

    def write_off(self, most: Decimal | None) -> None:
        with self._changed:
            self.doubtful += most or 0
