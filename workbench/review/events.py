"""Everything that a trustee does is an event. Events are only ever added."""

import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
IMPORTED = "i"  # Begins the id of an import's gesture, as it begins no UUID.


class Event(Struct, frozen=True, gc=False):
    """A statement of one kind about one subject, such as a `label` on a finding's key."""

    id: str
    kind: str
    subject: str
    data: str  # JSON. `null` takes the statement back.
    supersedes: tuple[str, ...]
    reviewer: str  # Whose statement it is.
    at: str  # ISO 8601, UTC.
    gesture: str = ""  # Events of one gesture are written together and undone together.
    gesture_name: str = ""
    author: str = ""  # Who made the gesture. For an imported event, the importer.

    @property
    def imported(self) -> bool:
        """Its reviewer and time are then only what a file said."""
        return self.gesture.startswith(IMPORTED)

    def read(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.data, type=kind)


def new_id() -> str:
    return str(uuid.uuid4())


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def encoded(data: object) -> msgspec.Raw:
    """An event's data, in far less memory than its objects take."""
    return msgspec.Raw(msgspec.json.encode(data))


def new_event(kind: str, subject: str, data: object, reviewer: str, supersedes: Iterable[str] = ()) -> Event:
    return Event(new_id(), kind, subject, msgspec.json.encode(data).decode(), tuple(supersedes), reviewer, now())
