"""Two runs or stacks against the key, with each repeated run on a line of its own."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.base.prices import dollars
from workbench.scoring import wording
from workbench.scoring.comparison import Attempt, Comparison, Gap, Side
from workbench.ui.kit import markup
from workbench.ui.kit.controls import Tool
from workbench.ui.kit.layout import column, row
from workbench.ui.kit.text import Caption, RichText
from workbench.ui.scores.live import SECTION, LivePage, section
from workbench.ui.scores.plot import Bar, Dot, Plot
from workbench.ui.scores.table import Cell, Column, Table, count_cell

COLOURS = ("accent", "not_a_bug")
PLOT_WIDTH = 520


class ComparisonSection(QWidget):
    changed = Signal()

    def __init__(self, page: LivePage) -> None:
        super().__init__()
        self.chosen: tuple[str, ...] = ()
        self._shown: list[str] = []
        self._names: Sequence[str] = ()
        self.choosers = Tool("First side"), Tool("Second side")
        self._menus = QMenu(self), QMenu(self)
        for chooser, menu in zip(self.choosers, self._menus, strict=True):
            chooser.setMenu(menu)
            menu.aboutToShow.connect(partial(self._offer, self._menus.index(menu)))
        self.table, self._runs = Table("Bugs of the key found"), Plot("Share of the key found", PLOT_WIDTH)
        self.gaps, self._gaps = Table("The gap"), Plot("The gap, with its interval", PLOT_WIDTH)
        title, self._words, legend = page.text(SECTION), page.text(), Caption()
        title.say(section("Head to head", "On the key: the bugs that labels confirm."))
        legend.say("Share of the key found:  ● all bugs  ○ blocking")
        legend.setFixedWidth(PLOT_WIDTH - 24)
        against = RichText(markup.tinted("muted", "against"), wrap=False)
        top = row(self.choosers[0], against, self.choosers[1], None, legend)
        tables = page.beside(self.table, self._runs), page.beside(self.gaps, self._gaps)
        self._figures = QWidget()
        self._figures.setLayout(column(top, *tables, spacing=6))
        self.setLayout(column(title, self._figures, self._words, spacing=6))

    def show_result(self, comparison: Comparison | None, names: Sequence[str]) -> None:
        self.setVisible(comparison is not None)
        if comparison is None:
            return
        self._figures.setVisible(bool(comparison.all.key.value))
        self._shown, self._names = [side.name for side in comparison.sides], names
        for chooser, name in zip(self.choosers, self._shown, strict=True):
            chooser.setText(f"{name} ▾".replace("&", "&&"))
        self._show_runs(comparison)
        self._show_gaps({"All bugs": comparison.all, "Blocking bugs": comparison.blocking})
        self._words.say(markup.page(map(markup.paragraph, wording.conclusions(comparison))))

    def _offer(self, seat: int) -> None:
        self._menus[seat].clear()
        for name in self._names:
            self._menus[seat].addAction(name.replace("&", "&&"), partial(self._choose, seat, name))

    def _choose(self, seat: int, name: str) -> None:
        """Choosing the other side's swaps the two."""
        other = self._shown[seat if name == self._shown[1 - seat] else 1 - seat]
        self.chosen = (other, name) if seat else (name, other)
        self.changed.emit()

    def _show_runs(self, comparison: Comparison) -> None:
        everything, blocking = comparison.all.key.value, comparison.blocking.key.value
        columns = [
            Column("Run", 130),
            Column(f"Bugs found,\nof {everything:,}", 92),
            Column(f"Blocking,\nof {blocking:,}", 84),
            Column("Unsupported\nclaims", 92, "Claims labelled not a bug."),
            Column("Claims with\nno label", 92, "These claims count neither way."),
            *([Column("Cost", 96)] if comparison.costed else []),
        ]
        lines = [
            (side, run, tint) for side, tint in zip(comparison.sides, COLOURS, strict=True) for run in side.attempts
        ]
        self.table.show_rows(columns, lines, lambda line: _attempt(*line))
        dots = [
            Dot(number, count.value / size, f"{run.run} · {name}", count.keys, colour, name == "Blocking")
            for number, (_, run, colour) in enumerate(lines)
            for name, count, size in (("Blocking", run.blocking, blocking), ("Found", run.found, everything))
            if size and run.finished
        ]
        bars = [Bar(dot.row, 0, dot.x, colour=dot.colour) for dot in dots if not dot.hollow]
        self._runs.draw(len(lines), [(n / 4, f"{n / 4:.0%}") for n in range(5)], bars, dots)

    def _show_gaps(self, gaps: dict[str, Gap]) -> None:
        columns = (
            Column("First less second", 130),
            Column("Gap, in points", 104, "Percentage points of the key, for an average run."),
            Column("95% interval", 110),
            Column("Clusters", 76, "A family, a ticket, or a bug that has neither."),
        )
        rows, bars, dots = [], [], []
        for number, (name, gap) in enumerate(gaps.items()):
            interval = wording.points_between(gap.interval) if gap.interval else wording.NONE
            told = name, wording.NONE if gap.share is None else wording.points(gap.share), interval, f"{gap.clusters:,}"
            rows.append([Cell(text, gap.key.keys) for text in told])
            bars += [Bar(number, gap.interval.low, gap.interval.high, colour="muted")] if gap.interval else []
            dots += [] if gap.share is None else [Dot(number, gap.share, name, gap.key.keys, "text")]
        self.gaps.show_rows(columns, rows, list)
        self._gaps.draw(len(rows), [(n / 2, wording.points(n / 2)) for n in range(-2, 3)], bars, dots)
        for each in (self.gaps, self._gaps):
            each.setVisible(bool(dots))


def _attempt(side: Side, attempt: Attempt, colour: str) -> list[Cell]:
    counts = attempt.found, attempt.blocking, attempt.unsupported, attempt.unlabelled
    keys = [key for count in counts for key in count.keys]
    about = [side.name] * (side.name != attempt.run) + ["did not finish"] * (not attempt.finished)
    name = Cell(attempt.run, keys, ", ".join(about), colour if attempt.finished else "muted", strong=True)
    return [name, *map(count_cell, counts), Cell(dollars(attempt.spend.cost), keys)]
