"""Many small values held as one large one."""

import functools
import marshal
import zlib
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, msgpack


@dataclass(frozen=True)
class Packed:
    """An argument for a job, which is handed the value itself. Pickling its parts would take five times as long."""

    data: bytes
    kind: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.data, self.kind)


def pack(value: Struct) -> Packed:
    return Packed(msgpack.encode(value), type(value))


def _unpack(data: bytes, kind: Any) -> Any:
    return msgpack.decode(data, type=kind)


def zipped(texts: list[str]) -> bytes:
    """For memory, and never for a file."""
    return zlib.compress(marshal.dumps(texts, 2), 1)


@functools.lru_cache(16)
def unzipped(data: bytes) -> list[str]:
    texts: list[str] = marshal.loads(zlib.decompress(data))
    return texts
