"""Labels as JSON Lines, with their proofs' captures."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.review.records import Record


def write(records: Iterable[Record], file: Path) -> None:
    with file.open("wb") as out:
        for record in records:
            # Raw, these would end the line for readers that split as Python's `splitlines` does.
            line = msgspec.json.encode(record).decode().translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)})
            out.write(line.encode() + b"\n")


def read(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, msgspec.json.decode(line, type=dict[str, Any])
            except msgspec.DecodeError as error:
                raise WorkbenchError(f"line {number}: it is not one whole JSON object ({error}).") from error
