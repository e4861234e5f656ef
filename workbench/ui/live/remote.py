"""The connection to a device as the window has it: the work in hand, and the live screen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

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
from workbench.ui.live import picker
from workbench.ui.live.likeness import Likeness, Place
from workbench.ui.live.line import BACKUP_KEPT, Line, Sight
from workbench.ui.live.panel import LivePanel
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
        self._compared: Place | None = None
        self._slow = False  # The heading says so.
        self.panel = panel = LivePanel(self.selection, workspace.page.commands)
        self.view = view = panel.view
        workspace.page.beside.addWidget(panel)
        self.likeness = Likeness(workspace, panel)
        panel.note.followed.connect(workspace.page.card.follow)
        view.acted.connect(self.steer)
        view.hinted.connect(self.session.said)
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
        self.line = Line(self.session.jobs, name, self.session.review.contest.rules.bundle_id, self._earlier)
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
        elif capture and self.view.image and self._compared != (place := self.likeness.place):
            self._compared = place
            line.send(
                lambda _: line.compare(run, capture), partial(self._take_comparison, place), self.session.failed.emit
            )

    def _take_comparison(self, place: Place | None, comparison: Comparison | None) -> None:
        self.likeness.take(place, comparison)
        if place and comparison and comparison.arrived:
            self.matched.emit(place[1])
        self.show()
        self._when_idle()

    def _heading(self) -> tuple[str, str]:
        if self.doing or not self.line:
            return self.doing or "No device", "text"
        if self._slow:
            return f"Waiting for {self.line.name}…", "warning"
        if self.view.typing or self.view.expecting:
            return "Typing here, until Esc" if self.view.typing else "Pick what to expect", "accent"
        return (not self.view.dragging and self.likeness.heading()) or (f"Live on {self.line.name}", "text")

    def show(self) -> None:
        self._slow = bool(self.line and self.line.live and self.line.is_slow)
        self.panel.title.say(*self._heading())
        self.panel.say(markup.page([self.note, self.likeness.details()]))
        self.panel.show_state(connected=bool(self.line), busy=bool(self.doing))
        self.workspace.page.capture.view.update()
