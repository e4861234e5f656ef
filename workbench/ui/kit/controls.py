"""Buttons and fields."""

import functools
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QImage, QKeyEvent, QKeySequence, QPixmap, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QRadioButton, QToolButton, QWidget

from workbench.base import paths
from workbench.ui.kit import theme
from workbench.ui.kit.focus import ENTER, UP_DOWN, claim_key
from workbench.ui.kit.layout import Part, row

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Give a control the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt would hand Enter to the dialog's default button, and not to the one that has the focus."""
        if event.key() in ENTER and not self.isCheckable():
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, pressed: Callable[[], object], style: str = "") -> QPushButton:
    result = _Button(text.replace("&", "&&"), autoDefault=False)
    result.setObjectName(style)
    result.clicked.connect(lambda: pressed())
    return result


def icon(name: str, colour: str = "muted") -> QIcon:
    return QIcon(QPixmap.fromImage(_drawn(name, theme.colour(colour).name())))


@functools.cache
def _drawn(name: str, colour: str) -> QImage:
    drawing = paths.resource(f"icons/{name}.svg").read_text("utf-8").replace("currentColor", colour)
    return QImage.fromData(drawing.replace("<svg", '<svg width="64" height="64"').encode())


class Tool(QToolButton):
    """A quiet button that a click does not give the focus to."""

    def __init__(self, title: str, *, checkable: bool = False) -> None:
        super().__init__()
        self.setText(title)
        self.setAccessibleName(title)
        self.setCheckable(checkable)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt's takes only Space."""
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.menu():
            self.showMenu()
        else:
            self.click()


class IconButton(Tool):
    def __init__(self, name: str, title: str) -> None:
        super().__init__(title)
        self.setToolTip(title)
        self.show_icon(name)

    @classmethod
    def of(cls, name: str, action: QAction) -> "IconButton":
        """A button for a command, with its key in the tooltip."""
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        result = cls(name, f"{action.text()}  ({keys})" if keys else action.text())
        result.setCheckable(action.isCheckable())
        result.setChecked(action.isChecked())
        result.clicked.connect(action.trigger)
        action.toggled.connect(result.setChecked)
        return result

    def show_icon(self, name: str) -> None:
        self._name = name
        self.setIcon(icon(name))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.show_icon(self._name)
        super().changeEvent(event)


class Choice(QWidget, Generic[T]):
    """A row of radio buttons, one for each value."""

    def __init__(self, words: Mapping[T, str], first: T, *lead: Part) -> None:
        super().__init__()
        self.buttons = {value: QRadioButton(text) for value, text in words.items()}
        self.setLayout(row(*lead, *self.buttons.values(), None, spacing=14))
        self.buttons[first].setChecked(True)

    @property
    def chosen(self) -> T:
        return next(value for value, each in self.buttons.items() if each.isChecked())


class Field(QLineEdit):
    """A text field that hands the keyboard back on Enter or Escape, so that single keys work again."""

    down = Signal()  # The arrow key, for a field that stands over a list.

    def __init__(self, hint: str, *, clearable: bool = False) -> None:
        super().__init__(placeholderText=hint, clearButtonEnabled=clearable)
        self.setAccessibleName(hint)
        for clear in self.findChildren(QToolButton):
            clear.setAccessibleName("Clear")
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._decline)

    def _decline(self, before: QWidget | None, now: QWidget | None) -> None:
        """Qt hands the keyboard on from whatever is hidden. Here, 1, 2 and 3 would then only be typed."""
        if now is self and before and before.window() is self.window() and not before.isVisible():
            self.window().setFocus()

    def event(self, event: QEvent) -> bool:
        return claim_key(event, *UP_DOWN) or super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        for each in self.findChildren(QToolButton):  # Qt makes a nameless button of an icon in the field.
            each.setAccessibleName(each.accessibleName() or self.accessibleName())
        super().showEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Escape, *ENTER):
            event.setAccepted(not self.window().isModal())  # A dialog closes on it, but a banner must stay.
            self.window().setFocus()
        elif event.key() == Qt.Key.Key_Down:
            self.down.emit()
