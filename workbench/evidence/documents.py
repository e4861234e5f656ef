"""JSON and times as agents write them."""

import json
import re
from datetime import UTC, datetime
from typing import Any

import msgspec

from workbench.base.errors import WorkbenchError

EMPTY = "The file is empty. If it is still being written, reload when it is done."


def load_json(text: str, *, trailing_text: bool = False) -> Any:
    try:
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            if text.lstrip().startswith("```"):  # A model wrote the file as it would answer.
                text = re.sub(r"(?m)^```\w*$", "", text)
            # The standard parser also takes NaN and half an emoji, and names the line of a fault.
            decoder = json.JSONDecoder(strict=False)
            value, end = decoder.raw_decode(text, len(text) - len(text.lstrip()))
            if (rest := text[end:].lstrip()) and (not trailing_text or re.match(r'[,\]}]|\{\s*"|\[\s*\{', rest)):
                raise json.JSONDecodeError("More follows its end", text, end) from None
            return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except RecursionError:
        raise WorkbenchError("The JSON is nested too deeply to read.") from None
    except json.JSONDecodeError as error:
        if not text.strip():
            raise WorkbenchError(EMPTY) from None
        if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]*+\s*+", text[error.pos :]):
            raise WorkbenchError("The JSON is cut short.") from None
        where = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        raise WorkbenchError(f"The JSON is broken at {where}: {error.msg.lower()}.") from None
    except ValueError:
        raise WorkbenchError("The JSON holds a number that is too long to read.") from None


def mapping(value: object) -> dict[str, Any]:
    """`value` if it is an object, else an empty one."""
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[dict[str, Any]]:
    if isinstance(value, list):
        return [each for each in value if isinstance(each, dict)]
    return [value] if isinstance(value, dict) else []


def moment(value: object) -> datetime | None:
    """An ISO 8601 time, or seconds or milliseconds since 1970. With no zone it is UTC, so that any two compare."""
    try:
        if isinstance(value, str):
            at = datetime.fromisoformat(value.strip().upper())
            return at if at.tzinfo else at.replace(tzinfo=UTC)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None
