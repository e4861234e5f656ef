"""A list that costs the same at any length: only the rows in sight are ever looked at."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from workbench.ui.kit import markup, theme
from workbench.ui.kit.focus import ENTER, TABBED, UP_DOWN, claim_key
from workbench.ui.kit.text import draw_text

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex


def draw_entry(painter: QPainter, box: QRect, title: str, *tags: tuple[str, str]) -> None:
    """A row of two lines, 44 high. Under the title are its tags: (words, colour)."""
    draw_text(painter, box.adjusted(0, 4, 0, -22), title, "text")
    below = box.adjusted(0, 22, 0, -5)
    for words, colour in tags:
        below.setLeft(below.left() + draw_text(painter, below, words, colour, 11) + 8)


class _Model(QAbstractListModel):
    """Gives Qt the rows' number and words, for keys, tooltips and screen readers."""

    def __init__(self, view: "RowList[Any]") -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._view.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._view.describe(self._view.rows[index.row()])
        return markup.tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class RowList(QTableView, Generic[T]):
    """A table of one column, because Qt's list and tree views visit every row to lay them out."""

    picked = Signal(object)  # A row, when the user moves to it or clicks it.
    entered_row = Signal(object)  # A row, on Enter, Space or a double click.

    def __init__(
        self, name: str, height: int, paint: Callable[[QPainter, QRect, T], object], describe: Callable[[T], str]
    ) -> None:
        super().__init__()
        self.rows: Sequence[T] = ()
        self.describe = describe
        self.empty = ""  # What to say when there are no rows.
        self._paint = paint
        self._resized: list[int] = []
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(height)
        self.verticalHeader().hide()
        self.clicked.connect(self._clicked)
        self.doubleClicked.connect(self._enter)

    def show_rows(self, rows: Sequence[T], heights: Mapping[int, int] | None = None) -> None:
        """`heights` are for the few rows that differ from the rest."""
        scrolled = self.verticalScrollBar().value()
        for number in self._resized:  # A reset leaves them as they were.
            self.setRowHeight(number, self.verticalHeader().defaultSectionSize())
        self._resized = list(heights or ())
        self._model.beginResetModel()
        self.rows = rows
        self._model.endResetModel()
        for number, height in (heights or {}).items():
            self.setRowHeight(number, height)
        if scrolled:
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def shows_current(self, viewport: QSize) -> bool:
        index = self.currentIndex()
        return index.isValid() and 0 <= self.visualRect(index).center().y() <= viewport.height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        in_sight = self.shows_current(event.oldSize())
        super().resizeEvent(event)
        if in_sight:
            self.scrollTo(self.currentIndex())

    def move_to(self, number: int | None, *, reveal: bool = True) -> None:
        """Make a row the current one, without a signal."""
        self.setAutoScroll(False)
        self.setCurrentIndex(QModelIndex() if number is None else self._model.index(number))
        self.setAutoScroll(True)
        if reveal and number is not None:  # Even if it was current already, or the rows have only just been filled.
            self.updateGeometries()
            self.scrollTo(self.currentIndex())
        self.viewport().update()

    def _clicked(self, index: QModelIndex) -> None:
        self.picked.emit(self.rows[index.row()])

    def _enter(self) -> None:
        if self.current is not None:
            self.entered_row.emit(self.current)

    def take_keys(self) -> None:
        """Give it the keyboard, at its first row if none is current."""
        if self.rows and self.current is None:
            self.move_to(0)
            self.picked.emit(self.current)
        self.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would light up the first row without picking it."""
        if event.reason() in TABBED:
            self.take_keys()
        if self.current is not None:
            super().focusInEvent(event)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()

    def event(self, event: QEvent) -> bool:
        return claim_key(event, *UP_DOWN, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space):
            self._enter()
            return
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before and self.current is not None:
            self.picked.emit(self.current)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and Qt's search would visit every row."""

    def paintEvent(self, event: QPaintEvent) -> None:
        viewport, header, current = self.viewport(), self.verticalHeader(), self.currentIndex().row()
        with QPainter(viewport) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.rows:
                painter.setPen(theme.colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect().adjusted(16, 0, -16, 0), flags, self.empty)
            if current < 0 and self.hasFocus():
                painter.setPen(theme.colour("accent"))
                painter.drawRoundedRect(viewport.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            first = max(self.rowAt(event.rect().top()), 0)
            top, bottom, width = self.rowViewportPosition(first), event.rect().bottom(), viewport.width()
            for number in range(first, len(self.rows)):
                if top > bottom:
                    break
                box = QRect(0, top, width, header.sectionSize(number))
                if number == current:
                    painter.setPen(theme.colour("accent", 255 * self.hasFocus()))
                    painter.setBrush(theme.colour("selected"))
                    painter.drawRoundedRect(box.toRectF().adjusted(4.5, 0.5, -4.5, -0.5), 6, 6)
                self._paint(painter, box.adjusted(12, 0, -10, 0), self.rows[number])
                top += box.height()
