"""What both pages share: they work out their figures in a job, only while in sight, and open what lies behind one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup
from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QLayout, QWidget

from workbench.base.errors import WorkbenchError
from workbench.base.packing import Packed, pack
from workbench.base.wording import counted
from workbench.operations import scoring
from workbench.review.items import Item
from workbench.review.words import shown
from workbench.scoring.sheet import sheet_of
from workbench.ui.jobs import Job
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import Tool, button
from workbench.ui.kit.dialog import Picker
from workbench.ui.kit.layout import Part, column, frame, row, scrolling
from workbench.ui.kit.rows import draw_entry
from workbench.ui.kit.text import RichText
from workbench.ui.scores.plot import Plot
from workbench.ui.scores.table import MARGIN, Table
from workbench.ui.workspace import Workspace

SECTION = 18  # The room above one.
PAUSE_MS = 30  # Changes come in bursts.


def section(title: str, *asides: str) -> str:
    aside = markup.tinted("small muted", markup.dotted(asides))
    return markup.paragraph(markup.page([markup.strong(title), "\N{NO-BREAK SPACE}" * 3, aside]))


def legend(*parts: str) -> str:
    return markup.paragraph(markup.dotted(parts), "small muted")


class Switch(QWidget):
    """A few words, of which one is chosen."""

    changed = Signal()

    def __init__(self, *titles: str) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = {title: Tool(title, checkable=True) for title in titles}
        for each in self.buttons.values():
            self._group.addButton(each)
        self.buttons[titles[0]].setChecked(True)
        self._group.buttonClicked.connect(self.changed)
        self.setLayout(row(*self.buttons.values(), spacing=2))

    @property
    def chosen(self) -> str:
        return next(title for title, each in self.buttons.items() if each.isChecked())


class LivePage(QWidget):
    def __init__(self, workspace: Workspace, work: Callable[..., object], draw: Callable[[Any], object]) -> None:
        """`work` is given the sheet and `self.options`, and `draw` what it returns."""
        super().__init__()
        self._workspace, self.session, self._work, self._draw = workspace, workspace.session, work, draw
        self.options: tuple[object, ...] = ()
        self._links: dict[str, Sequence[str]] = {}
        self._job: Job | None = None
        self._asked: tuple[object, ...] = ()
        self._allowed: tuple[bool, str] | None = None  # What the figures on the page were allowed to give away.
        self._again = False
        self._later = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._later.timeout.connect(self._compute)
        self._waiting, self.notice = self.text(), self.text()
        self._callout = frame("callout", column(self.notice, margins=(10, 4, 10, 7)))
        self._callout.hide()
        self.unblind = button("Unblind…", lambda: workspace.commands.run("unblind"))
        self.body = QWidget()
        self.setLayout(column(scrolling(self._waiting, self.body)))
        workspace.bench.changed.connect(self.outdate)

    def arrange(self, headline: RichText, switch: Switch, *parts: Part) -> None:
        top = row(headline, switch, self.unblind, spacing=12)
        top.setStretch(0, 1)
        self.body.setLayout(column(top, self._callout, *parts, margins=(2, 2, 2, 12), spacing=10))

    def text(self, above: int = 0) -> RichText:
        text = RichText()
        text.setContentsMargins(MARGIN, above, 0, 0)
        text.followed.connect(self._follow)
        return text

    def link(self, text: str, title: str, keys: Sequence[str]) -> str:
        self._links[title] = keys
        return markup.link(text, "findings", title) if keys else text

    def beside(self, table: Table, plot: Plot | None = None) -> QLayout:
        layout = row(spacing=0)
        for each in (table, plot) if plot else (table,):
            each.opened.connect(lambda target: self.open(*target))
            layout.addWidget(each, alignment=Qt.AlignmentFlag.AlignTop)
        return layout

    def _follow(self, target: tuple[str, str]) -> None:
        kind, name = target
        if kind == "findings":
            self.open(name, self._links[name])
        else:
            self._workspace.page.commands.run(name)

    def showEvent(self, event: QShowEvent) -> None:
        if self._allowed:  # What is on the page may no longer be allowed.
            self._compute()
        else:  # Building the page has already taken its share of the thread.
            self._wait("Working out the figures…")
            self._later.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._later.stop()
        self._cancel()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._job, self._asked = None, ()

    def outdate(self) -> None:
        if self.isVisible():
            self._later.start()

    @property
    def up_to_date(self) -> bool:
        return not (self._job or self._later.isActive())

    def _compute(self) -> None:
        review, bench, reviewer = self.session.review, self._workspace.bench, self.session.desk.reviewer
        if self._allowed != (bench.hide_votes, reviewer):
            self._cancel()
            self._allowed, self._asked = (bench.hide_votes, reviewer) if review.contest.complete else None, ()
            self._wait("Working out the figures…" if review.contest.complete else "Some runs are still being read…")
        self._again = self._job is not None
        if self._again or not review.contest.complete:
            return
        unblinded, notices = review.unblinded(reviewer), []
        try:
            identities = scoring.identities_of(review) if unblinded else {}
        except WorkbenchError as error:
            identities, notices = {}, [markup.paragraph(str(error))]
        self.unblind.setVisible(not unblinded)

        def gather() -> tuple[Packed, int]:
            sheet = sheet_of(review, identities, bench.twins, bench.shows_votes)
            return pack(sheet), sheet.withheld

        self._job = self.session.jobs.wait(gather, partial(self._ask, notices), self._fail)

    def _ask(self, notices: list[Markup], gathered: tuple[Packed, int]) -> None:
        sheet, withheld = gathered
        if withheld:
            hidden = "Votes are hidden until you have ruled, so these figures leave out the panel’s word on the rest. "
            notices.append(markup.paragraph(hidden + markup.link("Show votes", "command", "hide-votes")))
        self.notice.say(markup.page(notices))
        self._callout.setVisible(bool(notices))
        if (asking := (sheet, *self.options)) == self._asked:
            self._finish()
        else:
            self._asked = asking
            self._job = self.session.jobs.compute(self._work, *asking, done=self._take, failed=self._fail)

    def _wait(self, why: str) -> None:
        self._waiting.say(markup.paragraph(why, "muted"))
        self._waiting.show()
        self.body.hide()

    def _take(self, result: object) -> None:
        self._draw(result)
        self._waiting.hide()
        self.body.show()
        self._finish()

    def _finish(self) -> None:
        self._job = None
        if self._again:
            self.outdate()

    def _fail(self, error: Exception) -> None:
        self._job, self._asked = None, ()
        self._wait("The figures could not be worked out.")
        self.session.failed.emit(error)

    def open(self, title: str, keys: Sequence[str], about: str = "") -> None:
        items = self.session.review.items
        if found := [items[key] for key in dict.fromkeys(keys) if key in items]:
            about = legend(counted(len(found), "finding"), about)
            Picker(
                self, title, found, self._paint, _describe, self._go, accept="Go to it", about=about, height=44
            ).open()

    def _go(self, item: Item) -> None:
        if item.key in self.session.review.items:
            self._workspace.tabs.setCurrentIndex(0)
            self.session.selection.go_to_finding(item.key)

    def _paint(self, painter: QPainter, box: QRect, item: Item) -> None:
        tags = [
            (item.finding.address, "muted"),
            ("missed by every agent" if item.missed else item.finding.stance, "muted"),
        ]
        sees_votes = self._workspace.bench.shows_votes(item)
        if verdict := item.label.ruling.verdict if item.label else item.provisional if sees_votes else None:
            mark, colour = theme.VERDICTS[verdict]
            tags.append((f"{mark} {shown(verdict)}{'' if item.label else ', provisional'}", colour))
        if sees_votes and item.votes:
            marks = sorted(theme.VERDICTS[vote.vote][0] for vote in item.votes)
            tags.append(("votes " + "  ".join(f"{each} {marks.count(each)}" for each in dict.fromkeys(marks)), "muted"))
        draw_entry(painter, box, item.finding.title, *tags)


def _describe(item: Item) -> str:
    return f"{item.finding.address}: {item.finding.title}"
