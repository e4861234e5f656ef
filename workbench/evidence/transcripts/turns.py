"""What an agent said and called, whichever program wrote it down."""

from datetime import datetime
from typing import Any, NamedTuple

Record = dict[str, Any]


class Said(NamedTuple):
    text: str
    at: datetime | None


class Called(NamedTuple):
    tool: str
    arguments: Record
    at: datetime | None
