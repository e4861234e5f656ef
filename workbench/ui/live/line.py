"""The thread that one device is used from. Work is done in the order sent, and answers arrive on the UI thread."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from workbench.base.errors import WorkbenchError
from workbench.devices import open_device
from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Tree
from workbench.operations.live import Live
from workbench.replay.comparison import Comparison, View, compare, recorded_view
from workbench.ui.jobs import Listener


class Sight(NamedTuple):
    image: QImage
    tree: Tree


class Line(QObject):
    """Once it is closed, nothing more is heard from it."""

    seen = Signal(object)  # A `Sight`, when the screen has changed.
    lost = Signal(object)  # The error with which the device failed to open, or died.
    _arrived = Signal(object)

    def __init__(self, name: str, app: str) -> None:
        super().__init__()
        self.name = name
        self.waiting = 0  # Work that has been sent and not answered.
        self.closed = False
        self.live: Live | None = None  # Only this thread may call it. The window may read its plain values.
        self._cancelled = self._current = threading.Event()  # Of the work to come, and of the work in hand.
        self._view = View()
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = ThreadPoolExecutor(1, "device")
        self._thread.submit(self._open, app)

    def _open(self, app: str) -> None:
        try:
            self.live = Live(open_device(self.name, app))
        except Exception as error:
            self.tell(self.lost.emit, error)

    def send(self, work: Callable[[Live], Any], done: Listener, failed: Listener) -> None:
        cancelled = self._cancelled

        def attempt() -> None:
            self._current = cancelled
            answer: tuple[Listener, object] = (lambda _: None), None
            try:
                if self.live and not cancelled.is_set():
                    answer = done, work(self.live)
            except Exception as error:
                answer = failed, error
            self.tell(self._answer, answer)

        self.waiting += 1
        self._thread.submit(attempt)

    def _answer(self, answer: tuple[Listener, object]) -> None:
        self.waiting -= 1
        answer[0](answer[1])

    def cancel(self) -> None:
        """Drop the work that is waiting, and ask the work in hand to stop."""
        self._cancelled.set()
        self._cancelled = threading.Event()

    def _deliver(self, message: tuple[Listener, object]) -> None:
        if not self.closed:
            message[0](message[1])

    def close(self, last: Callable[[Live], object] | None = None) -> None:
        """Let go of the device, after `last`. A device that hangs is left to its thread."""

        def end() -> None:
            if self.live:
                with contextlib.closing(self.live.device), contextlib.suppress(WorkbenchError, OSError):
                    if last:
                        last(self.live)

        self.closed = True
        self.cancel()
        ended = self._thread.submit(end)
        self._thread.shutdown(wait=False)
        wait([ended], timeout=0.08)

    # The rest is for work to call, on the device's thread.

    @property
    def goes_on(self) -> bool:
        return not self._current.is_set()

    def tell(self, listener: Listener, value: object) -> None:
        if not self.closed:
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
            self.tell(self.seen.emit, Sight(QImage.fromData(image), tree))
        return before != self._view

    def compare(self, run: Run, capture: Capture) -> Comparison | None:
        """With the screen as it was last seen."""
        return compare(recorded_view(run, capture), self._view)
