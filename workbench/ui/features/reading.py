"""Reads the contest in the background: what launch left out, or all of it again. The place is kept."""

from msgspec.structs import replace
from PySide6.QtCore import QObject

from workbench.evidence.models import Contest, Run
from workbench.operations.reading import read_runs, read_without_runs
from workbench.review.review import Review
from workbench.ui import pictures
from workbench.ui.commands import Command
from workbench.ui.jobs import Job
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace


def install(workspace: Workspace) -> None:
    reader = _Reader(workspace.session)
    workspace.commands.add(Command("reload", "File", "Reload", reader.read, "F5; Ctrl+R"))
    if not workspace.session.review.contest.complete:
        reader.read()


class _Reader(QObject):
    """What has not changed is kept as it was, so that a large contest is not held twice."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._reading, self._joining = Job(), Job()

    def read(self) -> None:
        session = self._session
        self._reading.cancel()
        session.busy.emit("Reading the contest…")
        self._reading = session.jobs.compute(read_without_runs, session.path, done=self._begin, failed=session.give_up)

    def _begin(self, contest: Contest) -> None:
        session, sources = self._session, contest.layout.runs
        runs: list[Run] = []
        if contest.ballots == session.review.contest.ballots:
            contest = replace(contest, ballots=session.review.contest.ballots)
        if session.review.contest.ballots_to_come:
            self._join(replace(contest, runs=tuple(session.review.on_disk.values())))

        def take(run: Run) -> None:
            # The run in sight is taken anew, so that its pictures are too.
            same = run.id != session.selection.run.id and session.review.on_disk.get(run.id) == run
            runs.append(session.review.on_disk[run.id] if same else run)
            session.busy.emit(f"Reading the runs: {len(runs)} of {len(sources)}…")
            if len(runs) == len(sources):
                self._join(replace(contest, runs=tuple(runs)))

        self._reading = session.jobs.compute(read_runs, sources, progress=take, failed=session.give_up)

    def _join(self, contest: Contest) -> None:
        session = self._session
        self._joining.cancel()
        self._joining = session.jobs.wait(lambda: session.desk.review_of(contest), self._adopt, session.give_up)

    def _adopt(self, review: Review) -> None:
        session = self._session
        session.desk.adopt(review)
        if review.contest.complete:
            session.busy.emit("")
            pictures.load.cache_clear()
        session.announce()
        session.reread.emit()
