"""Small building blocks."""

from collections.abc import Callable
from typing import TypeVar, cast
from urllib.parse import unquote

from markupsafe import escape
from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QFocusEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPixmap,
    QShowEvent,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QToolButton,
    QWidget,
)

from workbench.base import paths
from workbench.ui.kit import markup, theme
from workbench.ui.kit.focus import ENTER, TABBED, UP_DOWN, bring_into_view, claim_key, release_focus

Part = QWidget | QLayout | None  # None is a stretch.
Margins = tuple[int, int, int, int]
W = TypeVar("W", bound=QWidget)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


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


def named(widget: W, name: str) -> W:
    """Give a control the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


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


def set_tip(widget: QWidget, text: str) -> None:
    """Tooltips render anything that looks like HTML, so they are given escaped HTML."""
    widget.setToolTip(f"<qt>{markup.literal(text)}</qt>" if text else "")


def draw_text(painter: QPainter, box: QRect, text: str, colour: str, size: int = 13, *, strong: bool = False) -> int:
    """One line, cut to fit. Returns the width that it took."""
    painter.setFont(theme.font(size, strong=strong))
    painter.setPen(theme.colour(colour))
    line = painter.fontMetrics().elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, box.width())
    return painter.drawText(box, LEFT, line).width()


def icon(name: str, colour: str = "muted") -> QIcon:
    drawing = paths.resource(f"icons/{name}.svg").read_text("utf-8")
    drawing = drawing.replace("currentColor", theme.colour(colour).name()).replace(
        "<svg", '<svg width="64" height="64"'
    )
    pixmap = QPixmap()
    pixmap.loadFromData(drawing.encode())
    return QIcon(pixmap)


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


class Caption(QLabel):
    """One line of plain text that is cut to fit and never widens its panel."""

    def __init__(self, colour: str = "muted", size: int = 12, *, strong: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._colour, self._size, self._strong = colour, size, strong
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def say(self, text: str, colour: str | None = None) -> None:
        self._colour = colour or self._colour
        self.setText(text)
        set_tip(self, text)

    def sizeHint(self) -> QSize:
        return QSize(20, self._size + 8)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_text(painter, self.rect(), self.text(), self._colour, self._size, strong=self._strong)


class RichText(QLabel):
    """Text built with `markup`. A plain string is shown as it is. Tab stops at each link, and Enter follows it."""

    followed = Signal(object)  # The target of a `markup.link`, as a tuple.

    def __init__(self, content: str = "", *, wrap: bool = True) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=wrap)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        if wrap:  # One long word must not widen the panel.
            self.setMinimumWidth(1)
        self.linkActivated.connect(self._follow)
        self._content = escape(content)
        self._draw()

    def _follow(self, address: str) -> None:
        if self.hasFocus():  # Or the next Enter would follow it again.
            self.window().setFocus()
        self.followed.emit(tuple(map(unquote, address.split("/"))))

    def say(self, content: str) -> None:
        if (escaped := escape(content)) != self._content:
            self._content = escaped
            self._draw()

    def _draw(self) -> None:
        style = markup.stylesheet(theme.current())
        self.setText(f"<style>{style}</style><body>{self._content}</body>" if self._content else "")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if "<a href" in self._content else Qt.FocusPolicy.ClickFocus)

    def event(self, event: QEvent) -> bool:
        return (self.hasSelectedText() and claim_key(event, *ENTER)) or super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would first stop at the text as a whole, with nothing to show for it."""
        super().focusInEvent(event)
        if event.reason() in TABBED:
            self.setSelection(0, 0)
            super().focusNextPrevChild(event.reason() == Qt.FocusReason.TabFocusReason)
            QTimer.singleShot(0, self, self._show_link)  # After the scroll area has had its own try.

    def focusNextPrevChild(self, onward: bool) -> bool:
        moved = super().focusNextPrevChild(onward)
        self._show_link()
        return moved

    def _show_link(self) -> None:
        """Light up the link that Tab has reached, and scroll to it."""
        if not (self.hasFocus() and self.hasSelectedText()):
            return
        self.setSelection(self.selectionStart(), len(self.selectedText()))  # In place of a faint dotted outline.
        # A label does not tell where its words are, so they are laid out again.
        document = QTextDocument(defaultFont=self.font(), documentMargin=0, textWidth=self.contentsRect().width())
        document.setHtml(self.text())
        box = document.documentLayout().blockBoundingRect(document.findBlock(self.selectionStart()))
        bring_into_view(self, box.toRect().translated(self.contentsRect().topLeft()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._draw()
        super().changeEvent(event)
