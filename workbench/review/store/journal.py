"""A guard against what a SQLite journal in someone else's folder can ask for."""

from pathlib import Path

from workbench.base.errors import WorkbenchError

_SUPER_JOURNAL = bytes.fromhex("d9d505f920a163d7")


def refuse_foreign_journal(file: Path) -> None:
    """A journal can end by naming another file, which SQLite deletes when it rolls back. Ours never do."""
    journal = file.with_name(f"{file.name}-journal")
    try:
        with journal.open("rb") as opened:
            opened.seek(max(opened.seek(0, 2) - len(_SUPER_JOURNAL), 0))
            foreign = opened.read() == _SUPER_JOURNAL
    except FileNotFoundError:
        return
    if foreign:
        raise WorkbenchError(f"{journal} was not written by the workbench, and points outside its folder. Remove it.")
