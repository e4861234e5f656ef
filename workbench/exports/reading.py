"""Reads a file of labels, ours or typed by hand, into records."""

import re
from datetime import UTC, datetime
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.exports import csv, jsonl
from workbench.review import words
from workbench.review.events import now
from workbench.review.records import VERSION, Record


def read_records(text: str) -> list[tuple[int, Record]]:
    """(Line number, record) for each label. Raises, naming every line at fault."""
    if not text.strip():
        raise WorkbenchError("it is empty.")
    if text.lstrip().startswith("```"):  # Pasted from a chat.
        text = re.sub(r"\A(\s*)```.*|```\s*\Z", r"\1", text)
    rows, faults = [], []
    for line, row in (jsonl if jsonl.is_json(text) else csv).read(text):
        try:
            rows.append((line, _record(row)))
        except (WorkbenchError, msgspec.ValidationError) as error:
            faults.append(f"line {line}: {error}")
    if faults:
        raise WorkbenchError("\n".join(faults))
    return rows


def _record(row: dict[str, Any]) -> Record:
    row = {name: value for name, value in row.items() if value is not None}
    if isinstance(row.get("version"), int) or "fingerprint" in row:
        if re.sub(r"[.,]0+$", "", str(row.get("version", VERSION)).strip()) != str(VERSION):
            raise WorkbenchError(f"it is in format {row['version']}, from a newer workbench. Upgrade to import it.")
        row = _timed(row) | {"version": VERSION}
        for name in ("proofs", "related"):
            if isinstance(row.get(name), list):
                row[name] = [_timed(each) if isinstance(each, dict) else each for each in row[name]]
    else:  # Typed by hand, so any other column is the user's own.
        typed = ("finding", "verdict", "bug", "family", "severity", "note", "reviewer")
        basis = "panel" if str(row.get("basis")).strip().lower() == "panel" else "trustee"
        row = {name: row[name] for name in typed if name in row} | {"basis": basis}
    row = {"finding": None} | {
        name: value.strip() if isinstance(value, str) and name != "note" else value for name, value in row.items()
    }
    if row.get("verdict") in (None, ""):
        raise WorkbenchError("it has no verdict. Fill it in, or delete the line.")
    row["verdict"] = words.verdict(str(row["verdict"]))
    if row.get("severity"):
        row["severity"] = words.severity(str(row["severity"]))
    return msgspec.convert(row, Record, strict=False)


def _timed(statement: dict[str, Any]) -> dict[str, Any]:
    """With its time written as the store writes it, since statements are put in order by that text."""
    typed = str(statement.get("time") or now()).strip()
    try:
        time = datetime.fromisoformat(typed.upper())
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise WorkbenchError(
            f"the time “{typed}” is not written like 2027-01-31T09:30:00Z. Mend it, or clear it."
        ) from None
    return statement | {"time": time.isoformat(timespec="milliseconds")}
