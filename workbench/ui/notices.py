"""How the window speaks up: a banner for failures, and a status bar for everything else."""

import logging
import traceback
from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QStatusBar

from workbench.base.errors import WorkbenchError, explain
from workbench.base.wording import counted
from workbench.ui.kit import markup
from workbench.ui.kit.controls import IconButton
from workbench.ui.kit.layout import Panel, row
from workbench.ui.kit.text import Caption, RichText, set_tip
from workbench.ui.session import Session


class Banner(Panel):
    """An expected failure says its cause. Any other is logged, with details to copy. It stays until dismissed."""

    def __init__(self) -> None:
        super().__init__("banner")
        self.message, self._details = RichText(), ""
        close = IconButton("close", "Dismiss  (Esc)")
        close.clicked.connect(self.hide)
        self._remedy: Callable[[], object] = self.hide
        self.message.followed.connect(lambda: self._remedy())
        self.setLayout(row(self.message, close, margins=(14, 5, 8, 5)))
        self.hide()

    def offer(self, text: str, title: str, remedy: Callable[[], object]) -> None:
        self._remedy = remedy
        self.message.say(markup.strong("⚠ ") + markup.literal(f"{text} ") + markup.link(title, "remedy"))
        self.show()

    def report(self, error: BaseException) -> None:
        if isinstance(error, WorkbenchError | OSError):
            self.message.say(markup.strong("⚠ ") + markup.literal(explain(error)))
        else:
            before, self._details = self._details, "".join(traceback.format_exception(error))
            if before != self._details:
                logging.getLogger("workbench").error("Unexpected failure", exc_info=error)
            told = f"⚠ The workbench met a fault of its own: {error!r}. Saved labels are safe. "
            self._remedy = lambda: QGuiApplication.clipboard().setText(self._details)
            self.message.say(markup.literal(told) + markup.link("Copy the details", "copy"))
        self.show()


class StatusBar(QStatusBar):
    problems_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.notice, self.facts = Caption("text"), RichText(wrap=False)
        self._busy = ""
        self._session: Session | None = None
        self._fading = QTimer(self, singleShot=True, interval=8000)
        self._fading.timeout.connect(lambda: self.notice.say(""))
        self.setContentsMargins(10, 0, 8, 0)
        self.addWidget(self.notice, 1)
        self.addPermanentWidget(self.facts)
        self.facts.followed.connect(self._follow)

    def _follow(self, target: tuple[str, ...]) -> None:
        if self._session and target == ("cancel",):
            self._session.cancel_tasks()
        else:
            self.problems_wanted.emit()

    def say(self, text: str) -> None:
        self.notice.say(text)
        self._fading.start()

    def watch(self, session: Session | None) -> None:
        self._session = session
        self.facts.say("")
        self.notice.say("")
        if session:
            session.said.connect(self.say)
            session.waiting.connect(self.notice.say)
            session.waiting.connect(self._fading.stop)
            session.busy.connect(self._set_busy)
            session.changed.connect(self._show_facts)
            session.tasks_changed.connect(self._show_facts)
        self._set_busy("")

    def _set_busy(self, text: str) -> None:
        self._busy = text
        self._show_facts()

    def _show_facts(self) -> None:
        if self._session:
            desk, problems = self._session.desk, len(self._session.review.problems)
            where = str(desk.database)
            kept = "with the contest" if desk.travels else f"in {where if len(where) < 60 else '…' + where[-56:]}"
            warning = markup.link(f"⚠ {counted(problems, 'problem')}", "problems") if problems else ""
            tasks = [*self._session.tasks.values()]
            leaving = markup.strong("The contest closes when this ends") if self._session.leave else ""
            doing = [*tasks, leaving, markup.link("Cancel", "cancel")] if tasks else [self._busy]
            facts = markup.dotted([*doing, warning, f"Reviewing as {desk.reviewer}", f"Labels are kept {kept}"])
            self.facts.say(markup.tinted("muted small", facts))
            set_tip(self.facts, where)
