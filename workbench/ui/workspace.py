"""Everything that the window shows of one contest. Opening another makes a new workspace."""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QTabBar, QWidget

from workbench.operations.desk import Desk
from workbench.ui import features
from workbench.ui.commands import Commands
from workbench.ui.kit import markup
from workbench.ui.kit.controls import named
from workbench.ui.kit.layout import Stack, frame, row
from workbench.ui.kit.text import RichText
from workbench.ui.place import PlaceKeeper
from workbench.ui.review_page import ReviewPage
from workbench.ui.ruling import Bench
from workbench.ui.session import Session


class Workspace(Stack):
    ready = Signal()  # Every feature has added its commands.

    def __init__(self, desk: Desk, path: Path) -> None:
        super().__init__()
        self.session = Session(self, desk, path)
        self.bench = Bench(self.session)
        self.page = page = ReviewPage(self.session, self.bench)
        self.commands = Commands(self)  # Live on every page. The review page has its own.
        # Work that leaving would lose. Each is handed the way out, asks the trustee, and takes itself off this list.
        self.holds: list[Callable[[Callable[[], object]], None]] = []
        self.tabs = named(QTabBar(usesScrollButtons=False), "Pages")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.standing = RichText(wrap=False)
        self.tools = row(spacing=12)  # For features that belong in the header.
        self.tools.setAlignment(Qt.AlignmentFlag.AlignRight)
        header = row(self.tabs, self.tools, self.standing, spacing=12)
        header.setStretch(1, 1)
        self.header = frame("", header)
        self._makers: dict[int, Callable[[], QWidget]] = {}
        self._pages: dict[int, QWidget] = {}
        self.add_page("Review", lambda: page)
        self.tabs.currentChanged.connect(self._turn)
        self._turn(0)
        PlaceKeeper(self.session, self.bench)
        self.bench.changed.emit()
        self._saved = self._waiting = ""
        self.session.waiting.connect(self._note_waiting)
        self.session.saved.connect(self._note_saving)
        self.session.changed.connect(self._show_standing)
        self._show_standing()
        page.capture.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self, self._finish)
        return False

    def _note_waiting(self, text: str) -> None:
        self._waiting = text and "waiting…"
        self._show_standing()

    def _note_saving(self, saved: bool) -> None:
        self._saved = "saved" if saved else markup.tinted("real", "⚠ not saved")
        self._show_standing()

    def _show_standing(self) -> None:
        review = self.session.review
        left, so_far = review.sections.to_settle, "" if review.contest.complete else " so far"
        standing = markup.strong(f"{left:,} to settle{so_far}" if left or so_far else "Nothing to settle")
        state = self._waiting or self._saved
        self.standing.say(markup.dotted([standing, state and markup.tinted("muted", state)]))

    def add_page(self, title: str, make: Callable[[], QWidget]) -> int:
        """`make` is called when the page is first shown."""
        self._makers[self.tabs.count()] = make
        self.tabs.setVisible(len(self._makers) > 1)
        return self.tabs.addTab(title)

    def _turn(self, number: int) -> None:
        if number not in self._pages:
            self._pages[number] = self._makers[number]()
            self.addWidget(self._pages[number])
        self.setCurrentWidget(self._pages[number])

    def _finish(self) -> None:
        """All that the first paint does not need."""
        with self.session.jobs.paused():
            for module in pkgutil.iter_modules(features.__path__):
                # The other panels paint meanwhile. Keys wait, since their commands may be yet to come.
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
                importlib.import_module(f"{features.__name__}.{module.name}").install(self)
        self.ready.emit()
        self.session.jobs.wait(self._warm_up, lambda _: self.page.timeline.add_axis())

    def _warm_up(self) -> None:
        """On a thread, so that neither the first label nor the axis waits for its libraries."""
        self.session.desk.database.prepare()
        importlib.import_module("pyqtgraph")
