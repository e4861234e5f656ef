"""Where the trustee rules: the hypothesis, the three verdicts under it, and the optional details."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel, QMenu, QPushButton

from workbench.evidence.models import Verdict
from workbench.review.items import Item
from workbench.review.statements import Reason, Severity
from workbench.review.words import shown
from workbench.ui.commands import Command, Commands
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import Field, Tool, button, named
from workbench.ui.kit.layout import Panel, column, row
from workbench.ui.kit.text import RichText, set_tip
from workbench.ui.ruling import Bench
from workbench.ui.session import Session

FOLDED, UNFOLDED = 170, 1200  # Characters of the question. More would push the verdicts out of a small window.
UNSAVED = "These details are not in your label yet. Press N, then Enter."


class VerdictPanel(Panel):
    def __init__(self, session: Session, bench: Bench, commands: Commands) -> None:
        super().__init__("footer")
        self._selection, self._bench = session.selection, bench
        self.question = RichText()
        self._unfolded: str | None = None  # The finding whose long question is shown whole.
        self.buttons = {verdict: self._button(verdict, key) for key, verdict in enumerate(get_args(Verdict), 1)}
        self.note = Field("Note (N)")
        self.severity = self._chooser("severity", get_args(Severity), "For a real bug (B)")
        self.reason = self._chooser("reason", get_args(Reason), "For one that is not a bug (Y)")
        self.spot = Tool("Mark", checkable=True)
        details = row(self.note, self.severity, self.reason, self.spot, spacing=2)
        self.setLayout(column(self.question, row(*self.buttons.values()), details, margins=(14, 6, 14, 8), spacing=6))

        has_finding = lambda: self._selection.item  # noqa: E731
        commands.add(
            Command("note", "Finding", "Write a note", self._write_note, "N", has_finding),
            Command("severity", "Finding", "Choose the severity", self.severity.showMenu, "B", has_finding),
            Command("reason", "Finding", "Choose why it is not a bug", self.reason.showMenu, "Y", has_finding),
        )
        self.question.followed.connect(self._fold)
        self.note.textEdited.connect(lambda text: bench.draft(note=text))
        self.note.editingFinished.connect(bench.amend)
        self.note.returnPressed.connect(lambda: self.note.home(False))
        self.spot.clicked.connect(bench.mark)
        bench.changed.connect(self._show)

    def _button(self, verdict: Verdict, key: int) -> QPushButton:
        text = f"     {theme.VERDICTS[verdict][0]} {shown(verdict)}"
        result = named(button(text, partial(self._bench.rule, verdict), verdict), shown(verdict))
        result.setCheckable(True)
        result.installEventFilter(self)
        result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        cap = QLabel(str(key), alignment=Qt.AlignmentFlag.AlignCenter)
        cap.setObjectName("keycap")
        cap.setFixedSize(17, 17)
        result.setLayout(row(cap, None, margins=(7, 0, 0, 0)))
        return result

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The second click of a double click would rule on the next finding, unseen."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def _chooser(self, name: str, choices: Sequence[str], about: str) -> Tool:
        chooser = Tool(shown(name))
        chooser.setToolTip(about)
        menu = QMenu(chooser)
        for choice in (*choices, None):
            menu.addAction(shown(choice or "not-said"), partial(self._choose, name, choice))
        chooser.setMenu(menu)
        return chooser

    def _write_note(self) -> None:
        self.note.setFocus()
        self.note.end(False)

    def _choose(self, name: str, choice: str | None) -> None:
        self._bench.draft(**{name: choice})
        self._bench.amend()

    def _fold(self) -> None:
        self._unfolded = None if self._unfolded == self._selection.key else self._selection.key
        self._show()

    def _claim(self, item: Item) -> str:
        finding = item.finding
        # What a report expected to see is the opposite of its claim.
        claim = finding.title if finding.hypothesis.startswith("Expected: ") else finding.hypothesis or finding.title
        claim = " ".join(claim.split())
        if len(claim) <= FOLDED:
            return claim
        unfolded = self._unfolded == item.key
        cut = markup.shortened(claim, UNFOLDED if unfolded else FOLDED)
        return f"{cut} " + markup.link("less" if unfolded else "more", "fold")

    def _show(self) -> None:
        item, details = self._selection.item, self._bench.details
        self.setVisible(item is not None)
        if item is None:
            return
        question = markup.tinted("muted", "Is this a bug in the app? ") + self._claim(item)
        unsaved = markup.paragraph(markup.tinted("warning", UNSAVED), "small") if self._bench.unsaved else ""
        self.question.say(markup.paragraph(question, "small") + unsaved)
        own = self._bench.own_label
        for verdict, each in self.buttons.items():
            each.setChecked(own is not None and own.verdict == verdict)
        if self.note.text() != details.note:
            self.note.setText(details.note)
            self.note.home(False)
        self.severity.setText(f"{shown(details.severity or 'severity')} ▾")
        self.reason.setText(f"{shown(details.reason or 'reason')} ▾")
        # Whichever cannot apply makes room for the note.
        self.severity.setVisible(own.verdict == "real" if own else bool(details.severity or not details.reason))
        self.reason.setVisible(own.verdict == "not-a-bug" if own else bool(details.reason or not details.severity))
        self.spot.setChecked(details.spot is not None)
        meant = details.spot and f"Means {details.spot.element or 'a region'} in {details.spot.capture}"
        set_tip(self.spot, meant or "Mark what the label means: the picked element (M), or a region (Shift+M)")
