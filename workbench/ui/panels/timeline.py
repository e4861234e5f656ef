"""The filmstrip over the axis, with the controls that move along them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from workbench.ui.commands import Command, Commands
from workbench.ui.kit.controls import IconButton
from workbench.ui.kit.layout import Panel, column, frame, row
from workbench.ui.kit.text import Caption
from workbench.ui.panels.filmstrip import Filmstrip
from workbench.ui.panels.lanes import Lane, action_marks, finding_marks
from workbench.ui.session import Session

if TYPE_CHECKING:
    from workbench.ui.panels.axis import Axis

PLAY_MS = 700
ORDERS = {
    "sequence": "In recorded order",
    "actions": "In action-log order",
    "names": "In file-name order",
    "log": "In order of log mention",
    "modified": "In order of file times",
}


class Timeline(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__("footer")
        self._session, self._selection = session, session.selection
        self.lanes = [
            Lane("Actions", action_marks, size=5),
            Lane("Findings", lambda run: finding_marks(session.review, run), "d", 10),
        ]
        self.axis: Axis | None = None
        self._player = QTimer(self, interval=PLAY_MS)
        self._player.timeout.connect(self._advance)
        step, go = self._selection.step, self._selection.go_to_index
        commands.add(
            Command("next", "Go", "Next capture", lambda: step(1), "Right", repeats=True),
            Command("previous", "Go", "Previous capture", lambda: step(-1), "Left", repeats=True),
            Command("first", "Go", "First capture", lambda: go(0), "Shift+Left"),
            Command("last", "Go", "Last capture", lambda: go(len(self._selection.run.captures)), "Shift+Right"),
            Command("cited", "Go", "Next capture that the finding cites", self._go_to_cited, "I", self._cited),
            Command("play", "Go", "Play or pause the run", lambda: self._play(not self._player.isActive()), "P"),
        )
        self._button = IconButton.of("play", commands["play"])
        self.place, self.order = Caption("text", 12, strong=True), Caption(size=11)
        back, on = IconButton.of("previous", commands["previous"]), IconButton.of("next", commands["next"])
        controls = QWidget()
        controls.setLayout(column(self.place, self.order, row(back, self._button, on, None, spacing=0), None))
        controls.setFixedWidth(140)
        self.filmstrip = Filmstrip(session)
        self._below = column()
        holder = frame("", self._below)
        holder.setFixedHeight(62)
        self.setLayout(row(controls, column(self.filmstrip, holder), margins=(12, 6, 10, 3)))
        self._selection.settled.connect(self._show)
        self._selection.finding_changed.connect(lambda: self._play(False))

    def add_axis(self) -> None:
        """Call it once pyqtgraph is imported, which launch does not wait for."""
        from workbench.ui.panels.axis import Axis

        self.axis = Axis(self._session, self.lanes)
        self._below.addWidget(self.axis)
        self._show()

    def _cited(self) -> list[str]:
        item = self._selection.item
        return [each.id for each in self._session.review.captures(item.finding)] if item else []

    def _go_to_cited(self) -> None:
        cited, capture = self._cited(), self._selection.capture
        after = cited.index(capture.id) + 1 if capture and capture.id in cited else 0
        self._selection.go(self._selection.run.id, cited[after % len(cited)])

    def _show(self) -> None:
        run = self._selection.run
        self.place.say(f"{self._selection.index + 1:,} of {len(run.captures):,} · {run.id}" if run.captures else run.id)
        self.order.say(ORDERS[run.order] if run.captures else "No captures")
        if self.axis:
            self.axis.setVisible(bool(run.captures))

    def _at_end(self) -> bool:
        return self._selection.index >= len(self._selection.run.captures) - 1

    def _play(self, playing: bool) -> None:
        if playing == self._player.isActive():
            return
        if playing and self._at_end():
            self._selection.go_to_index(0)
        self._player.start() if playing else self._player.stop()
        self._button.show_icon("pause" if playing else "play")

    def _advance(self) -> None:
        if QApplication.activeModalWidget():  # A dialog is about the capture that it was opened on.
            self._play(False)
            return
        self._selection.step(1)
        self._play(not self._at_end())
