"""Reads the contest in the background: what launch left out, or all of it again. The place is kept."""

from msgspec.structs import replace
from PySide6.QtCore import QObject

from workbench.evidence.models import Contest, Run
from workbench.operations.reading import read_runs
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
    _contest: Contest  # As far as it has come.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._reading, self._joining = Job(), Job()

    def read(self) -> None:
        session = self._session
        self._reading.cancel()
        session.busy.emit("Reading the contest…")
        self._reading = session.jobs.compute(read_runs, session.path, progress=self._take, failed=session.give_up)

    def _take(self, part: Contest | Run) -> None:
        review = self._session.review
        # What has not changed is not held twice. The run in sight is taken anew, so that its pictures are too.
        if isinstance(part, Run):
            same = part.id != self._session.selection.run.id and review.on_disk.get(part.id) == part
            contest = replace(self._contest, runs=(*self._contest.runs, review.on_disk[part.id] if same else part))
        else:
            contest = replace(part, ballots=review.contest.ballots) if part.ballots == review.contest.ballots else part
        self._contest = contest
        self._session.busy.emit(f"Reading the runs: {len(contest.runs)} of {len(contest.layout.runs)}…")
        if contest.complete:
            self._join(contest)
            del self._contest
        elif not contest.runs and review.contest.ballots_to_come:
            self._join(replace(contest, runs=tuple(review.on_disk.values())))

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
