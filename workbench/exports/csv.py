"""Labels as a spreadsheet. A cell that holds a structure holds JSON; proofs come without their captures."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Identity
from workbench.evidence.table import as_cell, from_cell, read_table
from workbench.exports.truth import Progress, Truth
from workbench.review.records import Record

COLUMNS = [name for name in Record.__struct_fields__ if name not in ("identity", "transcript", "files")]
_STRUCTURES = {"spot", "evidence", "proofs", "related", "linked", "supersedes"}
# What reading a table would change or trim is written as Excel's own files write it: _x000D_.
_FRAGILE = re.compile(r"[\x00-\x08\x0b-\x1f\ufeff]|\s\Z|_(?=x[0-9A-F]{4})")
_ENCODED = re.compile(r"_x(?!D[89A-F])([0-9A-F]{4})_")


def write(truth: Truth, file: Path) -> Iterator[Progress]:
    who = () if truth.identities is None else Identity.__struct_fields__
    with file.open("w", encoding="utf-8", newline="") as out:
        table = csv.writer(out)
        table.writerow([*COLUMNS, *(f"identity.{name}" for name in who)])
        for progress, record in truth.records(lambda _: None):
            values = [*(getattr(record, name) for name in COLUMNS), *(getattr(record.identity, name) for name in who)]
            table.writerow(map(_cell, values))
            yield progress


def _cell(value: object) -> str:
    if isinstance(value, str):
        return as_cell(_FRAGILE.sub(lambda fragile: f"_x{ord(fragile[0]):04X}_", value))
    return "" if value in (None, (), {}) else msgspec.json.encode(value).decode()


def _text(cell: str) -> str:
    return _ENCODED.sub(lambda code: chr(int(code[1], 16)), from_cell(cell))


def read(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # A finding's proofs can be over the usual limit.
    for line, cells in read_table(text, required=("finding", "verdict")):
        row: dict[str, Any] = {
            name: cell if name in _STRUCTURES else _text(cell) for name, cell in cells.items() if cell.strip()
        }
        for name in _STRUCTURES & row.keys():
            try:
                row[name] = msgspec.json.decode(row[name])
            except msgspec.DecodeError as error:
                if "fingerprint" in row:
                    raise WorkbenchError(f"line {line}: its “{name}” cell was cut short or edited.") from error
                del row[name]  # Not our export, so just a column of the user's own with the same name.
        yield line, row
