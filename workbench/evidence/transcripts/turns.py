"""What an agent said and called, whichever program wrote it down."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

Record = dict[str, Any]


class Said(NamedTuple):
    text: str
    at: datetime | None


class Called(NamedTuple):
    tool: str
    arguments: Record
    at: datetime | None


def record(value: object) -> Record:
    """These formats are internal to their programs, so any part may have another shape."""
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Record]:
    return [record(each) for each in value] if isinstance(value, list) else []


def time_of(line: Record) -> datetime | None:
    try:
        at = datetime.fromisoformat(str(line.get("timestamp")))
    except ValueError:
        return None
    return at if at.tzinfo else at.replace(tzinfo=UTC)
