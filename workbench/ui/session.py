"""One open contest as the window sees it. Panels read the review through this, and write only through this."""

import gc
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.base.errors import WorkbenchError
from workbench.operations.desk import Desk
from workbench.review.events import Event
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.ui import pictures
from workbench.ui.jobs import Job, Jobs, Listener
from workbench.ui.selection import Selection
from workbench.ui.waiting import Waiter


class Session(QObject):
    changed = Signal()  # Anything in the review.
    reread = Signal()  # The evidence itself: more runs have come in, or it was reloaded.
    said = Signal(str)  # A passing notice.
    busy = Signal(str)  # What is going on in the background; empty when nothing is.
    waiting = Signal(str)  # What the whole window waits for; empty once it no longer does.
    tasks_changed = Signal()
    failed = Signal(object)  # An exception to show.
    saved = Signal(bool)  # Whether a write reached the disk.
    closing = Signal()

    def __init__(self, parent: QObject, desk: Desk, path: Path) -> None:
        super().__init__(parent)
        self.desk, self.path = desk, path
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.failed)
        self.selection = Selection(self, lambda: desk.review, self.jobs)
        self.listed: Callable[[Iterable[str]], Iterable[str]] = iter  # The keys that pass the queue's filter.
        self.taggers: list[Callable[[Item], list[tuple[str, str]]]] = []  # More (words, colour) for queue rows.
        self.tasks: dict[Job, str] = {}  # What each `long_job` is doing.
        self.leave: Callable[[], object] | None = None  # The way out that the trustee took while one was running.
        desk.wait = waiter = Waiter(self.jobs)
        waiter.waiting.connect(self.waiting)
        pictures.load.cache_clear()

    @property
    def review(self) -> Review:
        return self.desk.review

    def whole(self) -> bool:
        """Whether every run has been read. If not, says to wait."""
        if not self.review.contest.complete:
            self.said.emit("Some runs are still being read. Try again in a moment.")
        return self.review.contest.complete

    def attempt(self, change: Callable[[Desk], object]) -> bool:
        """Write through the desk, and tell the window how that went."""
        if self.jobs.is_paused:  # Keys are held back then, but the menu bar of macOS is not.
            self.failed.emit(WorkbenchError("An earlier write was still waiting, so this was not saved. Try again."))
            return False
        try:
            change(self.desk)
        except (WorkbenchError, OSError) as error:
            self.failed.emit(error)
            self.saved.emit(False)
            return False
        finally:
            self.announce()
        self.saved.emit(True)
        return True

    def write(self, name: str, draft: Callable[[Pen], Iterable[Event]], blobs: Iterable[bytes] = ()) -> bool:
        """One named gesture."""
        done = self.attempt(lambda desk: desk.write(name, draft, blobs))
        if done:
            self.said.emit(f"{name}: saved")
        return done

    def long_job(
        self,
        doing: str,
        work: Callable[..., object],
        *arguments: object,
        done: Listener,
        progress: Listener | None = None,
    ) -> None:
        """Work that the trustee asked for: it shows in the status bar, where it can be cancelled.

        `progress` may return what to show next. Leaving waits for it, or they would leave believing it done.
        """

        def show(text: object) -> None:
            if isinstance(text, str):
                self.tasks[job] = text
                self.tasks_changed.emit()

        def end(listener: Listener, value: object) -> None:
            del self.tasks[job]
            self.tasks_changed.emit()
            listener(value)
            self._let_go()

        def fail(error: Exception) -> None:
            self.leave = None  # So that the cause is seen.
            end(self.failed.emit, error)

        job = self.jobs.compute(
            work,
            *arguments,
            done=partial(end, done),
            failed=fail,
            progress=lambda step: show(progress(step) if progress else None),
        )
        show(doing)

    def cancel_tasks(self) -> None:
        while self.tasks:
            self.tasks.popitem()[0].cancel()
        self.tasks_changed.emit()
        self.said.emit("Cancelled.")
        self._let_go()

    def leave_after_tasks(self, leave: Callable[[], object]) -> None:
        self.leave = leave
        self.tasks_changed.emit()

    def _let_go(self) -> None:
        if self.leave and not self.tasks:
            QTimer.singleShot(0, self, self.leave)
            self.leave = None

    def announce(self) -> None:
        """Call it once the review has changed."""
        self.selection.catch_up()
        self.changed.emit()

    def give_up(self, error: Exception) -> None:
        """For work that was `busy`."""
        self.busy.emit("")
        self.failed.emit(error)

    def close(self) -> None:
        self.closing.emit()
        self.selection.close()
        self.jobs.close()
        self.desk.close()
        gc.unfreeze()  # So that this contest can be collected. See `app._set_survivors_aside`.
