"""The running app: which screen is up, what the buttons do, and the words and figures that the screens show."""

from decimal import Decimal
from pathlib import Path
from typing import Literal

from workbench.practice import market
from workbench.practice.game import LEVELS, Game, money, percent

TABS = ("Home", "Market", "Portfolio", "News", "Levels")
View = dict[str, object]


class App:
    def __init__(self, container: Path, fixed: bool) -> None:
        self.game = Game(container / "Documents" / "save.json", fixed)
        self.screens = ["Home"]
        self.symbol = "NIMB"
        self.level = 0
        self.side: Literal["Buy", "Sell"] = "Buy"
        self.shares = 1
        self.query = ""
        self.warned = False

    def act(self, action: str, detail: str) -> None:
        game = self.game
        warned, self.warned = self.warned, False
        match action:
            case "tab":
                self.screens, self.query = [detail], ""
            case "back":
                self.screens.pop()
            case "search":
                self.query = detail
            case "stock":
                self.symbol = detail
                self.screens.append("Stock")
            case "order":
                self.side, self.shares = "Buy" if detail == "Buy" else "Sell", 1
                self.screens.append("Order")
            case "shares":
                self.shares = min(9999, int(detail or 0))
            case "confirm":
                game.trade(self.side, self.symbol, self.shares)
                self.screens = ["Portfolio"]
            case "activity":
                self.screens.append("Activity")
            case "next-day":
                game.next_day()
            case "level":
                self.level = int(detail)
                self.screens.append("Briefing")
            case "start" if game.fixed and game.saved.trades and not warned:
                self.warned = True
            case "start":
                game.start(self.level)
                self.screens = ["Home"]

    def view(self) -> View:
        game = self.game
        stocks = market.listed(game.today)
        ranked = sorted(stocks, key=lambda stock: market.change(stock.symbol, game.today))
        moves = [(market.change(stock.symbol, game.today), self._quote(stock.symbol)) for stock in ranked]
        query = self.query.strip().lower()
        return {
            "screen": self.screens[-1],
            "tab": self.screens[0] if len(self.screens) == 1 else "",
            "fixed": game.fixed,
            "date": f"{game.today:%a, %b} {game.today.day}",
            "home": self._home(),
            "market": [self._quote(each.symbol) for each in stocks if query in f"{each.symbol} {each.name}".lower()],
            "query": self.query,
            "falling": [quote for move, quote in moves if move < 0][:3],
            "rising": [quote for move, quote in reversed(moves) if move > 0][:3],
            "stock": self._stock(),
            "order": self._order(),
            "portfolio": self._portfolio(),
            "activity": self._activity(),
            "levels": [self._level(index) for index in range(len(LEVELS))],
            "briefing": self._level(self.level) | {"warned": self.warned},
        }

    def _home(self) -> View:
        game = self.game
        goal = game.level.targets[min(game.stars, 2)]
        closes = [market.history(stock.symbol, game.today, 24) for stock in market.listed(game.today)]
        return {
            "level": game.level.name,
            "worth": money(game.net_worth),
            "growth": percent((game.net_worth / game.level.cash - 1) * 100),
            "index": [float(sum(day)) for day in zip(*closes, strict=True)],
            "day": f"{game.day:,}",
            "left": f"{game.days_left:,}",
            "over": not game.days_left,
            "cash": money(game.cash),
            "stars": game.stars,
            "goal": money(goal),
            "progress": min(1.0, float(game.net_worth / goal)),
            "watch": [self._quote(stock.symbol) for stock in market.listed(game.today)[:2]],
        }

    def _quote(self, symbol: str) -> View:
        today = self.game.today
        return market.STOCKS[symbol]._asdict() | {
            "price": money(self.game.price(symbol)),
            "change": percent(market.change(symbol, today)),
            "closes": [float(close) for close in market.history(symbol, today, 12)],
        }

    def _stock(self) -> View:
        closes = market.history(self.symbol, self.game.today, 30)
        return self._quote(self.symbol) | {
            "closes": [float(close) for close in closes],
            "previous": money(closes[-2]),
            "high": money(max(closes)),
            "low": money(min(closes)),
            "owned": self.game.most("Sell", self.symbol),
        }

    def _order(self) -> View:
        game = self.game
        total, most = self.shares * game.price(self.symbol), game.most(self.side, self.symbol)
        refusal = "Not enough cash for this order" if self.side == "Buy" else "You don’t own that many shares"
        after = game.cash - total if self.side == "Buy" else game.cash + total
        return {
            "side": self.side,
            "shares": self.shares,
            "most": most,
            "total": money(total),
            "cash": money(game.cash),
            "after": money(after if self.shares <= most else game.cash),
            "refusal": refusal if self.shares > most else "",
        }

    def _portfolio(self) -> View:
        game = self.game
        holdings = [
            self._quote(symbol)
            | {
                "shares": shares,
                "cost": money(cost),
                "value": money(value := shares * game.price(symbol)),
                "gain": game.gain(value - cost),
                "part": float(value / max(game.net_worth, Decimal(1))),
            }
            for symbol, (shares, cost) in game.holdings.items()
        ]
        return {"invested": money(game.invested), "holdings": holdings}

    def _activity(self) -> View:
        trades = [
            {
                "side": trade.side,
                "title": f"{'Bought' if trade.side == 'Buy' else 'Sold'} {trade.shares} {trade.symbol}",
                "detail": f"Day {trade.day:,} at {money(Decimal(trade.cents) / 100)}",
                "total": money(trade.total),
            }
            for trade in reversed(self.game.saved.trades)
        ]
        return {"trades": trades, "average": money(self.game.average_sale)}

    def _level(self, index: int) -> View:
        level, playing = LEVELS[index], index == self.game.saved.level
        return {
            "number": index + 1,
            "name": level.name,
            "story": level.story,
            "days": f"{level.days} days",
            "cash": f"${level.cash:,}",
            "targets": [f"${target:,}" for target in level.targets],
            "playing": playing,
            "stars": self.game.stars if playing else 0,
        }
