"""The live device's place beside the recorded capture."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.replay.comparison import Result
from workbench.ui.commands import Commands
from workbench.ui.kit import theme
from workbench.ui.kit.controls import IconButton, Tool, button
from workbench.ui.kit.layout import Panel, column, frame, row
from workbench.ui.kit.text import Caption, RichText, set_tip
from workbench.ui.live.view import LiveView
from workbench.ui.selection import Selection

# Each result's words before a capture's name, and its colour.
RESULTS = {
    "same": ("✓ Same as", "not_a_bug"),
    "changed": ("≈ Changed from", "warning"),
    "not-reached": ("≠ Does not match", "real"),
}


class Track(QWidget):
    """The replay's progress: a stretch for each capture of the run, in the colour of its result."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.results: Mapping[tuple[str, str], Result] = {}  # By run and capture.
        self.setAccessibleName("Results of the replay")
        self.setFixedHeight(8)
        selection.settled.connect(self.update)

    def _index(self, x: float) -> int:
        count = len(self._selection.run.captures)
        return min(int(x * count / self.width()), count - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._selection.go_to_index(self._index(event.position().x()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (run := self._selection.run).captures:
            name = run.captures[self._index(event.x())].id
            set_tip(self, f"{name}: {self.results.get((run.id, name), 'not replayed').replace('-', ' ')}")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        run = self._selection.run
        width = self.width() / max(len(run.captures), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, capture in enumerate(run.captures):
                result = self.results.get((run.id, capture.id))
                painter.setBrush(theme.colour(RESULTS[result][1] if result else "edge"))
                top, height = (1, 7) if index == self._selection.index else (3, 3)
                painter.drawRoundedRect(QRectF(index * width, top, width - min(2, width / 4), height), 1.5, 1.5)


class LivePanel(Panel):
    def __init__(self, selection: Selection, commands: Commands) -> None:
        super().__init__("stage", 270)
        self.view, self.track = LiveView(), Track(selection)
        self.title, self.note = Caption("text", 13, strong=True), RichText()
        self._callout = frame("callout", row(self.note, margins=(8, 2, 8, 6)))
        self._callout.hide()
        self.keep = button("Keep as proof  ↵", lambda: commands.run("keep-proof"), "primary")
        self.cancel = button("Cancel (Esc)", lambda: commands.run("leave"))
        self.expect, self.type = Tool("Expect", checkable=True), Tool("Type", checkable=True)
        self.more = IconButton("more", "More")
        set_tip(self.keep, "Keep what you did and saw as this finding’s proof (Enter)")
        set_tip(self.expect, "Pick elements that the check should expect to see (E)")
        set_tip(self.type, "Send the keyboard to the device, until Esc (Shift+T)")
        self.expect.clicked.connect(lambda: commands.run("expect"))
        self.type.clicked.connect(lambda: commands.run("type-on-device"))
        for each in (self.keep, self.cancel):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.difference = IconButton.of("layers", commands["difference"])
        step, tree = IconButton.of("next", commands["replay-step"]), IconButton.of("close", commands["live"])
        self.setLayout(
            column(
                row(self.title, self.difference, step, tree, margins=(12, 7, 6, 0), spacing=2),
                self.view,
                row(self._callout, margins=(8, 0, 8, 0)),
                row(self.track, margins=(12, 0, 10, 2)),
                row(self.keep, self.cancel, None, self.expect, self.type, self.more, margins=(12, 2, 6, 6), spacing=2),
            )
        )

    def step(self, by: int) -> None:
        self.view.step(by)

    def show_state(self, *, connected: bool, busy: bool) -> None:
        if (self.keep if busy else self.cancel).hasFocus():  # It is about to be hidden.
            self.view.setFocus()
        self.keep.setVisible(not busy)
        self.cancel.setVisible(busy)
        self.expect.setChecked(self.view.expecting)
        self.type.setChecked(self.view.typing)
        for control in (self.keep, self.expect, self.type):
            control.setEnabled(connected)

    def say(self, note: str) -> None:
        self.note.say(note)
        self._callout.setVisible(bool(note))
