"""Copies of each SQLite store, kept in user data against the day that one is damaged."""

import contextlib
import sqlite3
from datetime import date, datetime
from pathlib import Path

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.base.files import replacing, write_whole
from workbench.review.keys import digest
from workbench.review.store.journal import refuse_foreign_journal

DAYS_KEPT = 7


class DamagedStore(WorkbenchError):
    """A store that cannot be read, and of which there is a backup."""

    def __init__(self, facts: str, file: Path) -> None:
        super().__init__(facts, file)
        self.facts, self.file = facts, file

    def __str__(self) -> str:
        return f"{self.facts} `workbench restore` puts it in its place."


def _folder(file: Path) -> Path:
    return paths.home() / "backups" / digest(file.resolve())


def _open(file: Path) -> contextlib.closing[sqlite3.Connection]:
    refuse_foreign_journal(file)
    return contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True))


def _damaged(file: Path) -> bool:
    try:
        with _open(file) as db:
            whole = db.execute("PRAGMA quick_check").fetchone() == ("ok",)
            return not whole or db.execute("SELECT 1 FROM events WHERE NOT json_valid(data)").fetchone() is not None
    except sqlite3.Error as error:
        return error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def back_up(file: Path) -> None:
    """One copy a day, brought up to date. Failing to make it costs no label, so it is not reported."""
    with contextlib.suppress(OSError, sqlite3.Error, WorkbenchError):
        if not _damaged(file):
            _folder(file).mkdir(parents=True, exist_ok=True)
            with replacing(_folder(file) / f"{date.today()}.db") as scratch, _open(file) as db:
                db.execute("VACUUM INTO ?", [str(scratch)])
            for old in sorted(_folder(file).glob("*.db"))[:-DAYS_KEPT]:
                old.unlink()


def _usable_backup(file: Path) -> Path | None:
    return max(_folder(file).glob("*.db"), default=None) if file.is_file() and _damaged(file) else None


def with_offer(error: WorkbenchError, file: Path | str) -> WorkbenchError:
    """The failure to open a store, with the offer of a backup if that would mend it."""
    if isinstance(file, Path) and (backup := _usable_backup(file)):
        made = datetime.fromtimestamp(backup.stat().st_mtime)
        offer = f"There is a backup from {made:%Y-%m-%d %H:%M}."
        return DamagedStore(f"{file} is damaged, and is left as it is. {offer}", file)
    return error


def restore(file: Path) -> Path:
    """Put the newest backup in a damaged store's place. Returns where the damaged one is kept."""
    backup = _usable_backup(file)
    if backup is None:
        raise WorkbenchError(f"{file} is not damaged, or has no backup. Nothing was changed.")
    aside = file.with_name(f"{file.name}.damaged-{datetime.now():%Y%m%d-%H%M%S}")
    write_whole(aside, file.read_bytes())
    write_whole(file, backup.read_bytes())
    return aside
