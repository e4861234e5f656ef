"""What the search field has found, run by run, in order of first appearance."""

import itertools
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from workbench.audit.search import Hit, folded, search_index
from workbench.audit.warning import listed
from workbench.base.wording import counted
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.digging.tools import show_element, show_pane
from workbench.ui.jobs import Job
from workbench.ui.kit import theme
from workbench.ui.kit.layout import Panel, column, row
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.text import Caption, draw_text
from workbench.ui.workspace import Workspace

MOST_OF_A_RUN = 50
_PLACE_WIDTH = 104


class Heading(NamedTuple):
    run: str
    about: str


class Results(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._auditor = workspace, Auditor.of(workspace.session)
        self._text, self._job, self._searched = "", Job(), dict[str, Path]()
        self.summary = Caption()
        self.list: RowList[Heading | Hit] = RowList("Search results", 26, self._paint, _describe)
        self.setLayout(column(row(self.summary, margins=(12, 6, 12, 2)), self.list))
        self.list.picked.connect(self._go)
        self.list.entered_row.connect(self.enter)
        self.list.clicked.connect(lambda: self.enter(self.list.current))
        self._auditor.changed.connect(self._catch_up)

    def look_for(self, text: str) -> None:
        self._text, indexes, outdated = text, self._auditor.indexes, Job()
        self._job.cancel()
        self._job, self._searched = outdated, indexes

        def look() -> list[Hit]:
            files = itertools.takewhile(lambda _: not outdated.cancelled, indexes.values())
            return [hit for file in files for hit in search_index(file, text, MOST_OF_A_RUN + 1)]

        self._workspace.session.jobs.wait(look, lambda hits: None if outdated.cancelled else self._show(hits))

    def _catch_up(self) -> None:
        if self.isVisible() and self._searched != self._auditor.indexes:
            self.look_for(self._text)

    def _show(self, hits: list[Hit]) -> None:
        rows, on_screen, before = list[Heading | Hit](), [], self.list.current
        for run, group in itertools.groupby(hits, key=lambda hit: hit.run):
            found = list(group)
            on_screen += [run] * bool(found[0].capture)
            about = f"first in {found[0].capture}" if found[0].capture else "only in the log"
            rows += (
                Heading(run, about + f", the first {MOST_OF_A_RUN}" * (len(found) > MOST_OF_A_RUN)),
                *found[:MOST_OF_A_RUN],
            )
        self.list.empty = "Looking…" if self._auditor.progress else "No tree or log holds that."
        self.list.show_rows(rows)
        self.list.move_to(rows.index(before) if before and before in rows else None)
        where = (
            f"On screen in {counted(len(on_screen), 'run')}: {listed(on_screen, 6)}" if on_screen else "On no screen"
        )
        left_out = len(self._workspace.session.review.runs) - len(self._searched)
        lost = f"{counted(left_out, 'run')} not searched: the cache is unwritable or was cleared. Press F5"
        self.summary.say(" · ".join(filter(None, (self._auditor.progress or lost * bool(left_out), where))))

    def step(self, by: int) -> None:
        """To the next or the previous hit."""
        rows, at = self.list.rows, self.list.currentIndex().row()
        ahead = range(at + by, len(rows) if by > 0 else -1, by)
        if (number := next((n for n in ahead if isinstance(rows[n], Hit)), None)) is not None:
            self.list.move_to(number)
            self._go(rows[number])

    def _go(self, hit: Heading | Hit) -> None:
        if isinstance(hit, Hit) and hit.capture:
            show_element(self._workspace.session, hit.run, hit.capture, hit.element)

    def enter(self, hit: Heading | Hit | None) -> None:
        """A line of a log opens the log, and so takes the list out of sight: moving over it does not."""
        workspace = self._workspace
        if isinstance(hit, Hit) and hit.log and hit.line and hit.run in workspace.session.review.runs:
            if hit.run != workspace.session.selection.run.id:
                workspace.session.selection.go_to_run(hit.run)
            workspace.page.tabs.setCurrentWidget(workspace.page.log)
            workspace.page.log.reveal(hit.log, hit.line)

    def _paint(self, painter: QPainter, box: QRect, hit: Heading | Hit) -> None:
        if isinstance(hit, Heading):
            width = draw_text(painter, box.adjusted(0, 6, 0, 0), hit.run, "text", 12, strong=True)
            draw_text(painter, box.adjusted(width + 8, 6, 0, 0), hit.about, "muted", 12)
            return
        place = QRect(box.left(), box.top(), _PLACE_WIDTH - 8, box.height())
        draw_text(painter, place, _place(hit), "accent" if hit.capture else "muted", 12)
        if hit.captures > 1:
            box = box.adjusted(0, 0, -40, 0)
            draw_text(painter, QRect(box.right() + 6, box.top(), 40, box.height()), f"×{hit.captures}", "muted", 11)
        box, text, wanted = box.adjusted(_PLACE_WIDTH, 0, 0, 0), " ".join(hit.text.split()), folded(self._text)
        if (at := folded(text).find(wanted)) > 28:
            cut = text.find(" ", at - 24, at) + 1 or at - 16
            text, at = f"…{text[cut:]}", at - cut + 1
        draw_text(painter, box, text, "text", 12)
        start, end = (painter.fontMetrics().horizontalAdvance(text[: max(n, 0)]) for n in (at, at + len(wanted)))
        painter.fillRect(box & QRect(box.left() + start, box.top() + 4, end - start, 18), theme.colour("warning", 50))


def _place(hit: Hit) -> str:
    return hit.capture or f"{hit.log}:{hit.line}"


def _describe(hit: Heading | Hit) -> str:
    if isinstance(hit, Heading):
        return f"{hit.run}: {hit.about}"
    return f"{_place(hit)}: {hit.text[:400]}" + f" (in {hit.captures:,} captures)" * (hit.captures > 1)


def show(workspace: Workspace, field: QLineEdit, action: str = "") -> None:
    """`action` is a key that was pressed in the field. With none, it searches for what the field holds now."""
    results, tabs = workspace.findChild(Results), workspace.page.tabs
    if not folded(field.text()):
        if results and tabs.currentWidget() is results:
            tabs.setCurrentWidget(workspace.page.card)
            tabs.removeTab(tabs.indexOf(results))
        return
    results = results or Results(workspace)
    show_pane(workspace, results, "Search")
    if not action:
        results.look_for(field.text())
    elif action == "enter" and results.list.current:
        results.enter(results.list.current)
    else:
        results.step(-1 if action == "up" else 1)
