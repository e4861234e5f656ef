"""Reads and writes one database of events.

SQLAlchemy takes a third of a second to import, which launch cannot spare. So a SQLite file is read through
`sqlite3`, with the same SQL, and SQLAlchemy comes in with the first write or the first look at a server.
"""

import contextlib
import hashlib
import importlib
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.base.errors import WorkbenchError
from workbench.review.events import Event
from workbench.review.store.address import place_of
from workbench.review.store.journal import refuse_foreign_journal

if TYPE_CHECKING:
    from workbench.review.store.connection import Connection, Transaction

VERSION = "1"  # The newest revision in migrations/versions.
PATIENCE = 10  # Seconds to wait for another writer.
_EVENTS = "SELECT id, kind, subject, data, supersedes, reviewer, at, gesture, gesture_name, author FROM events"


def blob_name(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class End(NamedTuple):
    """Where a contest's events end: how many there are, and the id of the last."""

    length: int = 0
    last: str = ""

    def after(self, events: Sequence[Event]) -> "End":
        return End(self.length + len(events), events[-1].id) if events else self


class Database:
    """Nothing is made until the first write."""

    def __init__(self, place: Path | str) -> None:
        """`place` is a SQLite file or a URL."""
        self.place = place_of(place) if isinstance(place, str) else place
        self._checked = False

    def __str__(self) -> str:
        return str(self.place) if isinstance(self.place, Path) else self._connection.name

    @cached_property
    def _connection(self) -> "Connection":
        from workbench.review.store.connection import Connection

        return Connection(self.place)

    def prepare(self) -> None:
        """Do now what the first write would wait for. It changes nothing, and any thread may call it."""
        if isinstance(self.place, Path):
            with contextlib.suppress(WorkbenchError, OSError):  # The file may be yet to come, and a write names faults.
                refuse_foreign_journal(self.place)
                self._connection.query("SELECT 1", {})
            if not self._checked:
                importlib.import_module("alembic.command")

    def exists(self) -> bool:
        """Whether anything was ever written. Refuses a damaged database and one from a newer workbench."""
        if not self._checked:
            if not (self.place.exists() if isinstance(self.place, Path) else self._connection.has_schema()):
                return False
            if [row[0] for row in self._query("SELECT version_num FROM workbench_version")] != [VERSION]:
                raise WorkbenchError(f"{self} was written by a newer workbench. Upgrade to open it; it is unchanged.")
            self._checked = True
        return True

    def _query(self, sql: str, **values: object) -> Sequence[Any]:
        if not isinstance(self.place, Path):
            return self._connection.query(sql, values)
        refuse_foreign_journal(self.place)
        try:
            # Not `ro`: after a crash the first reader must roll the journal back. `rw` never creates the file.
            with contextlib.closing(sqlite3.connect(f"{self.place.as_uri()}?mode=rw", PATIENCE, uri=True)) as db:
                return db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise WorkbenchError(self._unreadable(error)) from error

    def _unreadable(self, error: sqlite3.Error) -> str:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_BUSY", "SQLITE_CANTOPEN"):
            return f"The labels in {self} cannot be read: {error}. Was it moved, or is another program holding it?"
        return f"{self} is damaged ({error}). It is left as it is. Restore a copy, or move it aside to start again."

    def _rows(self, sql: str, **values: object) -> Sequence[Any]:
        return self._query(sql, **values) if self.exists() else []

    def contests(self) -> list[str]:
        return [row[0] for row in self._rows("SELECT id FROM contests")]

    def events(self, contest: str, after: int = 0) -> list[Event]:
        """A contest's events in the order written, less the first `after` of them."""
        sql = f"{_EVENTS} WHERE contest = :contest AND sequence > :after ORDER BY sequence"
        return [_event(row) for row in self._rows(sql, contest=contest, after=after)]

    def rosters(self, contest: str) -> list[Event]:
        sql = f"{_EVENTS} WHERE contest = :contest AND kind = 'roster' ORDER BY sequence"
        return [_event(row) for row in self._rows(sql, contest=contest)]

    def blob(self, name: str) -> bytes | None:
        rows = self._rows("SELECT data FROM blobs WHERE sha256 = :name", name=name)
        return bytes(rows[0][0]) if rows else None

    @contextlib.contextmanager
    def writing(self, contest: str) -> Iterator["Transaction"]:
        """Hold the contest against other writers. What is added is on disk when the block ends."""
        if not self.exists():
            self._connection.create()
            self._checked = True
        if isinstance(self.place, Path):
            refuse_foreign_journal(self.place)
        with self._connection.transaction(contest) as transaction:
            yield transaction

    def close(self) -> None:
        if "_connection" in vars(self):
            self._connection.close()


def _event(row: Any) -> Event:
    """Kinds and names repeat from row to row, and so does an import's gesture."""
    return Event(row[0], sys.intern(row[1]), row[2], row[3], tuple(row[4].split()), *map(sys.intern, row[5:]))
