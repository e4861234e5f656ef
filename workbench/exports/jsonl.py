"""Labels as JSON Lines, with their proofs' captures."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.exports.truth import Progress, Truth

_NEXT = re.compile(r"(?:[\s,\[\]\ufeff]|(?:#|//).*+)*+(?=.)")  # Past all that may stand between two objects.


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
    """Each object with the line that it starts on. They may also be spread over lines, or stand in an array."""
    at, number, decoder = 0, 1, json.JSONDecoder()
    while following := _NEXT.match(text, at):
        start = following.end()
        number += text.count("\n", at, start)
        try:
            at = decoder.raw_decode(text, start)[1]  # Only for where it ends, since `json` lets bad Unicode by.
            yield number, msgspec.json.decode(text[start:at], type=dict[str, Any])
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise WorkbenchError(f"line {number}: it does not start a whole JSON object ({cause}).") from error
        number += text.count("\n", start, at)


def is_json(text: str) -> bool:
    first = _NEXT.match(text)
    return first is not None and text.startswith("{", first.end())
