"""A table of figures, each of which opens the findings behind it."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.scoring.figures import Count
from workbench.ui.kit import markup, theme
from workbench.ui.kit.focus import ENTER, bring_into_view
from workbench.ui.kit.rows import Index
from workbench.ui.kit.text import draw_text

HEAD, ROW, MARGIN, LINE = 36, 40, 8, 14
Role = Qt.ItemDataRole
T = TypeVar("T")


class Cell(NamedTuple):
    text: str = ""
    keys: Sequence[str] = ()
    below: str = ""
    colour: str = "text"
    strong: bool = False
    tip: str = ""
    band: bool = False  # It is in a row that heads those below.


def count_cell(count: Count, colour: str = "text") -> Cell:
    return Cell(f"{count.value:,}", count.keys, colour=colour if count.value else "faint")


class Column(NamedTuple):
    heading: str  # One line, or two.
    width: int
    tip: str = ""
    most: int = 0  # It grows up to this where there is room. The first column takes what is left.

    @property
    def title(self) -> str:
        return " ".join(self.heading.split())


class _Model(QAbstractTableModel):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return self._table.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        cell = self._table.cell(index.row(), index.column())
        text = "\n".join(filter(None, (cell.text, cell.below, cell.tip)))
        return text if role == Role.AccessibleTextRole else markup.tip(text if cell.tip or not index.column() else "")

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if orientation != Qt.Orientation.Horizontal or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        column = self._table.columns[section]
        return column.heading if role == Role.DisplayRole else markup.tip(column.tip or column.title)


class _Heading(QHeaderView):
    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        lines = self.model().headerData(section, Qt.Orientation.Horizontal).split("\n", 1)
        painter.fillRect(box, theme.colour("panel"))
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), theme.colour("edge"))
        for above, line in enumerate(reversed(lines), 1):
            place = QRect(box.left() + MARGIN, box.bottom() - 4 - above * LINE, box.width() - MARGIN, LINE)
            draw_text(painter, place, line, "muted", 11)


class _Painter(QStyledItemDelegate):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, box = self._table.cell(index.row(), index.column()), option.rect
        if cell.band:
            painter.fillRect(box, theme.colour("window"))
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), theme.colour("line"))
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if focused or (cell.keys and option.state & QStyle.StateFlag.State_MouseOver):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent", 255 if focused else 0))
            painter.setBrush(theme.colour("selected" if focused else "hover"))
            painter.drawRoundedRect(box.toRectF().adjusted(1.5, 2.5, -1.5, -3.5), 5, 5)
        box = box.adjusted(MARGIN, 0, -2, -1)
        first = box.adjusted(0, 0, 0, -15 * bool(cell.below))
        draw_text(painter, first, cell.text, cell.colour, 11 if cell.band else 13, strong=cell.strong)
        draw_text(painter, box.adjusted(0, 17, 0, 0), cell.below, "muted", 11)


class Table(QTableView):
    opened = Signal(object)  # (A title, keys, what they are).

    def __init__(self, name: str, row_height: int = ROW, most_rows: int = 1000) -> None:
        """It is as tall as its rows, and scrolls only past `most_rows`."""
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.columns: Sequence[Column] = ()
        self.rows = 0
        self.cell: Callable[[int, int], Cell] = lambda _row, _column: Cell()
        self._row_height, self._most_rows = row_height, most_rows
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setItemDelegate(_Painter(self))
        self.setHorizontalHeader(_Heading(Qt.Orientation.Horizontal, self))
        self.horizontalHeader().setFixedHeight(HEAD)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.verticalHeader().hide()
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._open)

    def show_cells(self, columns: Sequence[Column], rows: int, cell: Callable[[int, int], Cell]) -> None:
        """`cell` is asked only for those in sight."""
        reshaped = (rows, columns) != (self.rows, self.columns)
        if reshaped:
            self._model.beginResetModel()
        self.columns, self.rows, self.cell = columns, rows, cell
        if reshaped:
            self._model.endResetModel()
            self.updateGeometries()
        self.viewport().update()

    def show_rows(self, columns: Sequence[Column], rows: Sequence[T], cells: Callable[[T], Sequence[Cell]]) -> None:
        line = functools.cache(lambda row: cells(rows[row]))
        self.show_cells(columns, len(rows), lambda row, column: line(row)[column])

    def updateGeometries(self) -> None:
        if self.columns:
            spare = self.viewport().width() - sum(column.width for column in self.columns)
            room = [max(column.most - column.width, 0) for column in self.columns]
            part = min(1, max(spare, 0) / max(sum(room), 1))
            extra = [int(each * part) for each in room]
            extra[0] += max(spare - sum(extra), 0)
            widths = [column.width + more for column, more in zip(self.columns, extra, strict=True)]
            for number, width in enumerate(widths):
                self.setColumnWidth(number, width)
            bar = self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
            self.setFixedHeight(HEAD + min(self.rows, self._most_rows) * self._row_height + bar)
        super().updateGeometries()

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and (cell := self.cell(index.row(), index.column())).keys:
            name, column = self.cell(index.row(), 0).text, self.columns[index.column()]
            title = f"{name} · {column.title}" if index.column() and column.title else name
            self.opened.emit((title, cell.keys, f"{column.tip} {cell.tip}".strip()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)
            bring_into_view(self.viewport(), self.visualRect(self.currentIndex()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        opens = index.isValid() and self.cell(index.row(), index.column()).keys
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if opens else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)
