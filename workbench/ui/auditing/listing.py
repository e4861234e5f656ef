"""Every warning of the contest, in a tab beside the card."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QShowEvent

from workbench.base.wording import counted
from workbench.operations.warnings import Entry
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.auditing.notes import Notes, go_to
from workbench.ui.digging.tools import back_to_card
from workbench.ui.kit.controls import Tool
from workbench.ui.kit.layout import Panel, column, row
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.text import Caption, draw_text
from workbench.ui.workspace import Workspace


class Listing(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._auditor = workspace, Auditor.of(workspace.session)
        self.list: RowList[Entry] = RowList("Warnings", 44, self._paint, lambda e: f"{e.warning.headline}: {e.message}")
        self.notes, self._summary = Notes(workspace, (10, 6, 10, 8)), Caption()
        self.screens, self.dismissed = Tool("On screens", checkable=True), Tool("Dismissed", checkable=True)
        self.screens.setToolTip("List only what was noticed on a screen, such as a raw value")
        self.dismissed.setToolTip("List the warnings that you have dismissed")
        header = row(self._summary, self.screens, self.dismissed, margins=(12, 4, 8, 4), spacing=2)
        layout = column(header, self.list, self.notes)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        for signal in (self._auditor.changed, self.screens.toggled, self.dismissed.toggled):
            signal.connect(self._show)
        self.list.picked.connect(self._go)
        self.list.entered_row.connect(self._enter)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        auditor, before, place = self._auditor, self.list.current, self.list.currentIndex().row()
        rows = [
            entry
            for entry in auditor.entries
            if (entry.subject in auditor.dismissed) == self.dismissed.isChecked()
            if entry.warning.on_screen or not self.screens.isChecked()
        ]
        self.list.empty = "Looking…" if auditor.progress else "There are none."
        self.list.show_rows(rows)
        if rows:
            # It opens at the warning on the card, which is the one that the trustee was reading.
            key = self._workspace.session.selection.key
            wanted = before or next((entry for entry in rows if key and entry.key == key), None)
            same = (number for number, entry in enumerate(rows) if wanted and entry.subject == wanted.subject)
            self.list.move_to(next(same, min(max(place, 0), len(rows) - 1)), reveal=not before)
        self.notes.show_entries([self.list.current] if self.list.current else [])
        unreported = sum(entry.unreported for entry in rows)
        told = counted(len(rows), "warning") + f", {unreported:,} that no agent reported" * bool(unreported)
        self._summary.say(auditor.progress or told)

    def _go(self, entry: Entry) -> None:
        self.notes.show_entries([entry])
        go_to(self._workspace, entry, entry.warning)

    def _enter(self, entry: Entry) -> None:
        self._go(entry)
        back_to_card(self._workspace)

    def _paint(self, painter: QPainter, box: QRect, entry: Entry) -> None:
        warning, top = entry.warning, box.adjusted(0, 4, 0, -21)
        parts = [(warning.headline, "text", 13, True), (warning.finding or warning.run, "muted", 12, False)]
        parts += [("no agent reported it", "warning", 12, False)] * entry.unreported
        for text, colour, size, strong in parts:
            top.setLeft(top.left() + 8 + draw_text(painter, top, text, colour, size, strong=strong))
        draw_text(painter, box.adjusted(0, 22, 0, -4), warning.message, "muted", 12)
