"""Screenshots: PNG, JPEG or WebP, told by content."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.evidence.documents import EMPTY
from workbench.evidence.folders import MIB, Unreadable, read_bytes

if TYPE_CHECKING:
    from PIL import Image

MAX_IMAGE_BYTES = 128 * MIB
MAX_PIXELS = 64_000_000
_CUT_SHORT = "The image is cut short. If it is still being written, reload when it is done."
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def read_image(path: Path) -> bytes:
    """The file's bytes, once its header and ending show a whole image within the limit. Nothing is decoded."""
    data = read_bytes(path, MAX_IMAGE_BYTES)
    try:
        measured = _measure(data)
    except struct.error:
        raise Unreadable(path, _CUT_SHORT) from None
    if not measured:
        pointer = data.startswith(b"version https://git-lfs")
        cause = (
            "This is a Git LFS pointer. Run `git lfs pull`." if pointer else "This is not a PNG, JPEG or WebP image."
        )
        raise Unreadable(path, cause if data else EMPTY)
    width, height, whole = measured
    _check_size(path, width, height)
    if not whole:
        raise Unreadable(path, _CUT_SHORT)
    return data


def check_image(path: Path) -> None:
    """Find damage in the middle of an image, at the least cost that its format allows."""
    with opened(read_image(path), path) as image:
        if image.format == "PNG":
            image.verify()  # Each chunk has a checksum.
        else:
            image.draft(None, (1, 1))  # A JPEG is read through, at an eighth of its size.
            image.load()


@contextmanager
def opened(data: bytes, path: str | Path = "A screenshot") -> Iterator["Image.Image"]:
    """Pillow decodes late, so damage that is met anywhere in the block raises `Unreadable`."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
            _check_size(path, *image.size)
            yield image
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError):
        raise Unreadable(path, "The image is damaged and cannot be decoded.") from None


def encoded(image: "Image.Image", kind: str, **options: int) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def _check_size(path: str | Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(path, f"The image is {width} × {height}, over the limit of {MAX_PIXELS // 10**6} megapixels.")


def _measure(data: bytes) -> tuple[int, int, bool] | None:
    """Width, height, and whether the file reaches its end. Pillow would cost the launch 40 ms for this."""
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        width, height = struct.unpack_from(">II", data, 16)
        return width, height, data.rfind(b"IEND\xaeB`\x82") > 0
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        length, kind = struct.unpack_from("<I4x4s", data, 4)
        whole = len(data) >= length + 8
        if kind == b"VP8X":
            across, down = struct.unpack_from("3s3s", data, 24)
            return int.from_bytes(across, "little") + 1, int.from_bytes(down, "little") + 1, whole
        if kind == b"VP8L":
            (bits,) = struct.unpack_from("<I", data, 21)
            return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1, whole
        width, height = struct.unpack_from("<HH", data, 26)
        return width & 0x3FFF, height & 0x3FFF, whole
    if data.startswith(b"\xff\xd8\xff"):
        offset = 2
        for _ in range(10_000):
            marker, length = struct.unpack_from(">xBH", data, offset)
            if marker in _JPEG_FRAMES:
                height, width = struct.unpack_from(">HH", data, offset + 5)
                return width, height, data.rfind(b"\xff\xd9") > offset
            offset += 1 if marker == 0xFF else length + 2
    return None
