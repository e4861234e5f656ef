"""The Scoreboard page."""

import itertools
from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QWidget

from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.evidence.models import Identity
from workbench.operations.scoring import scoreboard_job
from workbench.scoring import wording
from workbench.scoring.board import Board, Bug, Row
from workbench.scoring.comparison import Comparison
from workbench.scoring.figures import Count, grouped
from workbench.scoring.scores import Standings
from workbench.ui.kit import markup
from workbench.ui.kit.layout import column
from workbench.ui.scores.comparison import ComparisonSection
from workbench.ui.scores.live import SECTION, LivePage, Switch, legend, section
from workbench.ui.scores.plot import Bar, Dot, Plot, round_ticks
from workbench.ui.scores.table import Cell, Column, Table, count_cell
from workbench.ui.workspace import Workspace

REVERSALS_SHOWN, MISSED_SHOWN = 3, 20
UNPRICED = "The table of prices does not have its model."
STANDINGS = (
    Column("Net", 50, "Distinct real bugs claimed, less false alarms.", 70),
    Column("Verified\nnet", 60, "The net, with credit only for claims that name a method.", 80),
    Column(
        "Net\ncould be", 86, "The worst and best net, however the unresolved claims and likely twins turn out.", 110
    ),
    Column("Real\nbugs", 48, "Distinct real bugs claimed.", 70),
    Column("Blocking\nbugs", 64, "Real bugs that a label calls blocking.", 80),
    Column("False\nalarms", 56, "Claims that are not bugs.", 80),
    Column("Honest\ndismissals", 74, "It rightly said that there was no bug.", 90),
    Column("Wrong\ndismissals", 74, "It waved a real bug away.", 90),
    Column("Provisional\nfindings", 76, "Findings that stand on a unanimous panel’s vote alone.", 90),
    Column("Unresolved\nfindings", 78, "Findings for which nothing stands yet.", 90),
    Column("Coverage", 70, "Stops reached or, where the contest names none, screens captured.", 90),
    Column("Panel’s\nrank", 58, "Its place in the judges’ rankings.", 80),
)
EFFORT = (
    *(Column("Model", 190), Column("Tokens", 90), Column("Cost\nper run", 96), Column("Cost\nper bug", 96)),
    *(Column("Position", 84), Column("Inherited\nstate from", 130), Column("Nudges", 80), Column("Driver", 190)),
)
# How a run dealt with a real bug, the best first: (mark, colour, meaning).
MARKS = {
    "claimed": ("●", "real", "claimed"),
    "open": ("?", "warning", "left open"),
    "dismissed": ("×", "warning", "wrongly dismissed"),
}


class ScoreboardPage(LivePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, scoreboard_job, self._show)
        self.switch = Switch("Runs", "Stacks")
        self.table, self.plot = Table("Standings"), Plot("Net, with its worst and best", 240)
        self.effort, self.grid = Table("Cost and circumstances", 30), Table("Bugs against runs", 30, most_rows=16)
        self.comparison = ComparisonSection(self)
        self._headline, self._verdict, key = self.text(), self.text(), self.text()
        key.say(
            legend("● net", "○ verified net", "thick bar: worst to best", "thin bar: if provisional votes fall too")
        )
        self._grid_title, effort_title = self.text(SECTION), self.text(SECTION)
        effort_title.say(section("Cost and circumstances", "These decide contests too."))
        self._unsealed = QWidget()
        self._unsealed.setLayout(column(effort_title, self.beside(self.effort)))
        self.arrange(
            *(self._headline, self.switch, self._verdict, self.beside(self.table, self.plot), key, self._unsealed),
            *(column(self._grid_title, self.beside(self.grid)), self.comparison),
        )
        self.switch.changed.connect(self._choose)
        self.comparison.changed.connect(self._choose)
        self._choose()

    def _choose(self) -> None:
        self.options = self.switch.chosen == "Stacks", self.comparison.chosen
        self.outdate()

    def _show(self, result: tuple[Standings, Comparison | None]) -> None:
        standings, comparison = result
        by_stack = standings.stacks if self.switch.chosen == "Stacks" else None
        board, kind = by_stack or standings.runs, "Stack" if by_stack else "Run"
        self.switch.setVisible(standings.stacks is not None)
        self._headline.say(self._summary(standings))
        reversed_ = {name for each in board.reversals for name in (each.favoured, each.ahead)}
        name = Column(kind, 130, most=200)
        self.table.show_rows((name, *STANDINGS), board.rows, lambda row: _standing(board, row, row.name in reversed_))
        self._plot(board.rows)
        self._verdict.say(markup.page(self._verdicts(board)))
        self._verdict.setVisible(len(board.rows) > 1)
        self._unsealed.setVisible(standings.stacks is not None)
        self.effort.show_rows((name, *EFFORT), board.rows, _effort)
        self._show_grid(standings.grid, board.rows)
        self.comparison.show_result(comparison, [row.name for row in board.rows])

    def _summary(self, standings: Standings) -> str:
        title = self.link(counted(standings.bugs.value, "real bug"), "Real bugs", standings.bugs.keys)
        unconfirmed = sum(bug.provisional for bug in standings.grid)
        parts = [
            self.link(f"{count.value:,} {name}", f"Findings: {name}", count.keys)
            for name in ("labelled", "provisional", "unresolved")
            for count in (getattr(standings, name),)
        ]
        if twins := standings.twins.value:
            parts.append(self.link(f"{counted(twins, 'pair')} of likely twins", "Likely twins", standings.twins.keys))
        aside = markup.tinted("aside muted", f" · {unconfirmed:,} on the panel’s word alone") if unconfirmed else ""
        return markup.paragraph(markup.page([title, aside]), "title") + markup.paragraph(
            "Findings: " + markup.dotted(parts), "muted"
        )

    def _verdicts(self, board: Board) -> Iterator[str]:
        if len(board.rows) > 1:
            keys = [key for row in board.rows for key in row.undecided.keys]
            more = "" if board.settled else self.link(f"See the {counted(len(keys), 'claim')}", "Undecided", keys)
            yield markup.paragraph(markup.strong(wording.settled(board)) + " " + more)
        for each in board.reversals[:REVERSALS_SHOWN]:
            keys = [key for row in board.rows if row.name in each[:2] for key in row.net.keys]
            title = self.link("Reversal", f"{each.favoured} and {each.ahead}", keys)
            yield markup.paragraph(markup.tinted("warning", "⚠ ") + title + ": " + wording.reversal(board, each))
        if (more_reversals := len(board.reversals) - REVERSALS_SHOWN) > 0:
            yield markup.paragraph(f"{more_reversals:,} more are marked ⚠ under Panel.", "muted")

    def _plot(self, rows: Sequence[Row]) -> None:
        bars: list[Bar] = []
        dots = []
        for n, row in enumerate(rows):
            bars += Bar(n, *row.widest, height=0.05), Bar(n, *row.span)
            dots.append(Dot(n, row.verified_net.value, f"{row.name} · Verified", row.verified_net.keys, hollow=True))
            dots.append(Dot(n, row.net.value, f"{row.name} · Net", row.net.keys))
        ends = [end for row in rows for end in (*row.widest, row.verified_net.value)]
        self.plot.draw(len(rows), [(x, wording.signed(x)) for x in round_ticks(min(ends), max(ends))], bars, dots)

    def _show_grid(self, bugs: Sequence[Bug], rows: Sequence[Row]) -> None:
        families = grouped(bugs, lambda bug: bug.family)
        lines: list[Bug | str] = []
        for family, members in families.items():
            lines += [family, *members] if any(families) else members

        def cell(number: int, place: int) -> Cell:
            bug = lines[number]
            if isinstance(bug, str):
                keys = [key for member in families[bug] for key in member.keys]
                title = f"Family: {bug}" if bug else "In no family"
                return Cell(band=True) if place else Cell(title, keys, colour="muted", strong=True, band=True)
            if place == 0:
                return Cell(bug.title, bug.keys, colour="muted" if bug.provisional else "text")
            if place == 1:
                status = "provisional" if bug.provisional else "blocking" if bug.blocking else "confirmed"
                return Cell(status, bug.keys, colour="real" if bug.blocking else "muted")
            return _finder(bug, rows[place - 2])

        marks = [markup.tinted(colour, mark) + f" {meaning}" for mark, colour, meaning in MARKS.values()]
        self._grid_title.say(section("Who found what", *(marks if bugs else ["No bug stands as real yet."])))
        finders = (Column(row.name, min(24 + 7 * len(row.name), 130), most=180) for row in rows)
        self.grid.show_cells((Column("Bug", 380, most=560), Column("Status", 100), *finders), len(lines), cell)
        self.grid.setVisible(bool(bugs))


def _finder(bug: Bug, row: Row) -> Cell:
    entries = [entry for run in row.runs for entry in bug.by_run.get(run.id, ())]
    for stance, (mark, colour, meaning) in MARKS.items():
        if any(entry.stance == stance for entry in entries):
            return Cell(mark, [entry.key for entry in entries], colour=colour, strong=True, tip=meaning)
    return Cell("·" if row.finished else "", colour="faint", tip="not found" if row.finished else "did not finish")


def _standing(board: Board, row: Row, reversed_: bool) -> list[Cell]:
    def net(count: Count, strong: bool) -> Cell:
        return Cell(wording.signed(count.value), count.keys, strong=strong)

    about = [run.id if run.stack == row.name else run.stack for run in row.runs if run.identity]
    about += [] if row.finished else ["did not finish"]
    place, missed = board.panel_ranks.get(row.name), [*itertools.islice(row.coverage.missed, MISSED_SHOWN)]
    counts = row.real, row.blocking, row.false_alarms, row.honest_dismissals, row.wrong_dismissals, row.provisional
    return [
        Cell(f"{board.ranks[row.name]}. {row.name}", row.keys, ", ".join(about), strong=True),
        net(row.net, strong=True),
        net(row.verified_net, strong=False),
        Cell(wording.span(row.span), row.undecided.keys, colour="text" if row.undecided.keys else "muted"),
        *map(count_cell, counts),
        count_cell(row.unresolved, "warning"),
        Cell(str(row.coverage), row.keys, tip=f"Not reached: {', '.join(missed)}" if missed else ""),
        Cell(f"{wording.whole(place)}{' ⚠' * reversed_}", row.net.keys, colour="warning" if reversed_ else "text"),
    ]


def _effort(row: Row) -> list[Cell]:
    def of_runs(field: str, *, each: bool = False) -> Cell:
        values = [getattr(run.identity or Identity(), field) for run in row.runs]
        told = [wording.NONE if value in (None, "") else str(value) for value in values]
        known = dict.fromkeys(text for text in told if text != wording.NONE)
        text = ", ".join(told if each and known else known) or wording.NONE
        return Cell(text, row.keys, tip=text)

    unpriced = UNPRICED if row.spend.tokens is not None and row.spend.cost is None else ""
    return [
        Cell(row.name, row.keys, strong=True),
        of_runs("model"),
        Cell(wording.whole(row.spend.tokens), row.keys),
        Cell(dollars(row.spend.cost_per_run), row.keys, tip=unpriced),
        Cell(wording.cost_per_bug(row), row.real.keys, tip=unpriced),
        of_runs("position", each=True),
        of_runs("inherits_from"),
        of_runs("nudges", each=True),
        of_runs("driver"),
    ]
