"""Reads the contest in the background: what launch left out, or all of it again. The place is kept."""

from msgspec.structs import replace
from PySide6.QtCore import QObject

from workbench.evidence.models import Contest, Run
from workbench.operations.reading import read_runs, read_without_runs
from workbench.review.review import Review
from workbench.ui import pictures
from workbench.ui.commands import Command
from workbench.ui.jobs import Job, Listener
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
        self._session, self._job = session, Job()

    def read(self) -> None:
        session = self._session
        self._job.cancel()
        session.busy.emit("Reading the contest…")
        self._job = session.jobs.compute(read_without_runs, session.path, done=self._begin, failed=session.give_up)

    def _begin(self, contest: Contest) -> None:
        known = self._session.review
        if known.contest.ballots_to_come:
            self._join(replace(contest, runs=tuple(known.on_disk.values())), self._adopt_votes)
        elif contest.ballots == known.contest.ballots:
            self._read_runs(replace(contest, ballots=known.contest.ballots))
        else:
            self._read_runs(contest)

    def _adopt_votes(self, review: Review) -> None:
        """No `reread`: only votes have come, so nothing is checked or audited again."""
        session = self._session
        for name, run in session.review.on_disk.items():
            if run is not review.on_disk[name]:  # Its check has ended meanwhile.
                review.checked(run)
        session.desk.adopt(review)
        session.announce()
        self._read_runs(review.contest)

    def _read_runs(self, contest: Contest) -> None:
        session, sources = self._session, contest.layout.runs
        runs: list[Run] = []

        def take(run: Run) -> None:
            # The run in sight is taken anew, so that its pictures are too.
            same = run.id != session.selection.run.id and session.review.on_disk.get(run.id) == run
            runs.append(session.review.on_disk[run.id] if same else run)
            session.busy.emit(f"Reading the runs: {len(runs)} of {len(sources)}…")
            if len(runs) == len(sources):
                self._join(replace(contest, runs=tuple(runs)), self._adopt)

        self._job = session.jobs.compute(read_runs, sources, progress=take, failed=session.give_up)

    def _join(self, contest: Contest, adopt: Listener) -> None:
        session = self._session
        self._job = session.jobs.wait(lambda: session.desk.review_of(contest), adopt, session.give_up)

    def _adopt(self, review: Review) -> None:
        session = self._session
        if session.review.contest.complete:
            session.said.emit("Reloaded.")
        session.desk.adopt(review)
        session.busy.emit("")
        pictures.load.cache_clear()
        session.announce()
        session.reread.emit()
