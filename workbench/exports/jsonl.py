"""Labels as JSON Lines, with their proofs' captures."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.exports.truth import Progress, Truth


def write(truth: Truth, file: Path) -> Iterator[Progress]:
    with file.open("wb") as out:
        for progress, record in truth.records(truth.blob):
            out.write(line(record))
            yield progress


def line(value: object) -> bytes:
    data = msgspec.json.encode(value)
    for each in "\x85\u2028\u2029":  # Raw, these would end the line for readers that split as `splitlines` does.
        data = data.replace(each.encode(), b"\\u%04x" % ord(each))
    return data + b"\n"


def read(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, each in enumerate(text.split("\n"), 1):
        if each.strip():
            try:
                yield number, msgspec.json.decode(each, type=dict[str, Any])
            except msgspec.DecodeError as error:
                raise WorkbenchError(f"line {number}: it is not one whole JSON object ({error}).") from error
