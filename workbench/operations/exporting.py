"""Writes the ground truth to a file."""

from collections.abc import Callable, Iterable
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.files import replacing
from workbench.exports import csv, jsonl
from workbench.operations.desk import Desk
from workbench.review.records import Record, records

FORMATS: dict[str, Callable[[Iterable[Record], Path], None]] = {"jsonl": jsonl.write, "csv": csv.write}


def export(desk: Desk, form: str, out: Path, *, provisional: bool = False) -> int:
    """Returns how many records were written."""
    _refuse_to_overwrite_evidence(desk, out.resolve())
    rows = list(records(desk.review, desk.blob, provisional=provisional))
    with replacing(out) as scratch:
        FORMATS[form](rows, scratch)
    return len(rows)


def _refuse_to_overwrite_evidence(desk: Desk, out: Path) -> None:
    contest = desk.review.contest
    root = Path(contest.layout.root).resolve()
    kept = [root / name for name in ("review.db", "contest.toml", "identities.json")]
    if isinstance(desk.database.place, Path):
        kept.append(desk.database.place.resolve())
    for run in contest.runs:
        folder = Path(run.folder).resolve()
        if out.is_relative_to(folder):
            names = ["actions.jsonl", *(log.path for log in run.logs)]
            names += (name for capture in run.captures for name in (capture.image, capture.tree) if name)
            kept += (folder / name for name in names)
    if out in kept or out.is_relative_to(root / "judges"):
        raise WorkbenchError(f"{out} is part of the contest, which an export never changes. Choose another place.")
