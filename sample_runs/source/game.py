"""The rules of Paper Bull: levels, trades, the calendar and the saved game."""

from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.practice import market

REFERENCE_DATE = date(2001, 1, 1)
EPOCH = date(1970, 1, 1)


class Level(NamedTuple):
    name: str
    story: str
    start: date
    days: int
    cash: int
    targets: tuple[int, int, int]  # The net worth that earns one, two and three stars.


LEVELS = (
    Level("Opening Bell", "A calm spring market. Learn the ropes and finish ahead.", date(2024, 3, 6), 30, 10_000,
          (10_500, 11_500, 13_000)),
    Level("Summer Swings", "Thin trading and sharp moves. Timing is everything.", date(2024, 7, 10), 21, 8_000,
          (8_600, 9_500, 11_000)),
    Level("Earnings Week", "Every company reports at once. Pick your moment.", date(2024, 10, 16), 14, 5_000,
          (5_300, 5_900, 6_800)),
    Level("The Long Game", "A full quarter and a serious stake. Patience pays.", date(2025, 1, 8), 90, 25_000,
          (28_000, 33_000, 40_000)),
)  # fmt: skip


class Trade(msgspec.Struct):
    side: Literal["Buy", "Sell"]
    symbol: str
    shares: Annotated[int, msgspec.Meta(gt=0, lt=10_000)]
    cents: Annotated[int, msgspec.Meta(ge=0, lt=10**9)]  # For each share.
    day: int

    def __post_init__(self) -> None:
        if self.symbol not in market.STOCKS:
            raise ValueError(f"There is no stock {self.symbol}")

    @property
    def total(self) -> Decimal:
        return Decimal(self.shares * self.cents) / 100


class Save(msgspec.Struct):
    level: Annotated[int, msgspec.Meta(ge=0, lt=len(LEVELS))] = 0
    clock: Annotated[int, msgspec.Meta(gt=-500_000, lt=500_000)] | None = None  # Unset until the first day ends.
    trades: list[Trade] = []


class Holding(NamedTuple):
    shares: int
    cost: Decimal


class Game:
    def __init__(self, file: Path, fixed: bool) -> None:
        self.file = file
        self.fixed = fixed
        self.resume()

    def start(self, level: int) -> None:
        self.saved = Save(level)
        self.today = self.level.start
        self.save()

    def save(self) -> None:
        if self.today != self.level.start:
            self.saved.clock = (self.today - REFERENCE_DATE).days
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(msgspec.json.format(msgspec.json.encode(self.saved)))

    def resume(self) -> None:
        """Carry on from the saved game, or start the first level if there is none."""
        if not self.file.exists():
            self.start(0)
        try:
            self.saved = msgspec.json.decode(decode(self.file.read_bytes()), type=Save, strict=False)
        except msgspec.DecodeError as error:
            raise WorkbenchError(f"{self.file} cannot be read: {error}. Remove it to start a new game.") from error
        if self.saved.clock is None:
            self.today = self.level.start
        else:
            origin = REFERENCE_DATE if self.fixed else EPOCH
            self.today = origin + timedelta(days=self.saved.clock)

    @property
    def level(self) -> Level:
        return LEVELS[self.saved.level]

    @property
    def elapsed(self) -> int:
        days = (self.today - self.level.start).days
        if self.fixed:
            days -= 2 * ((days + self.level.start.weekday()) // 7)
        return days

    @property
    def day(self) -> int:
        return abs(self.elapsed) + 1

    @property
    def days_left(self) -> int:
        return max(0, self.level.days - self.elapsed)

    def next_day(self) -> None:
        # The market is closed at weekends.
        self.today = market.trading_day(self.today, 1)
        self.save()

    def price(self, symbol: str) -> Decimal:
        return market.price(symbol, self.today)

    @property
    def cash(self) -> Decimal:
        flows = (trade.total if trade.side == "Sell" else -trade.total for trade in self.saved.trades)
        return sum(flows, Decimal(self.level.cash))

    @property
    def holdings(self) -> dict[str, Holding]:
        held: dict[str, Holding] = {}
        for trade in self.saved.trades:
            shares, cost = held.pop(trade.symbol, (0, Decimal(0)))
            if trade.side == "Buy":
                held[trade.symbol] = Holding(shares + trade.shares, cost + trade.total)
            elif (left := shares - trade.shares) > 0:
                held[trade.symbol] = Holding(left, cost * left / shares)
        return held

    @property
    def invested(self) -> Decimal:
        return sum((held.shares * self.price(symbol) for symbol, held in self.holdings.items()), Decimal(0))

    @property
    def net_worth(self) -> Decimal:
        return self.cash + self.invested

    @property
    def stars(self) -> int:
        return sum(self.net_worth >= target for target in self.level.targets)

    @property
    def average_sale(self) -> Decimal:
        sales = [trade.total for trade in self.saved.trades if trade.side == "Sell"]
        return sum(sales, Decimal(0)) / len(sales) if sales else Decimal(0 if self.fixed else "NaN")

    def most(self, side: str, symbol: str) -> int:
        """The largest order that can be filled."""
        if side == "Sell":
            return self.holdings[symbol].shares if symbol in self.holdings else 0
        return max(0, int(self.cash // self.price(symbol))) if self.price(symbol) else 0

    def trade(self, side: Literal["Buy", "Sell"], symbol: str, shares: int) -> None:
        self.saved.trades.append(Trade(side, symbol, shares, int(self.price(symbol) * 100), self.day))
        self.save()

    def gain(self, amount: Decimal) -> str:
        sign = "+" if amount > 0 else "−"
        if self.fixed and not round(amount, 2):
            sign = ""
        return sign + money(abs(amount))


def money(amount: Decimal | int) -> str:
    return f"${amount:,.2f}"


def percent(amount: Decimal) -> str:
    rounded = round(amount, 2)
    return f"{rounded:+,}%".replace("-", "−") if rounded else "0.00%"
