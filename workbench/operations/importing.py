"""Takes in a file of labels, all or none."""

from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.exports.reading import read_records
from workbench.operations.desk import Desk
from workbench.operations.opening import opened
from workbench.review.gestures import Pen
from workbench.review.merging import Tally, merge

FAULTS_SHOWN = 10


def import_labels(desk: Desk, file: Path) -> Tally:
    try:
        rows = read_records(decode(file.read_bytes()))
        events, tally = merge(Pen(desk.review, desk.reviewer), rows)  # A trial, so that a bad file makes no database.
    except WorkbenchError as error:
        faults = str(error).split("\n")
        more = [f"and {len(faults) - FAULTS_SHOWN} more"] if len(faults) > FAULTS_SHOWN else []
        details = "\n  ".join(["", *faults[:FAULTS_SHOWN], *more]) if len(faults) > 1 else f" {error}"
        raise WorkbenchError(f"Nothing was imported from {file}:{details}") from error
    blobs = [data for _, record in rows for data in record.files.values()]
    if events or blobs:
        desk.write(f"Import {file.name}", lambda pen: merge(pen, rows)[0], blobs, imported=True)
    return tally


def import_job(contest: Path, url: str | None, file: Path) -> Tally:
    """For a background process. The window then finds the labels in the store."""
    with opened(contest, url) as desk:
        return import_labels(desk, file)
