"""The whole log, as it was written. It follows the timeline, and a cited capture or `file:line` is a link."""

import bisect
import re

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent, QShowEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.audit.citations import Citation, citations
from workbench.evidence.models import Log, Mention
from workbench.ui.kit import theme
from workbench.ui.kit.focus import ARROWS, ENTER, UP_DOWN, claim_copy, claim_key
from workbench.ui.session import Session

AT_A_TIME = 200_000  # Characters.
Link = Mention | Citation


class LogPanel(QPlainTextEdit):
    """Several logs are shown one after another. Only what is in sight is ever decorated."""

    followed = Signal(object)  # ("source", "file:line")
    _claimed: tuple[Qt.Key, ...] = ()

    def __init__(self, session: Session) -> None:
        super().__init__(readOnly=True, placeholderText="This run has no log.")
        self.setAccessibleName("Log")
        self.setObjectName("text")
        self._session, self._selection = session, session.selection
        self._logs: tuple[Log, ...] = ()
        self._starts: dict[str, int] = {}  # Where each log begins in the text.
        self._mentions: list[Mention] = []
        self._wide: list[int] = []  # Offsets of characters that Qt counts as two.
        self._loading: tuple[Log, ...] = ()
        self._text, self._poured = "", 0
        self.setUndoRedoEnabled(False)
        self._cited: list[Citation] = []  # Those in sight.
        self._followed: object = None
        self.setFont(theme.fixed_font())
        self.setMouseTracking(True)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.document().setDocumentMargin(12)
        self.verticalScrollBar().valueChanged.connect(self._decorate)
        self._selection.settled.connect(self._follow)

    def stretch(self) -> tuple[Log, int, int] | None:
        """The text that the trustee has selected, if it is in sight, lies in one log and is more than a link."""
        if not self.isVisible() or self._at_link:
            return None
        start, end = self._selected
        for log in self._logs if self._logs is self._selection.run.logs else ():
            if 0 <= start - self._starts[log.path] < end - self._starts[log.path] <= len(log.text):
                return log, start - self._starts[log.path], end - self._starts[log.path]
        return None

    @property
    def _selected(self) -> tuple[int, int]:
        return self._offset(self.textCursor().selectionStart()), self._offset(self.textCursor().selectionEnd())

    @property
    def _at_link(self) -> bool:
        """Whether what is selected is a link, as when Tab has stopped there."""
        return any((link.start, link.end) == self._selected for link in self._links(*self._selected))

    def _load(self) -> None:
        logs, self._starts, self._mentions, text = self._selection.run.logs, {}, [], ""
        for log in logs:
            text += f"━━ {log.path} ━━\n\n" if len(logs) > 1 else ""
            self._starts[log.path] = base = len(text)
            self._mentions += (Mention(base + each.start, base + each.end, each.capture) for each in log.mentions)
            text += f"{log.text}\n"
        self._wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._text, self._loading, self._poured = text, logs, 0
        self._logs = ()  # Until all the text is in: to decorate one that is half set can crash Qt.
        self.setExtraSelections([])
        self.clear()

    def _pour(self) -> None:
        """A long log goes in a part at a time, so that the window keeps answering."""
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(self._text[self._poured : self._poured + AT_A_TIME])
        self._poured += AT_A_TIME
        self.moveCursor(QTextCursor.MoveOperation.Start)
        whole = self._poured >= len(self._text)
        if len(self._text) > AT_A_TIME:
            self._session.said.emit("" if whole else f"Opening the log: {self._poured / len(self._text):.0%}")
        if whole:
            self._logs = self._loading
        else:
            self._selection.settle_soon()

    def reveal(self, path: str, line: int) -> None:
        """Select a line of one of the run's logs."""
        self._follow()
        while self._logs is not self._loading:
            self._pour()
        if path in self._starts:
            first = self.document().findBlock(self._position(self._starts[path])).blockNumber()
            cursor = QTextCursor(self.document().findBlockByNumber(first + line - 1))
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
            self.centerCursor()

    def _position(self, offset: int) -> int:
        return offset + bisect.bisect_left(self._wide, offset)

    def _offset(self, position: int) -> int:
        return position - bisect.bisect_left(range(len(self._wide)), position, key=lambda n: self._wide[n] + n)

    def _finding_span(self) -> tuple[int, int] | None:
        item = self._selection.item
        base = self._starts.get(item.finding.log) if item and item.finding.run == self._selection.run.id else None
        return None if base is None or not item else (base + item.finding.start, base + item.finding.end)

    def _follow(self) -> None:
        """A new finding brings its entry into sight; a step, the first place that names the capture."""
        selection = self._selection
        if not self.isVisible():
            return
        if selection.run.logs is not self._loading:
            self._load()
        if self._logs is not self._loading:
            self._pour()
        if self._logs is not self._loading:
            return
        capture, span = selection.capture.id if selection.capture else "", self._finding_span()
        before, self._followed = self._followed, (selection.run.id, selection.key, capture)
        if before != self._followed:
            naming = [each.start for each in self._mentions if each.capture == capture]
            cited = span and (not naming or any(span[0] <= start < span[1] for start in naming))
            stepped = isinstance(before, tuple) and before[:2] == self._followed[:2]
            offset = span[0] if span and cited and not stepped else naming[0] if naming else None
            if offset is not None:
                block = self.document().findBlock(self._position(offset))
                self.setTextCursor(QTextCursor(block))
                self.centerCursor()  # Lays out the lines around it. Until then, each is counted as if it did not wrap.
                self.verticalScrollBar().setValue(max(block.firstLineNumber() - 2, 0))
        self._decorate()

    def _offset_at(self, point: QPoint) -> int:
        return self._offset(self.cursorForPosition(point).position())

    def _decorate(self) -> None:
        if self._logs is not self._selection.run.logs:  # The selection has moved on, and `_follow` has yet to.
            return
        first, last = self._offset_at(QPoint()), self._offset_at(self.viewport().rect().bottomRight())
        marks = []
        if span := self._finding_span():
            marks.append(self._mark(*span))
            marks[0].format.setBackground(theme.colour("hover"))
            marks[0].format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        current = self._selection.capture.id if self._selection.capture else ""
        for mention in self._between(first, last + 200):
            mark, run = self._mark(mention.start, mention.end), self._selection.run
            index = self._session.review.position(run.id, mention.capture)
            damaged = index is not None and run.captures[index].damaged
            mark.format.setForeground(theme.colour("real" if damaged else "accent"))
            mark.format.setFontStrikeOut(damaged)
            mark.format.setFontUnderline(not damaged)
            if mention.capture == current:
                mark.format.setBackground(theme.colour("accent", 45))
            marks.append(mark)
        start = max(self._text.rfind("\n", 0, first) + 1, first - 2000)
        found = citations(self._text[start : last + 200])
        self._cited = [each._replace(start=start + each.start, end=start + each.end) for each in found]
        for cited in self._cited:
            marks.append(self._mark(cited.start, cited.end))
            marks[-1].format.setForeground(theme.colour("accent"))
            marks[-1].format.setFontUnderline(True)
        self.setExtraSelections(marks)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._position(start))
        cursor.setPosition(self._position(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _mark(self, start: int, end: int) -> QTextEdit.ExtraSelection:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._cursor(start, end)
        return mark

    def _between(self, first: int, last: int) -> list[Mention]:
        low = bisect.bisect_right(self._mentions, first, key=lambda mention: mention.end)
        return self._mentions[low : bisect.bisect_right(self._mentions, last, key=lambda mention: mention.start)]

    def _links(self, first: int, last: int) -> list[Link]:
        if self._logs is not self._selection.run.logs:
            return []
        return [
            *(each for each in self._cited if first <= each.end and each.start <= last),
            *self._between(first, last),
        ]

    def _link_at(self, offset: int) -> Link | None:
        return next(iter(self._links(offset, offset)), None)

    def _open(self, link: Link) -> None:
        if isinstance(link, Citation):
            self.followed.emit(("source", str(link)))
        else:
            selection = self._selection
            self._followed = selection.run.id, selection.key, link.capture  # The log stays where it is.
            selection.go(selection.run.id, link.capture)

    def focusNextPrevChild(self, onward: bool) -> bool:
        """Tab stops only at the links in sight, so that it can leave a long log."""
        foot = self.viewport().rect().bottomRight() - QPoint(0, self.fontMetrics().lineSpacing())
        links = self._links(self._offset_at(QPoint()), self._offset_at(foot)) if self.isVisible() else []
        start, end = self._selected
        ahead = [each for each in links if (each.start >= end if onward else each.end <= start)]
        if not ahead:
            if links and self._at_link:  # The next visit starts from the top.
                self.setTextCursor(self.cursorForPosition(QPoint()))
            return super().focusNextPrevChild(onward)
        link = min(ahead, key=lambda each: abs(each.start - start))
        self.setTextCursor(self._cursor(link.start, link.end))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and (link := self._link_at(self._selected[0])):
            self._open(link)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        over = self._link_at(self._offset_at(event.position().toPoint()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        link = self._link_at(self._offset_at(event.position().toPoint()))
        if link and not self.textCursor().hasSelection():
            self._open(link)

    def event(self, event: QEvent) -> bool:
        """Once Tab has come here the arrows move, and Enter follows a link. After a click, Left and Right step."""
        if isinstance(event, QFocusEvent) and event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._claimed = UP_DOWN if event.reason() == Qt.FocusReason.MouseFocusReason else ARROWS
        if event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        copies = self.textCursor().hasSelection() and claim_copy(event)
        follows = ENTER if self._claimed == ARROWS and self._link_at(self._selected[0]) else ()
        return copies or claim_key(event, *self._claimed, *follows) or super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._decorate()
