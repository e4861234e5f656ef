"""Text: painted, as one line, as rich text and in tooltips."""

from urllib.parse import unquote

from markupsafe import escape
from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from workbench.ui.kit import markup, theme
from workbench.ui.kit.focus import ENTER, TABBED, bring_into_view, claim_copy, claim_key

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(markup.tip(text))


def draw_text(painter: QPainter, box: QRect, text: str, colour: str, size: int = 13, *, strong: bool = False) -> int:
    """One line, cut to fit. Returns the width that it took."""
    painter.setFont(theme.font(size, strong=strong))
    painter.setPen(theme.colour(colour))
    line = painter.fontMetrics().elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, box.width())
    return painter.drawText(box, LEFT, line).width()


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
        return (self.hasSelectedText() and (claim_key(event, *ENTER) or claim_copy(event))) or super().event(event)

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


class LongText(RichText):
    """Unchanging text in a scrolling area. Qt would lay it out dozens of times, to learn its size over and over."""

    def __init__(self, content: str) -> None:
        super().__init__(content)
        self._heights: dict[int, int] = {}
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(200, 1)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
