"""Arranges the panels of the review page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QSplitter, QTabWidget, QWidget

from workbench.ui.commands import Command, Commands
from workbench.ui.kit.widgets import IconButton, Stack, column, frame, named, row
from workbench.ui.panels.capture import CapturePanel
from workbench.ui.panels.card import Card
from workbench.ui.panels.log import LogPanel
from workbench.ui.panels.queue import QueuePanel
from workbench.ui.panels.timeline import Timeline
from workbench.ui.panels.tree import TreePanel
from workbench.ui.panels.verdict import VerdictPanel
from workbench.ui.ruling import Bench
from workbench.ui.session import Session


class ReviewPage(QWidget):
    def __init__(self, session: Session, bench: Bench) -> None:
        super().__init__()
        self.commands = commands = Commands(self)
        self.queue = QueuePanel(session, bench)
        self.capture = CapturePanel(session, commands)
        self.tree = TreePanel(session, commands)
        self.card = Card(session, bench, commands)
        self.log = LogPanel(session)
        self.verdict = VerdictPanel(session, bench, commands)
        self.timeline = Timeline(session, commands)

        self.tabs = named(QTabWidget(), "Finding, log and lists")
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.addTab(self.card, "Finding")
        self.tabs.addTab(self.log, "Log")
        commands.add(
            Command("log", "View", "Switch between the finding and the log", self._switch_tab, "L"),
            Command(
                "hide-votes",
                "View",
                "Hide votes until I have ruled",
                bench.toggle_votes,
                "V",
                checked=lambda: bench.hide_votes,
            ),
        )
        commands.add(
            Command("read-on", "Go", "Scroll the finding or log down", lambda: self._scroll(1), "PgDown", repeats=True),
            Command("read-back", "Go", "Scroll the finding or log up", lambda: self._scroll(-1), "PgUp", repeats=True),
        )
        self.tabs.setCornerWidget(frame("", row(IconButton.of("hide", commands["hide-votes"]), margins=(0, 4, 8, 4))))
        right = frame("panel", column(self.tabs, self.verdict))
        right.setMinimumWidth(340)

        self.beside = Stack()  # Next to the screenshot: the tree, or the live device in its place.
        self.beside.addWidget(self.tree)
        self.columns = _splitter((self.queue, 236, 0), (self.capture, 320, 3), (self.beside, 294, 2))
        left = column(self.columns, self.timeline)
        left.setStretch(0, 1)
        self.setLayout(column(_splitter((frame("", left), 852, 4), (right, 428, 1))))
        self._selection = session.selection
        self._selection.run_changed.connect(self._make_room)
        session.reread.connect(self._make_room)
        self.beside.currentChanged.connect(self._make_room)
        self._make_room()

    def _make_room(self) -> None:
        """In a run without trees, the screenshot takes their place."""
        trees = any(capture.tree for capture in self._selection.run.captures)
        self.beside.setVisible(trees or self.beside.currentWidget() is not self.tree)

    def _scroll(self, pages: int) -> None:
        tab = self.tabs.currentWidget()
        if area := tab if isinstance(tab, QAbstractScrollArea) else tab.findChild(QAbstractScrollArea):
            bar = area.verticalScrollBar()
            bar.setValue(bar.value() + pages * bar.pageStep() * 4 // 5)

    def _switch_tab(self) -> None:
        self.tabs.setCurrentWidget(self.card if self.log.isVisible() else self.log)


def _splitter(*parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part is a panel, its width in a small window, and its share of any more."""
    splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
    for number, (panel, _, share) in enumerate(parts):
        splitter.addWidget(panel)
        splitter.setStretchFactor(number, share)
    splitter.setSizes([width for _, width, _ in parts])
    return splitter
