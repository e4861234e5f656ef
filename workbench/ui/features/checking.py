"""Verifies the files: of every run, the one in sight first, or in a huge contest of each run as it is visited."""

from PySide6.QtCore import QObject

from workbench.evidence.models import Run
from workbench.operations.reading import check_runs
from workbench.ui.jobs import Job
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace

AT_ONCE = 10_000  # Captures. Those that findings cite are always checked, as they are read.


def install(workspace: Workspace) -> None:
    _Checker(workspace.session).begin()


class _Checker(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._job = session, Job()
        self._checked, self._checking = set[str](), set[str]()
        session.selection.run_changed.connect(self._check)
        session.reread.connect(self.begin)

    def begin(self) -> None:
        self._checked, self._checking = set(), set()
        self._check()

    def _check(self) -> None:
        session = self._session
        contest, seen = session.review.contest, session.selection.run.id
        everything = contest.complete and sum(len(run.captures) for run in contest.runs) <= AT_ONCE
        runs = [run for run in contest.layout.runs if run.id not in self._checked and (everything or run.id == seen)]
        if not runs or not self._checking.isdisjoint(run.id for run in runs):
            return
        self._checking = {run.id for run in runs}
        runs.sort(key=lambda run: run.id != seen)
        self._say("Checking the files…")
        self._job.cancel()
        self._job = session.jobs.compute(
            check_runs, runs, progress=self._take, done=lambda _: self._say(""), failed=session.give_up
        )

    def _say(self, text: str) -> None:
        if self._session.review.contest.complete:  # Until then, the reading has more to tell.
            self._session.busy.emit(text)

    def _take(self, run: Run) -> None:
        self._checked.add(run.id)
        self._session.review.checked(run)
        if run.id == self._session.selection.run.id or run.problems:
            self._session.announce()
