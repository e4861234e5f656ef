"""Keeps the window alive while a write waits for a slow disk, a far server or another writer."""

import time
from collections.abc import Callable
from concurrent import futures
from typing import TypeVar

from PySide6.QtCore import QAbstractEventDispatcher, QEvent, QEventLoop, QObject, Qt, Signal
from PySide6.QtGui import QInputEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from workbench.base.errors import WorkbenchError
from workbench.ui.jobs import Jobs

T = TypeVar("T")
UNNOTICED, FRAME = 0.03, 0.01  # Seconds.
KEYS_KEPT = 0.3  # Keys pressed in a longer wait are dropped, since they would land on findings unseen.
_THREADS = futures.ThreadPoolExecutor(thread_name_prefix="store")  # Several, since a cancelled wait goes on a while.


class Waiter(QObject):
    """A `Wait`. Neither a key nor a job's result is let in meanwhile, so no other write can begin."""

    waiting = Signal(str)  # For what. Empty once it is over.

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._escaped = False

    def __call__(self, work: Callable[[], T], undo: Callable[[], object] | None = None, /) -> T:
        future = _THREADS.submit(work)
        if futures.wait([future], UNNOTICED).not_done:
            with self._jobs.paused():
                self._stay_alive(future, cancellable=undo is not None)
            if undo and self._escaped:
                future.add_done_callback(lambda _: undo())
                raise WorkbenchError("Cancelled. Nothing was saved.")
        return future.result()

    def _stay_alive(self, future: "futures.Future[T]", *, cancellable: bool) -> None:
        self._escaped, late, app = False, time.monotonic() + KEYS_KEPT, QApplication.instance()
        self.waiting.emit("Waiting for the labels’ database… Esc cancels." if cancellable else "Working…")
        while time.monotonic() < late and futures.wait([future], FRAME).not_done:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if app and not future.done():
            app.installEventFilter(self)
            QAbstractEventDispatcher.instance().wakeUp()  # Or on X11 the keys held so far stay held until the next.
            while not (cancellable and self._escaped) and futures.wait([future], FRAME).not_done:
                QApplication.processEvents()
            app.removeEventFilter(self)
        self.waiting.emit("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._escaped = True
        elif isinstance(event, QKeyEvent) and _is_typing(event):
            return False
        if taken := isinstance(event, QInputEvent) or event.type() == QEvent.Type.Drop:
            event.accept()  # Which also keeps a key from running its command.
        return taken


def _is_typing(event: QKeyEvent) -> bool:
    """A write in the background should not eat the middle of a note."""
    is_text = event.text() >= " " or event.key() == Qt.Key.Key_Backspace
    field = QApplication.focusWidget()
    return is_text and isinstance(field, QLineEdit | QPlainTextEdit) and not field.isReadOnly()
