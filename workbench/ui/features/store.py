"""Takes in what others write to the store, and backs it up."""

from PySide6.QtCore import QObject, QTimer

from workbench.operations.desk import News
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace

POLL_MS = 2000
BACKUP_MS = 60_000  # After a write.


def install(workspace: Workspace) -> None:
    session = workspace.session
    backup = QTimer(session, singleShot=True, interval=BACKUP_MS)
    backup.timeout.connect(lambda: session.jobs.wait(session.desk.back_up))
    session.saved.connect(lambda: backup.isActive() or backup.start())
    session.closing.connect(backup.stop)
    _Watch(session)


class _Watch(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._looking = False
        self._fault = ""
        self._may_catch_up = True  # Not after a failed write, which would be reported again at each look.
        poll = QTimer(self, interval=POLL_MS)
        poll.timeout.connect(self._look)
        poll.start()
        session.closing.connect(poll.stop)
        session.reread.connect(self._look)
        session.saved.connect(self._note_saving)

    def _note_saving(self, saved: bool) -> None:
        self._may_catch_up = saved

    def _look(self) -> None:
        """On a thread, and one look at a time, since a server can be slow or gone."""
        if not self._looking:
            self._looking = True
            self._session.jobs.wait(self._session.desk.fetch, self._take, self._fail)

    def _take(self, news: News) -> None:
        session = self._session
        if self._fault:
            session.said.emit("The labels can be reached again.")
            self._may_catch_up = True
        self._looking, self._fault = False, ""
        if session.desk.take(news):
            session.announce()
        if session.desk.behind and self._may_catch_up:
            session.attempt(lambda desk: desk.write("Catch up", lambda _: []))

    def _fail(self, error: Exception) -> None:
        self._looking = False
        if str(error) != self._fault:
            self._fault = str(error)
            self._session.failed.emit(error)
