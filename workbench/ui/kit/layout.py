"""Rows, columns, panels and pages."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QStackedWidget, QTabWidget, QWidget

from workbench.ui.kit.focus import UP_DOWN, claim_key, release_focus

Part = QWidget | QLayout | None  # None is a stretch.
Margins = tuple[int, int, int, int]


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margins: Margins, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch()
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, spacing)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, spacing)


class Panel(QFrame):
    def __init__(self, style: str = "panel", narrowest: int = 0) -> None:
        """`style` is an id in style.qss."""
        super().__init__()
        self.setObjectName(style)
        self.setMinimumWidth(narrowest)


def frame(style: str, layout: QLayout) -> Panel:
    result = Panel(style)
    result.setLayout(layout)
    return result


class _Area(QScrollArea):
    def event(self, event: QEvent) -> bool:
        return claim_key(event, *UP_DOWN) or super().event(event)


def scrolling(*parts: Part) -> QScrollArea:
    """A column on the panel's colour that scrolls when it is too long."""
    area = _Area(widgetResizable=True)
    area.setAccessibleName("Details")
    area.setObjectName("text")
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame("sheet", column(*parts, None, margins=(14, 10, 14, 14))))
    return area


class Stack(QStackedWidget):
    def setCurrentWidget(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            release_focus(self)
        super().setCurrentWidget(page)


class Tabs(QTabWidget):
    def setCurrentWidget(self, page: QWidget) -> None:
        if page is not self.currentWidget():
            release_focus(self)
        super().setCurrentWidget(page)
