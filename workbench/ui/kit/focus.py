"""Which widget has the keyboard, which keys it keeps, and keeping it in sight."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QScrollArea, QWidget

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
UP_DOWN = (Qt.Key.Key_Up, Qt.Key.Key_Down)
TABBED = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
ARROWS = (*UP_DOWN, Qt.Key.Key_Left, Qt.Key.Key_Right)


def claim_key(event: QEvent, *keys: Qt.Key) -> bool:
    """Whether the event asks if one of these keys may run a command. If so, it is kept for the focused widget."""
    claimed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in keys
    if claimed:
        event.accept()
    return claimed


def claim_copy(event: QEvent) -> bool:
    """For read-only text with a selection. Qt keeps Ctrl+C from the commands only for text that can be edited."""
    copies = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
    return copies and claim_key(event, Qt.Key.Key_C)


def bring_into_view(widget: QWidget, part: QRect) -> None:
    """Scroll whatever holds the widget until this part of it shows, or as much of its top as fits."""
    area = widget.parentWidget()
    while area and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if isinstance(area, QScrollArea) and (sheet := area.widget()):
        for y in (part.bottom(), part.top()):
            area.ensureVisible(0, widget.mapTo(sheet, QPoint(0, y)).y(), 0, 8)


def release_focus(widget: QWidget) -> None:
    """Before a change of page, since Qt would hand the keyboard to the first field of the new one."""
    if (focus := widget.window().focusWidget()) and widget.isAncestorOf(focus):
        widget.window().setFocus()
