"""What a run says about its own files, in manifests and `SHA256SUMS`, and whether that still holds."""

import hashlib
import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence import names
from workbench.evidence.documents import load_json, mapping, moment
from workbench.evidence.folders import MAX_TEXT_BYTES, Unreadable, is_hidden, read_bytes, require_inside
from workbench.evidence.images import MAX_IMAGE_BYTES
from workbench.evidence.models import Capture, Integrity, RunSource
from workbench.evidence.runfiles import RunFiles

ALTERED = "The file has changed since its checksum was written."
MISSING = "The file is missing, though the run lists it."
_DIGEST = re.compile(r"\s*(?:sha-?256[:=-]\s*)?([0-9a-f]{64})(?:\s|$)", re.IGNORECASE)
_SUM_LINES = (
    re.compile(r"\\?(?P<digest>[0-9a-fA-F]{64})(?:[ \t]+\*?(?P<path>.+))?"),
    re.compile(r"SHA2?-?256 ?\((?P<path>.+)\) ?= (?P<digest>[0-9a-fA-F]{64})"),
)


class Manifest(Struct, frozen=True, gc=False):
    folder: str
    base: str
    screen: str = ""
    image: str | None = None
    tree: str | None = None
    checksums: tuple[tuple[str, str], ...] = ()
    sequence: float | None = None
    at: datetime | None = None


def read_manifests(files: RunFiles) -> Iterator[Manifest]:
    for path in filter(names.is_manifest, files.ending("json")):
        folder, stem, _ = names.split(path)
        if (text := files.text(path)) is None:
            continue
        try:
            yield _manifest(files, path, folder, stem[: -len(".manifest")], load_json(text))
        except WorkbenchError as error:
            files.complain(path, error)


def _manifest(files: RunFiles, path: str, folder: str, base: str, document: object) -> Manifest:
    if not isinstance(document, dict):
        raise WorkbenchError("This is not a manifest: it should be a JSON object with `image` and `describe`.")
    get = document.get
    listed: list[str | None] = []
    checksums = []
    for entry, kinds, endings in (
        (get("image") or get("screenshot"), names.IMAGES, names.IMAGES),
        (get("describe") or get("tree"), names.TREES, ("describe.json",)),
    ):
        fields = {"path": entry} if isinstance(entry, str) else mapping(entry)
        written = fields.get("path") or fields.get("file")
        file = _as_stored(files, folder + names.base_name(written)) if isinstance(written, str) else ""
        if names.split(file)[2] not in kinds or file.endswith("identities.json"):
            file = ""
        if not file or (file not in files.present and not fields.get("sha256")):
            file = next((name for end in endings if (name := f"{folder}{base}.{end}") in files.present), file)
        listed.append(file or None)
        if file and (stated := fields.get("sha256")):
            if match := _DIGEST.match(str(stated)):
                checksums.append((file, match[1].lower()))
            else:
                files.complain(path, f"What it gives for {names.base_name(file)} is not a SHA-256 checksum.")
    sequence = re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", str(get("sequence")))
    screen = named if isinstance(named := get("screen"), str) else ""
    order = float(sequence[0]) if sequence else None
    return Manifest(folder, base, screen, listed[0], listed[1], tuple(checksums), order, moment(get("captured_at")))


def _as_stored(files: RunFiles, path: str) -> str:
    """macOS may store an accented name in another form than the one that was written down."""
    if path in files.present:
        return path
    forms = (unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
    return next((form for form in forms if form in files.present), path)


def read_sums(files: RunFiles) -> list[tuple[str, str]]:
    """Path and checksum from each of the run's lists of checksums."""
    lists = [path for path in files.paths if "sum" in (low := path.lower()) or "sha256" in low]
    lists = [path for path in lists if names.SUMS.fullmatch(names.base_name(path))]
    by_name = defaultdict(list)
    for path in files.paths if lists else ():
        by_name[names.base_name(path)].append(path)
    sums = []
    for path in lists:
        folder, stem, _ = names.split(path)
        entries, bad = _parse_sums(files.text(path) or "")
        if bad:
            files.complain(path, f"Line {bad[0]} is not a SHA-256 checksum and a file name.")
        for written, digest in entries:
            written = written or stem  # `home.png.sha256` may hold the checksum alone.
            file = _as_stored(files, posixpath.normpath(folder + written))
            if file not in files.present:  # Written from another folder: take the file whose path it ends with.
                name = names.base_name(written)
                fits = [each for each in by_name[name][:50] if f"/{written}".endswith(f"/{each}")]
                if fits or written.startswith(("/", "../")) or ":" in written:
                    file = max(fits, key=len, default=folder + name)
            if file != path and _is_evidence(file):
                sums.append((file, digest))
    return sums


def contest_sums(source: RunSource, files: RunFiles) -> list[tuple[str, str]]:
    """The run's share of a `SHA256SUMS` that covers the whole contest."""
    path = f"{source.root}/SHA256SUMS"
    if source.folder == source.root or files.folder != source.folder or not os.path.lexists(path):
        return []
    try:
        require_inside(path, source.root)
        text = decode(read_bytes(path, MAX_TEXT_BYTES))
    except Unreadable as error:
        files.complain("../SHA256SUMS", error)
        return []
    prefix = source.folder.removeprefix(source.root).lstrip("/") + "/"
    entries, _ = _parse_sums("\n".join(line for line in text.split("\n") if prefix in line))
    listed = ((posixpath.normpath(written), digest) for written, digest in entries)
    own = [(written.removeprefix(prefix), digest) for written, digest in listed if written.startswith(prefix)]
    return [(_as_stored(files, file), digest) for file, digest in own if _is_evidence(file)]


def _is_evidence(path: str) -> bool:
    parts = path.split("/")
    return parts[0].lower() not in names.NOT_EVIDENCE and not any(map(is_hidden, parts))


def _parse_sums(text: str) -> tuple[list[tuple[str, str]], list[int]]:
    """The paths and checksums that `sha256sum`, `shasum` or `openssl` printed, and the numbers of other lines."""
    entries, bad = [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if match := _SUM_LINES[0].fullmatch(line) or _SUM_LINES[1].fullmatch(line):
            entries.append(((match["path"] or "").replace("\\", "/"), match["digest"].lower()))
        elif line and not line.startswith("#"):
            bad.append(number)
    return entries, bad


class Digests(dict[str, str]):
    """The SHA-256 of each file of a run, worked out once. It is empty for a file that cannot be read."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def __missing__(self, path: str) -> str:
        try:
            self[path] = hashlib.sha256(read_bytes(f"{self.folder}/{path}", MAX_IMAGE_BYTES)).hexdigest()
        except Unreadable:
            self[path] = ""
        return self[path]


def check(capture: Capture, digests: Digests) -> tuple[Capture, dict[str, str]]:
    """The capture with its integrity settled, and the cause for each of its files that is at fault."""
    # A listed path that is not one of the capture's files was never found inside the run, so it is not opened.
    own = (capture.image, capture.tree, *capture.crops)
    pairs = ((path, digest, digests[path] if path in own else "") for path, digest in capture.checksums)
    faults = {path: ALTERED if actual else MISSING for path, digest, actual in pairs if actual != digest}
    integrity: Integrity = "missing" if MISSING in faults.values() else "altered" if faults else "ok"
    damage = "; ".join(
        f"{names.base_name(path)} is {'altered' if cause == ALTERED else 'missing'}" for path, cause in faults.items()
    )
    return replace(capture, integrity=integrity, damage=damage), faults
