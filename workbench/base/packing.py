"""Large arguments for a job. Pickling their parts one by one would hold up the window five times as long."""

from dataclasses import dataclass
from typing import Any

from msgspec import msgpack


@dataclass(frozen=True)
class Packed:
    """The job is handed the value itself."""

    data: bytes
    kind: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.data, self.kind)


def pack(value: object, kind: Any = None) -> Packed:
    """`kind` is its type in full, for a list or a dict."""
    return Packed(msgpack.encode(value), kind or type(value))


def _unpack(data: bytes, kind: Any) -> Any:
    return msgpack.decode(data, type=kind)
