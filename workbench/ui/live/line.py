"""The thread that one device is used from. Work is done in the order sent, and answers arrive on the UI thread."""

import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtGui import QImage

from workbench.base.errors import WorkbenchError, explain
from workbench.devices import open_device
from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Tree
from workbench.operations.live import Live
from workbench.replay.comparison import Comparison, View, compare, recorded_view
from workbench.ui.jobs import Jobs, Listener
from workbench.ui.pictures import image_from

BACKUP_KEPT = "Your data’s backup is kept: `workbench devices` says how to put it back."
SLOW_SECONDS = 3


class Sight(NamedTuple):
    image: QImage
    tree: Tree


class Line(QObject):
    seen = Signal(object)  # A `Sight`, when the screen has changed.
    lost = Signal(object)  # The error with which the device failed to open, or died.
    kept_back = Signal(object)  # The error with which the user's data could not be given back.
    _arrived = Signal(object)

    def __init__(self, jobs: Jobs, name: str, app: str, earlier: "Line | None") -> None:
        super().__init__()
        self._jobs, self.name = jobs, name
        self.waiting = 0  # Work that has been sent and not answered.
        self._heard = time.monotonic()
        self._hushed = False
        self.live: Live | None = None  # Only this thread may call it. The window may read its plain values.
        self._cancelled = self._current = threading.Event()  # Of the work to come, and of the work in hand.
        self._queued: list[object] = []  # One for each piece of work that has not begun.
        self._view = View()
        self._ended = threading.Event()
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = ThreadPoolExecutor(1, "device")
        self._thread.submit(self._open, app, earlier)

    def _open(self, app: str, earlier: "Line | None") -> None:
        if earlier and earlier.name == self.name:  # It may still be putting the user's data back.
            earlier._ended.wait()
        try:
            self.live = Live(open_device(self.name, app), lambda: self.goes_on)
        except Exception as error:
            self.tell(self.lost.emit, error)

    def send(self, work: Callable[[Live], Any], done: Listener, failed: Listener) -> None:
        cancelled = self._cancelled

        def attempt() -> None:
            self._current = cancelled
            self._queued.pop()
            answer: tuple[Listener, object] = (lambda _: None), None
            try:
                if self.live and not cancelled.is_set():
                    answer = done, work(self.live)
            except Exception as error:
                if not cancelled.is_set():
                    answer = failed, error
            self.tell(self._answer, answer)

        if not self.waiting:
            self._heard = time.monotonic()
        self.waiting += 1
        self._queued.append(work)
        self._thread.submit(attempt)

    def _answer(self, answer: tuple[Listener, object]) -> None:
        self.waiting -= 1
        answer[0](answer[1])

    @property
    def is_slow(self) -> bool:
        return bool(self.waiting) and time.monotonic() - self._heard > SLOW_SECONDS

    def cancel(self) -> None:
        """Drop the work that is waiting, and ask the work in hand to stop."""
        self._cancelled.set()
        self._cancelled = threading.Event()

    def _deliver(self, message: tuple[Listener, object]) -> None:
        self._heard = time.monotonic()
        if not self._hushed:
            self._jobs.in_turn(lambda: self._hushed or message[0](message[1]))

    def hush(self) -> None:
        """Stop the work, and hear no more of it."""
        self._hushed = True
        self.cancel()

    def close(self, give_back: bool = False) -> None:
        """Let go of the device. One that hangs is left to its thread."""

        def end() -> None:
            try:
                if self.live:
                    with contextlib.closing(self.live.device):
                        if give_back:
                            self.live.guard.give_back()
            except (WorkbenchError, OSError) as error:
                self.kept_back.emit(WorkbenchError(f"{explain(error)} {BACKUP_KEPT}"))
            finally:
                self._ended.set()

        if give_back and (app := QCoreApplication.instance()):
            app.aboutToQuit.connect(lambda: self._ended.wait())  # Python starts no threads once it is shutting down.
        self.hush()
        self._thread.submit(end)
        self._thread.shutdown(wait=False)

    # The rest is for work to call, on the device's thread.

    @property
    def goes_on(self) -> bool:
        return not self._current.is_set()

    @property
    def is_last(self) -> bool:
        return not self._queued

    def tell(self, listener: Listener, value: object) -> None:
        if not self._hushed:
            self._arrived.emit((listener, value))

    def look(self, live: Live, *, idle: bool = False) -> bool:
        """Show the screen if it has changed, and return whether it has. A device that cannot show it is lost."""
        try:
            tree = live.device.tree()
            # Only a device that never keeps us waiting is known to change its pixels and its tree together.
            if idle and not live.device.patience and tree == self._view.tree:
                return False
            image = live.device.screenshot()
        except WorkbenchError as error:
            self.tell(self.lost.emit, error)
            return False
        before, self._view = self._view, View(image, tree)
        if before != self._view:
            self.tell(self.seen.emit, Sight(image_from(image), tree))
        return before != self._view

    def compare(self, run: Run, capture: Capture) -> Comparison | None:
        """With the screen as it was last seen."""
        return compare(recorded_view(run, capture), self._view)
