"""The connection to a device as the window has it: work in hand, the live screen, and how that compares."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

from workbench.base import settings
from workbench.base.errors import explain
from workbench.devices.protocol import PRACTICE_APP
from workbench.evidence.models import Action
from workbench.operations.live import Live
from workbench.operations.source import source_folder
from workbench.replay.comparison import Comparison
from workbench.replay.guard import ConsentNeeded
from workbench.ui.jobs import Listener
from workbench.ui.kit import markup
from workbench.ui.kit.screen import TOUCH
from workbench.ui.live import picker
from workbench.ui.live.line import BACKUP_KEPT, Line, Sight
from workbench.ui.live.panel import RESULTS, LivePanel
from workbench.ui.workspace import Workspace

POLL_MS = 700
Work = Callable[[Line, Live], Any]


class Remote(QObject):
    disconnected = Signal()
    matched = Signal(str)  # The live screen is this capture, the one in sight.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.session, self.selection = workspace, workspace.session, workspace.session.selection
        self.line: Line | None = None
        self._earlier: Line | None = None
        self.doing = ""  # The long work in hand. The mouse and keys do not reach the device meanwhile.
        self.note = ""
        self.steered_for: str | None = None  # The finding in sight when the trustee last drove by hand.
        self.comparison: Comparison | None = None  # Of the live screen with the capture in sight.
        self.shows_difference = False
        self._compared: tuple[str, str] | None = None
        self._about: tuple[str, str] | None = None  # The run and capture of `comparison`.
        self._mask = QImage()
        self._slow = False  # The heading says so.
        self.panel = panel = LivePanel(self.selection, workspace.page.commands)
        self.view = view = panel.view
        workspace.page.beside.addWidget(panel)
        workspace.page.capture.view.overlays.append(self._paint_difference)
        panel.note.followed.connect(workspace.page.card.follow)
        view.acted.connect(self.steer)
        view.moved.connect(self._when_idle)
        view.mode_changed.connect(self.show)
        self.selection.settled.connect(self._when_idle)
        self._run = self.selection.run.id
        self.selection.finding_changed.connect(self._step_aside)
        self.session.closing.connect(self.disconnect_device)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._glance)

    @property
    def in_sight(self) -> bool:
        return self.workspace.page.beside.currentWidget() is self.panel

    def reveal(self, live: bool = True) -> None:
        self.workspace.page.beside.setCurrentWidget(self.panel if live else self.workspace.page.tree)
        self.view.set_mode()
        if live:
            self.view.setFocus()

    def _step_aside(self) -> None:
        """One run's live screen beside another's finding would invite keeping it as that finding's proof."""
        before, self._run = self._run, self.selection.run.id
        if before != self._run and self.in_sight and not self.doing:
            self.reveal(False)

    def connected(self, then: Callable[[], object]) -> None:
        """Go on once there is a device: the one in use, the practice simulator, the last one, or one that is chosen."""
        contest = self.session.review.contest
        usual = (
            "practice"
            if contest.rules.bundle_id == PRACTICE_APP
            else settings.read("device", str, "", contest.layout.root)
        )
        if not (self.line or usual):
            return self.choose(then)
        if not self.line:
            self.connect_device(usual)
        self.reveal()
        then()
        return None

    def choose(self, then: Callable[[], object]) -> None:
        contest = self.session.review.contest

        def take(name: str) -> None:
            self.connect_device(name)
            self.do("Connecting…", lambda *_: None, lambda _: settings.write("device", name, contest.layout.root))
            then()

        picker.ask_device(self.workspace, f"Where does {contest.rules.app or 'the app'} run?", take)

    def connect_device(self, name: str) -> None:
        self.disconnect_device()
        self.line = Line(name, self.session.review.contest.rules.bundle_id, self._earlier)
        self.line.kept_back.connect(self.session.failed)
        self.line.seen.connect(self._see)
        self.line.lost.connect(self._lose)
        self.view.show_screen(None, None, f"Connecting to {name}…")
        self._poll.start()
        self.reveal()

    def disconnect_device(self, *, offer: bool = True) -> None:
        if not (line := self.line):
            return
        self._poll.stop()
        line.hush()
        if offer and self.has_backup:
            picker.offer_data_back(line.name, line.close)
        else:
            line.close()
        self._earlier = line
        self.line, self.doing, self.note, self.steered_for = None, "", "", None
        self._take_comparison(None, None)
        self.view.show_screen(None, None, "No device is connected. Press R to replay.")
        self.view.set_mode()
        self.disconnected.emit()

    @property
    def has_backup(self) -> bool:
        return bool(self.line and self.line.live and self.line.live.guard.backup)

    def give_back(self) -> None:
        def work(_: Line, live: Live) -> None:
            live.guard.give_back()
            live.device.perform(Action("launch"))

        def done(_: object) -> None:
            self.disconnect_device()
            self.session.said.emit("The app has its own data again.")

        self.do("Putting your data back…", work, done)

    def _lose(self, error: Exception) -> None:
        kept = f" {BACKUP_KEPT}" * self.has_backup
        self.disconnect_device(offer=False)
        offers = [markup.link("Try again", "command", "replay"), markup.link("Choose a device…", "command", "device")]
        self.tell(markup.paragraph(markup.literal(explain(error) + kept)) + markup.paragraph(markup.dotted(offers)))

    def do(self, doing: str, work: Work, done: Listener = lambda _: None) -> None:
        """Run `work` on the device's thread, and then look at the screen. With `doing`, it is shown as long work."""
        if not (line := self.line):
            return
        source = source_folder(self.session.review.contest)

        def attempt(live: Live) -> object:
            live.source = source
            line.tell(self.progress, doing)
            try:
                return work(line, live)
            finally:
                if line.is_last or doing:  # A fast typist is not made to wait for each letter's screenshot.
                    line.look(live)

        def end(listener: Listener, value: object) -> None:
            self.progress("")
            listener(value)
            self._when_idle()

        def fail(error: Exception) -> None:
            if isinstance(error, ConsentNeeded):
                line.cancel()
                picker.ask_consent(self.workspace, error.requests, partial(agree, error.requests))
            else:
                self.session.failed.emit(error)

        def agree(requests: tuple[str, ...]) -> None:
            self.do(doing, lambda _, live: live.guard.agree(requests))
            self.do(doing, work, done)

        self.progress(self.doing or doing)
        line.send(attempt, partial(end, done), partial(end, fail))

    def progress(self, doing: str) -> None:
        self.doing = doing
        self.show()

    def tell(self, note: str) -> None:
        self.note = note
        self.show()

    def steer(self, action: Action) -> None:
        if not self.doing:
            self.steered_for = owner = self.selection.key or ""
            self.do("", lambda _, live: live.draft(owner).perform(action))

    def leave(self) -> None:
        """Step back from whatever is going on, one thing at a time."""
        if self.line and self.doing:
            self.line.cancel()
            self.session.said.emit("Cancelled.")
            self.do("", lambda *_: None)
        elif self.view.expecting:
            self.view.set_mode()
        else:
            self.reveal(False)

    def _glance(self) -> None:
        if self.line and self.line.is_slow:
            self.show()
        if (line := self.line) and not line.waiting and self.panel.isVisible():
            line.send(lambda live: line.look(live, idle=True), lambda _: self._glanced(), self.session.failed.emit)

    def _glanced(self) -> None:
        if self._slow:
            self.show()
        self._when_idle()

    def _see(self, sight: Sight) -> None:
        self.view.show_screen(sight.image, sight.tree)
        self._compared = None

    def _when_idle(self) -> None:
        """Drags, wheel turns and comparisons wait for a free device, so that none piles up."""
        line, run, capture = self.line, self.selection.run, self.selection.capture
        if not line or line.waiting or not self.in_sight:
            return
        if self.view.dragging:
            if drag := self.view.take_drag():
                owner = self.selection.key or ""
                self.do("", lambda _, live: live.drag(owner, *drag))
        elif swipe := self.view.take_swipe():
            self.steer(swipe)
        elif capture and self.view.image and self._compared != (place := (run.id, capture.id)):
            self._compared = place
            line.send(
                lambda _: line.compare(run, capture), partial(self._take_comparison, place), self.session.failed.emit
            )

    def _take_comparison(self, place: tuple[str, str] | None, comparison: Comparison | None) -> None:
        self.comparison, self._about = comparison, place
        self._mask = QImage()
        if place and comparison and comparison.arrived:
            self.matched.emit(place[1])
        self.show()
        self._when_idle()

    def toggle_difference(self) -> None:
        self.shows_difference = not self.shows_difference
        self.show()

    @property
    def arrived(self) -> bool:
        return bool(self._current and self._current.arrived)

    @property
    def _current(self) -> Comparison | None:
        capture = self.selection.capture
        return (
            self.comparison
            if self.comparison and capture and self._about == (self.selection.run.id, capture.id)
            else None
        )

    def show(self) -> None:
        panel, found, capture = self.panel, self._current, self.selection.capture
        title, colour = f"Live on {self.line.name}" if self.line else "No device", "text"
        self._slow = bool(self.line and self.line.live and self.line.is_slow)
        if self.line and self._slow and not self.doing:
            title, colour = f"Waiting for {self.line.name}…", "warning"
        elif self.doing:
            title = self.doing
        elif self.view.typing or self.view.expecting:
            title, colour = "Typing here, until Esc" if self.view.typing else "Click what to expect", "accent"
        elif found and capture and not self.view.dragging:
            lead, colour = ("? Looks like", "warning") if found.by_look else RESULTS[found.result]
            title = f"{lead} {capture.id}"
            replayed = panel.track.results.get((self.selection.run.id, capture.id))
            if found.result == "not-reached" and replayed != "not-reached":  # The trustee's doing, and no failure.
                title, colour = f"Moved on from {capture.id}" if replayed else title, "text"
        panel.title.say(title, colour)
        words = found.words if found and self.shows_difference else ()
        more = [f"and {len(words) - 3} more"] if len(words) > 4 else list(words[3:])
        panel.say(markup.page([self.note, *(markup.paragraph(each[:160], "small") for each in (*words[:3], *more))]))
        panel.difference.setChecked(self.shows_difference)
        panel.keep.setVisible(not self.doing)
        panel.cancel.setVisible(bool(self.doing))
        panel.expect.setChecked(self.view.expecting)
        panel.type.setChecked(self.view.typing)
        for control in (panel.keep, panel.expect, panel.type):
            control.setEnabled(bool(self.line))
        self.workspace.page.capture.view.update()

    def _paint_difference(self, painter: QPainter) -> None:
        found, view = self._current, self.workspace.page.capture.view
        if self.shows_difference and self.in_sight and found and found.mask and not view.showing_crop:
            if self._mask.isNull():
                shape = QImage.fromData(found.mask).convertToFormat(QImage.Format.Format_Grayscale8)
                self._mask = QImage(shape.size(), QImage.Format.Format_ARGB32)
                self._mask.fill(TOUCH)
                self._mask.setAlphaChannel(shape)
            painter.setOpacity(0.5)
            painter.drawImage(view.placement(), self._mask)
