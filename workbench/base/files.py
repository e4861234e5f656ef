"""Reading text and writing files safely."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """Text saved as UTF-8, as UTF-16 with a byte order mark, or by Windows. Line ends become `\\n`."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup if data else ""
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is whole, so that nobody sees half a file."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        error.filename, error.filename2 = str(path), None
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
