"""The one way to work in the background. Results and errors arrive on the UI thread.

A Python thread that computes starves the UI thread, so computing goes to a low-priority process.
Threads wait, decode images, import, or work on the review, which is too large to send.
"""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal

from workbench.base.errors import WorkbenchError

if TYPE_CHECKING:
    from subprocess import Popen

Listener = Callable[[Any], object]
Message = tuple["Job", Listener | None, object, bool]  # The last is whether the job has ended.


class Job:
    """Once it is cancelled, nothing more is heard from it."""

    def __init__(self) -> None:
        self.cancelled = False
        self.process: Popen[bytes] | None = None

    def cancel(self) -> None:
        self.cancelled = True
        if self.process:
            self.process.terminate()


class Jobs(QObject):
    failed = Signal(object)  # The exception of a job that named no listener for it.
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: set[Job] = set()
        self._threads = ThreadPoolExecutor(2, "job")
        self._listening: list[threading.Thread] = []
        self._inbox: deque[Message] = deque()
        self.is_paused = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._running

    def wait(self, work: Callable[[], object], done: Listener | None = None, failed: Listener | None = None) -> Job:
        """Run `work` on a thread."""
        job = self._new_job()

        def attempt() -> None:
            try:
                self._arrived.emit((job, done, None if job.cancelled else work(), True))
            except Exception as error:
                self._arrived.emit((job, failed or self.failed.emit, error, True))

        self._threads.submit(attempt)
        return job

    def compute(
        self,
        work: Callable[..., object],
        *arguments: object,
        done: Listener | None = None,
        progress: Listener | None = None,
        failed: Listener | None = None,
    ) -> Job:
        """Run a module's function, which must not import Qt, in a process. What it yields goes to `progress`."""
        job, order = self._new_job(), [(work, arguments)]
        listeners = {"progress": progress, "done": done, "failed": failed or self.failed.emit}
        thread = threading.Thread(target=self._listen, args=(job, order, listeners), name="job", daemon=True)
        self._listening = [*(each for each in self._listening if each.is_alive()), thread]
        thread.start()
        return job

    def _new_job(self) -> Job:
        self._running.add(job := Job())
        return job

    def _listen(self, job: Job, order: list[object], listeners: dict[str, Listener | None]) -> None:
        import socket

        from workbench.base.worker import demote, give_back_memory, received, send, start, stop

        ours, theirs = socket.socketpair()
        with ours:
            try:
                with theirs:
                    job.process, kind = start(theirs), "progress"
                demote(job.process)
                send(ours, order.pop())  # Or it would be kept for as long as the job runs.
                give_back_memory()
                messages = received(ours)
                while kind == "progress" and not job.cancelled:
                    kind, value = next(messages)
                    self._arrived.emit((job, listeners[kind], value, kind != "progress"))
            except (EOFError, OSError):
                error = WorkbenchError("A background process stopped before it had finished. Try again.")
                self._arrived.emit((job, listeners["failed"], error, True))
            except Exception as error:
                self._arrived.emit((job, listeners["failed"], error, True))
        if job.process:
            stop(job.process)
        self._arrived.emit((job, None, None, True))

    def in_turn(self, act: Callable[[], object]) -> None:
        """Do it as if it were a job's result: after those that have arrived, and not during a pause."""
        self._deliver((Job(), lambda _: act(), None, False))

    def _deliver(self, message: Message | None) -> None:
        self._inbox.extend([message] if message else ())
        if self._inbox and not self.is_paused:
            job, listener, value, last = self._inbox.popleft()
            if last:
                self._running.discard(job)
            if self._inbox:
                self._arrived.emit(None)
            if listener and not job.cancelled:
                listener(value)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """What arrives meanwhile is delivered afterwards, in order."""
        before, self.is_paused = self.is_paused, True
        try:
            yield
        finally:
            self.is_paused = before
            self._arrived.emit(None)

    def close(self) -> None:
        for job in self._running:
            job.cancel()
        self._threads.shutdown(cancel_futures=True)
        for thread in self._listening:
            thread.join()
