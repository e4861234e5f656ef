"""What has been asked and paid for, kept in user data so that nothing is asked twice.

A call's entry is written before it is sent and again when it is answered, so a kill leaves the truth behind.
"""

import contextlib
import fcntl
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.base.files import write_whole
from workbench.review.keys import digest

S = TypeVar("S", bound=Struct)
CUT_OFF = "It was cut off before its answer was kept, and may have been billed."


class Usage(Struct, frozen=True):
    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0
    cost: Decimal | None = Decimal(0)  # None where it is not known.

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cache_write + other.cache_write,
            self.cache_read + other.cache_read,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Entry(Struct, frozen=True, omit_defaults=True):
    """One call. With no answer, fault or batch, it is waiting to be sent."""

    answer: dict[str, Any] | None = None
    fault: str = ""  # Why there is no answer, though there may be a bill.
    batch: str = ""  # The receipt of the batch that holds it.
    turns: tuple[dict[str, Any], ...] = ()  # The exchange with the source tools so far.
    opened: tuple[str, ...] = ()
    model: str = ""  # As the reply names it.
    brief: str = ""  # The SHA-256 of what was sent.
    usage: Usage = Usage()

    def is_due(self, retry: bool) -> bool:
        return self.answer is None and (retry if self.fault else not self.batch)

    def is_held(self, retry: bool) -> bool:
        """Whether to look for it in its batch. One that could not be found is looked for until it is retried."""
        return bool(self.batch) and not self.is_due(retry)


class Receipt(Struct, frozen=True):
    """A batch. It has no id until the service has been heard to accept it."""

    size: int
    at: float
    id: str = ""


def _file(name: str) -> Path:
    return paths.home() / "calls" / name


def _read(name: str, kind: type[S]) -> S | None:
    try:
        return msgspec.json.decode(_file(name).read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise WorkbenchError(f"{_file(name)} is damaged. Remove it to ask, and pay for, that call again.") from None


def entry(call: str) -> Entry:
    return _read(f"{call}.json", Entry) or Entry()


def receipt(name: str) -> Receipt | None:
    return _read(f"{name}.json", Receipt)


def keep(name: str, value: Entry | Receipt) -> None:
    write_whole(_file(f"{name}.json"), msgspec.json.encode(value))


@contextlib.contextmanager
def alone(task: str) -> Iterator[None]:
    """Two windows or commands at the same task would each pay for it. The lock goes when its process does."""
    file = _file(f"{digest(task)}.lock")
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with file.open("w") as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WorkbenchError("Another window or command is already doing this. Let it finish first.") from None
        yield
