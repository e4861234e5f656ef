"""Tables as spreadsheets save them."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterator

from workbench.base.errors import WorkbenchError

Row = tuple[int, dict[str, str]]

_TITLE_ROWS = 100  # How far down the header is looked for.
_FORMULA = re.compile(r"'*[\s=+\-@＝＋－＠]")


def as_cell(text: str) -> str:
    """`text`, written so that a spreadsheet shows it and does not run it."""
    return "'" + text if _FORMULA.match(text) else text


def from_cell(text: str) -> str:
    """The exact inverse of `as_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def read_table(text: str, required: Collection[str]) -> list[Row]:
    """Each row's line number and its trimmed cells by lower-case column name. Any unreadable row is an error."""
    rows, faults = salvage_table(text, required)
    if faults:
        raise WorkbenchError(faults[0])
    return rows


def salvage_table(text: str, required: Collection[str]) -> tuple[list[Row], list[str]]:
    """The rows that can be read, and a message for each one that cannot."""
    text = text.removeprefix("\ufeff")
    separator, header_line, names = _header(text, required)
    needed = max((names.index(name) + 1 for name in required), default=0)
    width = max(index for index, name in enumerate(names) if name) + 1
    rows, faults = [], []
    for line, cells in _records(text, separator):
        if line <= header_line:
            continue
        if cells is None:
            faults.append(f"line {line} has a stray or unclosed quote. Quote the whole cell, and double those inside.")
        elif not any(cells) or _names(cells) == names or cells == ["```"]:
            continue
        elif len(cells) < needed or any(cells[len(names) :]):
            advice = f"Quote any cell that holds {separator!r}." if len(cells) > width else "Fill it in or remove it."
            faults.append(f"line {line} has {len(cells)} cells, but the header has {width}. {advice}")
        else:
            rows.append(
                (line, {name: cell for name, cell in itertools.zip_longest(names, cells, fillvalue="") if name})
            )
    return rows, faults


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record with the line that it starts on. Its cells are None if its quotes make no sense."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            yield line, None


def _names(cells: list[str]) -> list[str]:
    return [cell.strip("\ufeff#* ").lower() for cell in cells]


def _header(text: str, required: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator, line and column names of the first row that has every required column."""
    candidates = [
        (separator, line, _names(cells))
        for separator in ",;\t|"
        for line, cells in itertools.islice(_records(text, separator), _TITLE_ROWS)
        if cells and any(_names(cells))
    ]
    wanted = ", ".join(required)
    if not candidates:
        raise WorkbenchError(f"the table is empty. It needs a header row with the columns {wanted}.")
    separator, line, names = min(candidates, key=lambda row: (len(set(required) - set(row[2])), row[1], -len(row[2])))
    if missing := [name for name in required if name not in names]:
        raise WorkbenchError(f"there is no column named {' or '.join(missing)}. The header row needs {wanted}.")
    seen = set()
    for name in filter(None, names):
        if name in seen:
            raise WorkbenchError(f"line {line} has two columns named {name}. Remove or rename one.")
        seen.add(name)
    return separator, line, names
