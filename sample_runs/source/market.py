"""The companies and their prices. A price depends only on the company and the date, so every game is the same."""

import math
import zlib
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple


class Stock(NamedTuple):
    symbol: str
    name: str
    sector: str
    listed: int  # The year of its first trade.
    base: float
    swing: float
    colour: str


STOCKS = {
    stock.symbol: stock
    for stock in (
        Stock("NIMB", "Nimbus Cloudworks", "Software", 2014, 184, 1.0, "#6EA8FF"),
        Stock("ORCH", "Orchard Foods", "Groceries", 1962, 47, 0.4, "#8FD866"),
        Stock("ZEPH", "Zephyr Rockets", "Aerospace", 2021, 23, 4.6, "#FF8FB1"),
        Stock("HRBR", "Harbor Freightways", "Shipping", 1978, 92, 0.6, "#5FD4E8"),
        Stock("LUMA", "Luma Solar", "Energy", 2011, 61, 1.3, "#FFC857"),
        Stock("KOVA", "Kova Robotics", "Machinery", 2018, 138, 1.1, "#B79CFF"),
        Stock("IRON", "Ironwood Mills", "Materials", 1951, 34, 0.5, "#E0A878"),
        Stock("PIXL", "Pixel Forge", "Games", 2016, 76, 1.2, "#FF9F68"),
        Stock("VELO", "Velo Motors", "Transport", 2019, 112, 1.2, "#5EE0B5"),
        Stock("MOSS", "Moss Biolabs", "Health", 2009, 58, 0.9, "#C4E26B"),
        Stock("TIDE", "Tideline Hotels", "Travel", 2004, 41, 0.7, "#8FB4FF"),
        Stock("BRIO", "Brio Coffee", "Restaurants", 2012, 29, 0.8, "#F2A6E0"),
    )
}


def listed(day: date) -> list[Stock]:
    return [stock for stock in STOCKS.values() if stock.listed <= day.year]


def price(symbol: str, day: date) -> Decimal:
    stock = STOCKS[symbol]
    if stock.listed > day.year:
        return Decimal("0.00")
    step, phase = day.toordinal(), zlib.crc32(symbol.encode()) % 97
    noise = zlib.crc32(f"{day} {symbol}".encode()) % 1000 / 500 - 1
    drift = 0.07 * math.sin(step / 8 + phase) + 0.03 * math.sin(step / 2.3 + 2 * phase) + 0.012 * noise
    return Decimal(f"{stock.base * (1 + stock.swing * drift):.2f}")


def trading_day(day: date, direction: int) -> date:
    """The next (1) or previous (-1) day on which the market is open."""
    day += timedelta(direction)
    while day.weekday() > 4:
        day += timedelta(direction)
    return day


def history(symbol: str, day: date, length: int) -> list[Decimal]:
    """Closing prices, oldest first, ending on `day`."""
    days = [day]
    while len(days) < length:
        days.append(trading_day(days[-1], -1))
    return [price(symbol, each) for each in reversed(days)]


def change(symbol: str, day: date) -> Decimal:
    """The move since the last close, in percent."""
    before, now = history(symbol, day, 2)
    return (now - before) / before * 100 if before else Decimal(0)
