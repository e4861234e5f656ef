"""A cited line of the app's source, highlighted among its neighbours."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from workbench.base.errors import WorkbenchError
from workbench.operations.source import Excerpt, excerpt, source_folder
from workbench.ui.digging.tools import back_to_card, show_pane
from workbench.ui.jobs import Job
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import named
from workbench.ui.kit.focus import UP_DOWN, claim_copy, claim_key
from workbench.ui.kit.layout import Panel, column, row
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace

_COLOURS = {"Keyword": "design", "String": "not_a_bug", "Number": "warning", "Comment": "muted", "Function": "accent"}


class _Code(QTextEdit):
    def event(self, event: QEvent) -> bool:
        copies = self.textCursor().hasSelection() and claim_copy(event)
        return copies or claim_key(event, *UP_DOWN) or super().event(event)


class SourcePane(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._job, self._cited = workspace, Job(), ""
        self._excerpt: Excerpt | None = None
        self.about = RichText()
        self.code = named(_Code(readOnly=True), "Source")
        self.code.setObjectName("text")
        self.code.setFont(theme.fixed_font())
        self.setLayout(column(row(self.about, margins=(12, 6, 12, 6)), self.code))
        self.about.followed.connect(workspace.commands["choose-source"].trigger)
        workspace.session.selection.finding_changed.connect(self._make_way)

    def _make_way(self) -> None:
        """The next finding is not to be ruled on behind the last one's source."""
        if self.isVisible():
            back_to_card(self._workspace)

    def open(self, cited: str) -> None:
        self._cited, self._excerpt = cited or self._cited, None
        self._job.cancel()
        self.code.clear()
        if folder := source_folder(self._workspace.session.review.contest):
            self._say("Reading…")
            self._job = self._workspace.session.jobs.compute(
                excerpt, folder, self._cited, done=self._take, failed=self._fail
            )
        else:
            self._say("No folder has been chosen for the app’s source.", "warning")

    def _say(self, words: str, colour: str = "muted") -> None:
        aside = markup.tinted(colour, words) + " " + markup.link("Choose the folder…", "choose")
        self.about.say(markup.paragraph(self._cited, "strong") + markup.paragraph(aside, "small"))

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, WorkbenchError):
            self._workspace.session.failed.emit(error)
        self._say(str(error), "warning")

    def _take(self, found: Excerpt) -> None:
        self._excerpt, last = found, found.first + len(found.lines) - 1
        if not found.cited:
            self._say(f"{found.file} ends at line {found.length:,}.", "warning")
        else:
            self._say(f"Lines {found.first:,}–{last:,} of {found.length:,} in {found.file}.")
        self.code.clear()
        cursor, styles = QTextCursor(self.code.document()), {}
        for kind, colour in {**_COLOURS, "": "text", "Line": "faint"}.items():
            styles[kind] = QTextCharFormat()
            styles[kind].setForeground(theme.colour(colour))
        cursor.beginEditBlock()
        for number, line in enumerate(found.lines, found.first):
            cursor.insertText("\n" * (number > found.first) + f"{number:>{len(str(last))}}  ", styles["Line"])
            whole = "".join(text for _, text in line)
            depth = len(str(last)) + 4 + min(len(whole) - len(whole.lstrip()), 20)
            cursor.setBlockFormat(self._hanging(depth))
            for kind, text in line:
                cursor.insertText(text, styles[kind])
        cursor.endEditBlock()
        self.code.setExtraSelections([self._mark(number - found.first) for number in found.cited])
        block = self.code.document().findBlockByNumber(min(found.cited, default=last) - found.first)
        self.code.setTextCursor(QTextCursor(block))
        top = self.code.document().documentLayout().blockBoundingRect(block).top()
        self.code.verticalScrollBar().setValue(round(top - self.code.height() / 3))

    def _hanging(self, depth: int) -> QTextBlockFormat:
        """A long line wraps, so that all of the cited one shows, and goes on so many characters in."""
        style, indent = QTextBlockFormat(), self.code.fontMetrics().horizontalAdvance(" " * depth)
        style.setLeftMargin(indent)
        style.setTextIndent(-indent)
        return style

    def _mark(self, block: int) -> QTextEdit.ExtraSelection:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(self.code.document().findBlockByNumber(block))
        mark.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        mark.format.setBackground(theme.colour("warning_wash"))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        return mark

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._excerpt:
            self._take(self._excerpt)
        super().changeEvent(event)


def show(workspace: Workspace, cited: str = "") -> None:
    """With no `file:line`, it reads again the one that is in sight."""
    pane = workspace.findChild(SourcePane)
    if cited or (pane and pane.isVisible()):
        pane = pane or SourcePane(workspace)
        show_pane(workspace, pane, "Source")
        pane.open(cited)
