"""Screens of many runs at a glance: runs against stops, or one screen in every run."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.audit.evidence import screen_name
from workbench.evidence.models import Capture, Run
from workbench.operations.digging import same_screen
from workbench.ui import pictures
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.digging.tools import use
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import button
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.focus import ENTER
from workbench.ui.kit.rows import Index
from workbench.ui.kit.text import Caption
from workbench.ui.workspace import Workspace

_HEADERS = """QHeaderView, QHeaderView::section, QTableCornerButton::section { border: none; background: palette(base) }
QHeaderView::section { padding: 4px 8px }"""
Cells = Mapping[tuple[int, int], tuple[Run, Capture]]


class _Model(QAbstractTableModel):
    def __init__(self, grid: "Grid", rows: Sequence[str], columns: Sequence[str]) -> None:
        super().__init__(grid)
        self._grid, self._names = grid, {Qt.Orientation.Vertical: rows, Qt.Orientation.Horizontal: columns}

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._names[Qt.Orientation.Vertical])

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._names[Qt.Orientation.Horizontal])

    def headerData(self, section: int, way: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.FontRole:
            return theme.font(12, strong=True)
        return self._names[way][section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        cell = self._grid.cells.get((index.row(), index.column()))
        text = f"{cell[0].id}: {cell[1].id}" if cell else "No capture"
        if role == Qt.ItemDataRole.ToolTipRole:
            return markup.tip(text)
        return text if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._grid.paint_cell(painter, option.rect, index)


class Grid(QTableView):
    """Only the thumbnails in sight are loaded."""

    def __init__(
        self, workspace: Workspace, rows: Sequence[str], columns: Sequence[str], cells: Cells, size: QSize
    ) -> None:
        super().__init__(showGrid=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.cells = cells
        self.thumbnails = pictures.Thumbnails(workspace.session.jobs, self.viewport(), size.height() - 30)
        self.setAccessibleName("Captures")
        self.setModel(_Model(self, rows, columns))
        self.setItemDelegate(_Painter(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet(_HEADERS)
        self.horizontalHeader().setDefaultSectionSize(size.width())
        self.verticalHeader().setDefaultSectionSize(size.height())
        self.verticalHeader().setVisible(any(rows))
        self.setCurrentIndex(self.model().index(*min(cells, default=(0, 0))))

    @property
    def place(self) -> tuple[str, str] | None:
        cell = self.cells.get((self.currentIndex().row(), self.currentIndex().column()))
        return cell and (cell[0].id, cell[1].id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            event.ignore()  # For the dialog.
        else:
            super().keyPressEvent(event)

    def paint_cell(self, painter: QPainter, box: QRect, index: Index) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        cell, current = self.cells.get((index.row(), index.column())), index == self.currentIndex()
        if current or not cell:
            painter.setPen(theme.colour("accent", 160 * current))
            painter.setBrush(theme.colour("selected" if current else "window"))
            painter.drawRoundedRect(box.toRectF().adjusted(2.5, 2.5, -2.5, -2.5), 6, 6)
        painter.setFont(theme.font(11))
        painter.setPen(theme.colour("muted"))
        if not cell:
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "No capture")
            return
        (run, capture), room = cell, box.adjusted(8, 8, -8, -22)
        name = painter.fontMetrics().elidedText(capture.id, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(box.adjusted(0, box.height() - 22, 0, -3), Qt.AlignmentFlag.AlignCenter, name)
        if capture.image and (image := self.thumbnails.get(Path(run.folder, capture.image))):
            place = QRect(room.topLeft(), image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(room.center())
            painter.fillRect(place.adjusted(-1, -1, 1, 1), theme.colour("line"))
            painter.drawImage(place, image)


def _open(workspace: Workspace, title: str, about: str, grid: Grid) -> None:
    caption, selection = Caption(), workspace.session.selection
    caption.say(" · ".join(filter(None, (about, Auditor.of(workspace.session).progress))))
    dialog = Dialog(workspace, title, caption, grid, accept="Go there")

    def compare() -> None:
        if grid.place:
            use(workspace, "comparing", grid.place)
            dialog.reject()

    dialog.buttons.addButton(button("Compare with the capture in sight", compare), dialog.buttons.ButtonRole.ActionRole)
    dialog.accepted.connect(lambda: selection.go(*grid.place) if grid.place else None)
    dialog.finished.connect(grid.thumbnails.forget)
    grid.doubleClicked.connect(dialog.accept)
    dialog.prefer(grid.horizontalHeader().length() + 130, grid.verticalHeader().length() + 180)
    dialog.open()
    grid.setFocus()


def _cell(workspace: Workspace, run: str, capture: str | None) -> tuple[Run, Capture] | None:
    review = workspace.session.review
    at = review.position(run, capture or "")
    return None if at is None else (review.runs[run], review.runs[run].captures[at])


def _stops(workspace: Workspace) -> None:
    auditor, runs = Auditor.of(workspace.session), list(workspace.session.review.runs)
    cells = {
        (down, across): cell
        for down, run in enumerate(runs)
        for across, stop in enumerate(auditor.stops)
        if run in auditor.audits and (cell := _cell(workspace, run, auditor.audits[run].stops.get(stop)))
    }
    grid = Grid(workspace, runs, auditor.stops, cells, QSize(112, 170))
    _open(workspace, "Runs against stops", "Each run’s first capture of each stop", grid)


def _same_screen(workspace: Workspace, here: Run, capture: Capture, alike: dict[str, str]) -> None:
    """By what is on the screen where trees can tell, else by its name."""
    runs, name = (
        [here, *(run for run in workspace.session.review.runs.values() if run.id != here.id)],
        screen_name(capture),
    )
    cells = {(0, 0): (here, capture)}
    for number, run in enumerate(runs[1:], 1):
        named = (each.id for each in run.captures[:200] if name and screen_name(each) == name)
        if cell := _cell(workspace, run.id, alike.get(run.id) or next(named, None)):
            cells[0, number] = cell
    grid = Grid(workspace, [""], [run.id for run in runs], cells, QSize(186, 400))
    about = f"The screen of {capture.id} is in {len(cells):,} of {len(runs):,} runs"
    _open(workspace, "The same screen in every run", about, grid)


def show(workspace: Workspace, of_stops: bool) -> None:
    session, selection = workspace.session, workspace.session.selection
    if of_stops:
        _stops(workspace)
    elif selection.capture:
        done = partial(_same_screen, workspace, selection.run, selection.capture)
        if selection.shown.tree:
            session.jobs.compute(same_screen, selection.shown.tree, Auditor.of(session).indexes, done=done)
        else:
            done({})
