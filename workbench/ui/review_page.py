"""Arranges the panels of the review page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.ui.commands import Command, Commands
from workbench.ui.kit.controls import IconButton, named
from workbench.ui.kit.layout import Stack, Tabs, column, frame, row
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

        self.tabs = named(Tabs(), "Finding, log and lists")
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
        self.tabs.setCornerWidget(frame("", row(IconButton.of("hide", commands["hide-votes"]), margins=(0, 4, 8, 4))))
        right = frame("panel", column(self.tabs, self.verdict))
        right.setMinimumWidth(340)

        self.beside = Stack()  # Next to the screenshot: the tree, or the live device in its place.
        self.beside.addWidget(self.tree)
        self._stage = _splitter((self.capture, 320, 3), (self.beside, 294, 2))
        self._judged, self._wide = "", False  # A run, and whether its screens are wider than they are tall.
        left = column(_splitter((self.queue, 236, 0), (self._stage, 615, 1)), self.timeline)
        left.setStretch(0, 1)
        self.setLayout(column(_splitter((frame("", left), 852, 4), (right, 428, 1))))
        self._selection = session.selection
        self._selection.capture_changed.connect(self._judge_shape)
        self._selection.run_changed.connect(self._make_room)
        session.reread.connect(self._make_room)
        self.beside.currentChanged.connect(self._make_room)
        self._make_room()

    def _judge_shape(self) -> None:
        """By the first screen that is shown of a run, so that nothing jumps about while stepping through it."""
        if self._judged != self._selection.run.id and not (size := self.capture.view.units).isEmpty():
            self._judged = self._selection.run.id
            if self._wide != (size.width() > size.height()):
                self._wide = not self._wide
                self._make_room()

    def _make_room(self) -> None:
        """In a run without trees, the screenshot takes their place. A wide one has its tree under it."""
        live = self.beside.currentWidget() is not self.tree
        self.beside.setVisible(live or any(capture.tree for capture in self._selection.run.captures))
        under = self._wide and not live
        if under != (self._stage.orientation() == Qt.Orientation.Vertical):
            self._stage.setOrientation(Qt.Orientation.Vertical if under else Qt.Orientation.Horizontal)
            self.beside.setMinimumHeight(120 * under)  # Or the live device's, hidden behind the tree, would count.
            self.tree.lie_flat(under)
            self._stage.setSizes([2800, 1100] if under else [3200, 2940])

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
