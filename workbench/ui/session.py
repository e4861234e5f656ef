"""One open contest as the window sees it. Panels read the review through this, and write only through this."""

import gc
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal

from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Contest, Run
from workbench.operations.desk import Desk, News
from workbench.operations.reading import Reading, check_runs, read_runs
from workbench.review.events import Event
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.ui import pictures
from workbench.ui.jobs import Job, Jobs, Listener
from workbench.ui.selection import Selection

POLL_MS = 2000
CHECKED_AT_ONCE = 30_000  # Files. Those that findings cite are always checked, as they are read.
BACKUP_MS = 60_000  # After a write.


class Session(QObject):
    changed = Signal()  # Anything in the review.
    reread = Signal()  # The evidence itself: more runs have come in, or it was reloaded.
    said = Signal(str)  # A passing notice.
    busy = Signal(str)  # What is going on in the background; empty when nothing is.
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
        self._reading, self._checker = Job(), Job()
        self._checked, self._checking = set[str](), set[str]()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._look_at_store)
        self._looking = False
        self._store_fault = ""
        self._backup = QTimer(self, singleShot=True, interval=BACKUP_MS)
        self._backup.timeout.connect(lambda: self.jobs.wait(desk.back_up))
        self.saved.connect(lambda: self._backup.isActive() or self._backup.start())
        pictures.load.cache_clear()

    @property
    def review(self) -> Review:
        return self.desk.review

    def start(self) -> None:
        """Begin what can wait until the first capture is on screen."""
        self._poll.start()
        self.selection.run_changed.connect(self._check)
        self._check()
        if not self.review.contest.complete:
            self.reload()

    def whole(self) -> bool:
        """Whether every run has been read. If not, says to wait."""
        if not self.review.contest.complete:
            self.said.emit("Some runs are still being read. Try again in a moment.")
        return self.review.contest.complete

    def attempt(self, change: Callable[[Desk], object]) -> bool:
        """Write through the desk, and tell the window how that went."""
        try:
            if self._store_fault and not isinstance(self.desk.database.place, Path):
                raise WorkbenchError(f"Nothing was saved. {self._store_fault}")  # Sooner than wait for it again.
            change(self.desk)
        except (WorkbenchError, OSError) as error:
            self.failed.emit(error)
            self.saved.emit(False)
            return False
        finally:
            self._announce()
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

        `progress` may return what to show next. Closing waits for it, or they would leave believing it done.
        """

        def show(text: object) -> None:
            if isinstance(text, str):
                self.tasks[job] = text
                self.tasks_changed.emit()

        def end(listener: Listener, value: object) -> None:
            del self.tasks[job]
            self.tasks_changed.emit()
            listener(value)

        job = self.jobs.compute(
            work,
            *arguments,
            done=partial(end, done),
            failed=partial(end, self.failed.emit),
            progress=lambda step: show(progress(step) if progress else None),
        )
        show(doing)

    def cancel_tasks(self) -> None:
        while self.tasks:
            self.tasks.popitem()[0].cancel()
        self.tasks_changed.emit()
        self.said.emit("Cancelled.")

    def _announce(self) -> None:
        self.selection.catch_up()
        self.changed.emit()

    def _look_at_store(self) -> None:
        """On a thread, and one look at a time, since a server can be slow or gone."""

        def take(news: News) -> None:
            if self._store_fault:
                self.said.emit("The labels can be reached again.")
            self._looking, self._store_fault = False, ""
            if self.desk.take(news):
                self._announce()
            if self.desk.behind:
                self.desk.write("Catch up", lambda _: [])

        def fail(error: Exception) -> None:
            self._looking = False
            if str(error) != self._store_fault:
                self._store_fault = str(error)
                self.failed.emit(error)

        if not self._looking:
            self._looking = True
            self.jobs.wait(self.desk.fetch, take, fail)

    def reload(self) -> None:
        """Read the contest again in the background, and keep the place."""
        reading = Reading()

        def take(part: Contest | Run) -> None:
            self.busy.emit(reading.take(part))

        def join(_: object) -> None:
            self._reading = self.jobs.wait(lambda: self.desk.review_of(reading.contest), adopt)

        def adopt(review: Review) -> None:
            self.desk.adopt(review)
            self._checked, self._checking = set(), set()
            self.busy.emit("")
            self._look_at_store()
            pictures.load.cache_clear()
            self._announce()
            self.reread.emit()
            self._check()

        self._reading.cancel()
        self._reading = self.jobs.compute(read_runs, self.path, progress=take, done=join, failed=self._fail)

    def _check(self) -> None:
        """Verify the files: of every run, the one in sight first, or in a huge contest of each run as it is visited."""
        sources, seen = self.review.contest.layout.runs, self.selection.run.id
        everything = self.review.contest.complete and sum(source.files for source in sources) <= CHECKED_AT_ONCE
        runs = [run for run in sources if run.id not in self._checked and (everything or run.id == seen)]
        if not runs or not self._checking.isdisjoint(run.id for run in runs):
            return
        self._checking = {run.id for run in runs}

        def take(run: Run) -> None:
            self._checked.add(run.id)
            self.review.checked(run)
            if run.id == self.selection.run.id or run.problems:
                self._announce()

        self.busy.emit("Checking the files…")
        self._checker.cancel()
        runs.sort(key=lambda run: run.id != seen)
        self._checker = self.jobs.compute(
            check_runs, runs, progress=take, done=lambda _: self.busy.emit(""), failed=self._fail
        )

    def _fail(self, error: Exception) -> None:
        self.busy.emit("")
        self.failed.emit(error)

    def close(self) -> None:
        waiting = QEventLoop()
        self.tasks_changed.connect(waiting.quit)
        while self.tasks:
            self.said.emit("Finishing before closing…")
            waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self.closing.emit()
        self._poll.stop()
        self._backup.stop()
        self.selection.close()
        self.jobs.close()
        self.desk.close()
        gc.unfreeze()  # So that this contest can be collected. See `app._set_survivors_aside`.
