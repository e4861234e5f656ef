"""What an image's file holds beside its picture."""

import re
import struct
import zlib
from collections.abc import Iterator

from workbench.evidence.folders import MIB

_PNG_PICTURE = frozenset(b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs acTL fcTL fdAT".split())
_WEBP_PICTURE = frozenset({b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"ANIM", b"ANMF"})
_JPEG_NOTES = frozenset({0xE1, *range(0xE3, 0xEE), 0xEF, 0xFE})


def split_metadata(data: bytes) -> tuple[bytes, str]:
    """An image without its metadata, and the text in that metadata. The pixels are not decoded, so they stay exact."""
    picture: list[bytes] = []
    notes: list[bytes] = []
    walk = _png if data.startswith(b"\x89PNG") else _webp if data.startswith(b"RIFF") else _jpeg
    try:
        for is_picture, piece in walk(data):
            (picture if is_picture else notes).append(piece)
    except struct.error:
        return data, ""
    if not any(notes):
        return data, ""
    clean = bytearray(b"".join(picture))
    if walk is _webp:
        struct.pack_into("<I", clean, 4, len(clean) - 8)
        if clean[12:16] == b"VP8X":
            clean[20] &= ~0b1100  # The flags that promise EXIF and XMP.
    # EXIF may hold UTF-16, and runs one value into the next with nothing but a zero byte.
    said = b" ".join(notes).decode(errors="replace")
    return bytes(clean), f"{said} {said.replace(chr(0), '')}"


def _png(data: bytes) -> Iterator[tuple[bool, bytes]]:
    yield True, data[:8]
    at, kind = 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        chunk, at = data[at : at + length + 12], at + length + 12
        yield (True, chunk) if kind in _PNG_PICTURE else (False, b" " + chunk[8:-4] + b" " + _inflated(chunk))
    yield False, data[at:]


def _inflated(chunk: bytes) -> bytes:
    packed = re.match(rb".{4}(?:zTXt[^\0]*\0\0|iTXt[^\0]*\0\x01\0[^\0]*\0[^\0]*\0)", chunk, re.DOTALL)
    try:
        return zlib.decompressobj().decompress(chunk[packed.end() :], MIB) if packed else b""
    except zlib.error:
        return b""


def _webp(data: bytes) -> Iterator[tuple[bool, bytes]]:
    yield True, data[:12]
    at, end = 12, struct.unpack_from("<I", data, 4)[0] + 8
    while at < end:
        kind, length = struct.unpack_from("<4sI", data, at)
        chunk = data[at : at + 8 + length + length % 2]
        yield (True, chunk) if kind in _WEBP_PICTURE else (False, b" " + chunk[8:])
        at += len(chunk)
    yield False, data[end:]


def _jpeg(data: bytes) -> Iterator[tuple[bool, bytes]]:
    yield True, data[:2]
    at = 2
    while data[at : at + 1] == b"\xff" and data[at + 1 : at + 2] != b"\xda":
        marker, length = struct.unpack_from(">xBH", data, at)
        end = at + (1 if marker == 0xFF else length + 2)
        yield (False, b" " + data[at + 4 : end]) if marker in _JPEG_NOTES else (True, data[at:end])
        at = end
    pixels, end_mark, rest = data[at:].partition(b"\xff\xd9")
    yield True, pixels + end_mark
    yield False, rest
