"""Labels as a spreadsheet. A cell that holds a structure holds JSON; proofs come without their captures."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.evidence.table import as_cell, from_cell, read_table
from workbench.review.records import Record

COLUMNS = [name for name in Record.__struct_fields__ if name != "files"]
_STRUCTURES = {"spot", "evidence", "proofs", "related", "supersedes"}


def write(records: Iterable[Record], file: Path) -> None:
    with file.open("w", encoding="utf-8", newline="") as out:
        table = csv.writer(out)
        table.writerow(COLUMNS)
        table.writerows([_cell(getattr(record, name)) for name in COLUMNS] for record in records)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return as_cell(value)
    return "" if value in (None, (), {}) else msgspec.json.encode(value).decode()


def read(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, cells in read_table(text, required=("finding", "verdict")):
        row: dict[str, Any] = {name: from_cell(cell) for name, cell in cells.items() if cell.strip()}
        for name in _STRUCTURES & row.keys():
            try:
                row[name] = msgspec.json.decode(row[name])
            except msgspec.DecodeError as error:
                if "id" in row:
                    raise WorkbenchError(f"line {line}: its “{name}” cell was cut short or edited.") from error
                del row[name]  # Not our export, so just a column of the user's own with the same name.
        yield line, row
