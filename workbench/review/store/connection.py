"""The SQLAlchemy side of a database: making it, and writing to it."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from msgspec.structs import asdict
from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from workbench.base.errors import WorkbenchError
from workbench.review.events import Event, new_id
from workbench.review.store import schema
from workbench.review.store.database import PATIENCE, End, blob_name

_ADVICE = {
    "lock timeout|is locked": "Somebody else is in the middle of writing. Try again.",
    "password": "Check the user's name and the password, which can also come from PGPASSWORD or ~/.pgpass.",
    "^database .* does not exist": "Make it first, with createdb.",
    "unable to open": "Was it moved, or is its folder read-only?",
    "not a database|malformed|no such table": "It is damaged, and is left as it is. Open the contest again.",
    "refused|timeout|resolve|No such file|stopped answering|closed": "Check that the server is running and in reach.",
}

# As text, since compiling these would slow the first label.
_HOLD = sa.text("UPDATE contests SET length = length WHERE id = :ours")
_LENGTHEN = sa.text("UPDATE contests SET length = :length WHERE id = :ours")
_COLUMNS = schema.events.c.keys()
_APPEND = sa.text(f"INSERT INTO events ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})")
_END = sa.text(
    "SELECT length, coalesce(events.id, '') FROM contests"
    " LEFT JOIN events ON contest = contests.id AND sequence = length WHERE contests.id = :ours"
)


@dataclass
class Transaction:
    _db: sa.Connection
    _contest: str
    end: End

    def add(self, events: Sequence[Event], blobs: Iterable[bytes] = ()) -> None:
        # In one order for everybody, or writers to two contests could each wait for a blob that the other holds.
        for name, data in sorted({blob_name(data): data for data in blobs}.items()):
            _insert_once(self._db, schema.blobs, sha256=name, data=data)
        rows = [
            asdict(event) | {"contest": self._contest, "sequence": number, "supersedes": " ".join(event.supersedes)}
            for number, event in enumerate(events, self.end.length + 1)
        ]
        if rows:
            self.end = self.end.after(events)
            self._db.execute(_APPEND, rows)
            self._db.execute(_LENGTHEN, {"ours": self._contest, "length": self.end.length})


class Connection:
    def __init__(self, place: Path | str) -> None:
        self._place = place
        self._engine = _file_engine(place) if isinstance(place, Path) else _server_engine(place)
        url = self._engine.url
        # Made from its parts, since a password can also stand among a URL's options.
        public = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        self.name = str(place if isinstance(place, Path) else public)

    @contextlib.contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, UnicodeEncodeError) as error:
            raise WorkbenchError(f"The labels in {self.name} could not be {verb}: {_cause(error)}") from error

    def has_schema(self) -> bool:
        with self._explaining("read"):
            return sa.inspect(self._engine).has_table("workbench_version")

    def query(self, sql: str, values: Mapping[str, object]) -> Sequence[Any]:
        with self._explaining("read"), self._engine.connect() as db:
            db.execution_options(isolation_level="AUTOCOMMIT")  # Which saves two trips to the server.
            return db.execute(sa.text(sql), values).all()

    def create(self) -> None:
        """Make the tables, unless another process gets there first."""
        with self._explaining("saved"):
            if isinstance(self._place, Path):
                _create_file(self._place)
                return
            try:
                _migrate(self._engine)
            except SQLAlchemyError:
                if not self.has_schema():
                    raise

    @contextlib.contextmanager
    def transaction(self, contest: str) -> Iterator[Transaction]:
        with self._explaining("saved"), self._engine.begin() as db:
            ours = {"ours": contest}
            if not db.execute(_HOLD, ours).rowcount:
                _insert_once(db, schema.contests, id=contest, length=0)
                db.execute(_HOLD, ours)
            yield Transaction(db, contest, End(*db.execute(_END, ours).one()))
        if isinstance(self._place, Path):
            _sync_folder(self._place.parent)

    def close(self) -> None:
        self._engine.dispose()


def _cause(error: Exception) -> str:
    error = getattr(error, "orig", None) or error
    if isinstance(error, UnicodeEncodeError):
        return "some of the text is not valid Unicode. Type it again, or rename the file that it comes from."
    said = str(error).strip().partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")
    return next((f"{said}. {advice}" for sign, advice in _ADVICE.items() if re.search(sign, said)), f"{said}.")


def _server_engine(address: str) -> sa.Engine:
    try:
        from workbench.review.store import postgres
    except ImportError as error:
        raise WorkbenchError(
            "PostgreSQL needs a driver that is not installed. In the checkout, run: pip install '.[postgres]'"
        ) from error
    return postgres.engine(address)


def _file_engine(place: Path, mode: str = "rw") -> sa.Engine:
    # No pool: a connection kept open would go on writing to a file that has been moved or replaced.
    url = sa.URL.create("sqlite", database=place.as_uri(), query={"mode": mode, "uri": "true"})
    return sa.create_engine(url, poolclass=sa.NullPool, connect_args={"timeout": PATIENCE, "check_same_thread": False})


def _sync_folder(folder: Path) -> None:
    """SQLite commits by removing its journal, which a power cut could bring back.

    Its own `synchronous = EXTRA` would report a saved label as lost on a file system that cannot sync a folder.
    """
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _insert_once(db: sa.Connection, table: sa.Table, **row: object) -> None:
    with contextlib.suppress(IntegrityError), db.begin_nested():
        db.execute(table.insert().values(row))


def _migrate(engine: sa.Engine) -> None:
    from alembic import command
    from alembic.config import Config

    with engine.begin() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(config, "head")


def _create_file(file: Path) -> None:
    """The file appears with its tables or not at all, so one without them is known to be damaged."""
    file.parent.mkdir(parents=True, exist_ok=True)
    scratch = file.with_name(f".{file.name}.{new_id()}.part")
    try:
        _migrate(_file_engine(scratch, "rwc"))
        try:
            os.link(scratch, file)  # Unlike a rename, this never replaces what another process has just made.
        except OSError:
            if not file.exists():  # FAT and some network drives have no links.
                scratch.rename(file)
    finally:
        scratch.unlink(missing_ok=True)
