"""Reads a file of labels, ours or typed by hand, into records."""

from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.exports import csv, jsonl
from workbench.review import words
from workbench.review.records import VERSION, Record


def read_records(text: str) -> list[tuple[int, Record]]:
    """(Line number, record) for each label. Raises, naming every line at fault."""
    if not text.strip():
        raise WorkbenchError("it is empty.")
    rows, faults = [], []
    for line, row in (jsonl if text.lstrip().startswith("{") else csv).read(text):
        try:
            rows.append((line, _record(row)))
        except (WorkbenchError, msgspec.ValidationError) as error:
            faults.append(f"line {line}: {error}")
    if faults:
        raise WorkbenchError("\n".join(faults))
    return rows


def _record(row: dict[str, Any]) -> Record:
    if isinstance(row.get("version"), int) or "fingerprint" in row:
        if str(row.get("version", VERSION)).strip() != str(VERSION):
            raise WorkbenchError(f"it is in format {row['version']}, from a newer workbench. Upgrade to import it.")
    else:  # Typed by hand, so any other column is the user's own.
        typed = ("finding", "verdict", "bug", "family", "severity", "note", "reviewer")
        basis = "panel" if str(row.get("basis")).strip().lower() == "panel" else "trustee"
        row = {name: row[name] for name in typed if row.get(name) is not None} | {"basis": basis}
    row = {"finding": None} | {
        name: value.strip() if isinstance(value, str) and name != "note" else value for name, value in row.items()
    }
    if row.get("verdict") in (None, ""):
        raise WorkbenchError("it has no verdict. Fill it in, or delete the line.")
    row["verdict"] = words.verdict(str(row["verdict"]))
    if row.get("severity"):
        row["severity"] = words.severity(str(row["severity"]))
    return msgspec.convert(row, Record, strict=False)
