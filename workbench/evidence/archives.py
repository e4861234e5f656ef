"""Zips, unpacked once into the user's data folder."""

import contextlib
import hashlib
import os
import shutil
import stat
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import msgspec

from workbench.base import paths
from workbench.evidence.folders import MAX_FILES, MIB, Unreadable, is_hidden
from workbench.evidence.models import Problem

MAX_UNPACKED_BYTES = 4096 * MIB
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_SKIPPED = "skipped.json"
_ORIGIN = "origin"


@contextlib.contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """A zip that is within the limits. No member yields more than its stated size, so the sum can be trusted."""
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE:
        raise Unreadable(path, "This is not a zip, or it is cut short. Copy or download it again.") from None
    with archive:
        members = archive.infolist()
        if len(members) > MAX_FILES:
            raise Unreadable(path, f"The zip holds over {MAX_FILES:,} files, the limit.")
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise Unreadable(path, f"The zip unpacks to over {MAX_UNPACKED_BYTES // 2**30} GiB, the limit.")
        if any(member.flag_bits & 1 for member in members):
            raise Unreadable(path, "The zip has a password. Unpack it, and open the folder.")
        # zipfile puts no bound on one step of unpacking the other methods.
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise Unreadable(path, "The zip is compressed in an unusual way. Unpack it, and open the folder.")
        yield archive


@contextlib.contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `folder` once it is whole. Another process may get there first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".part-", dir=folder.parent))
    try:
        yield scratch
        try:
            scratch.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def unpack(path: Path) -> Path:
    """The folder, named as the zip is, that holds its files."""
    name, place = path.stem.strip(".") or "zip", os.fsencode(path)
    with open_zip(path) as archive:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.sha256(place)).hexdigest()
        folder = _cache() / digest[:24]
        if not folder.is_dir():
            with filling(folder) as scratch:
                (target := scratch / "files" / name).mkdir(parents=True)
                causes = ((member.filename, _extract(archive, member, target)) for member in archive.infolist())
                (scratch / _ORIGIN).write_bytes(place)
                (scratch / _SKIPPED).write_bytes(msgspec.json.encode([Problem(*each) for each in causes if each[1]]))
    return folder / "files" / name


def skipped(root: str) -> tuple[Problem, ...]:
    """What could not be unpacked from the zip that `root` came out of."""
    return msgspec.json.decode(_note(root, _SKIPPED), type=tuple[Problem, ...])


def origin(root: str) -> Path:
    """The zip that `root` came out of."""
    return Path(os.fsdecode(_note(root, _ORIGIN)))


def _note(root: str, name: str) -> bytes:
    return (_cache() / Path(root).relative_to(_cache()).parts[0] / name).read_bytes()


def _cache() -> Path:
    return (paths.home() / "cache" / "zips").resolve()


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> str:
    """Write one member, or say why not."""
    name = member.filename
    if not member.flag_bits & 0x800:
        with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
            name = name.encode("cp437").decode()
    place = PureWindowsPath(name)
    if place.anchor or ".." in place.parts:
        return "This path in the zip leads outside it, and was not unpacked."
    if not place.parts or name.endswith(("/", "\\")) or is_hidden(place.name) or "__MACOSX" in place.parts:
        return ""
    if stat.S_ISLNK(member.external_attr >> 16):
        return "This is a link in the zip, and was not unpacked. Zip a copy of the file instead."
    target = folder.joinpath(*place.parts)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as source, target.open("xb") as copy:
            shutil.copyfileobj(source, copy)
    except DAMAGE:
        target.unlink(missing_ok=True)
        return "This file is damaged in the zip. Copy or download the zip again."
    except (FileExistsError, NotADirectoryError):
        return "The zip holds this name twice. The first was kept."
    modified = time.mktime((*member.date_time, 0, 0, -1))  # Captures may be ordered by it.
    os.utime(target, (modified, modified))
    return ""
