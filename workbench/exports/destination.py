"""Where an export may go, and putting a folder there whole."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.base.files import replacing
from workbench.evidence.models import Layout

MARKER = ".workbench-export.json"  # Lists what we wrote, so that a later export knows what it may replace.
_CLUTTER = frozenset({MARKER, ".DS_Store", "Thumbs.db"})
_OPENINGS = (b'{"finding":', b"finding,verdict,bug,family,severity,note,reviewer,reason,", b"<!doctype html><!-- Evid")


def refuse_the_contest(out: Path, layout: Layout, kept: Iterable[Path], *, folder: bool) -> None:
    """`out` is resolved. `kept` are files of the contest that may lie outside its folder."""
    root = Path(layout.root).resolve()
    kept = [root, root.with_name(f"{root.name}.identities.json"), *kept]
    harms = any(_inside(each.resolve(), out) for each in kept)
    if not harms and _inside(out, root):
        if folder:
            raise WorkbenchError(
                f"{out} is inside the contest, where it would be read as evidence. Choose a place outside {root}."
            )
        evidence = out.suffix.lower() not in (".jsonl", ".csv", ".html") or out.name.lower() == "actions.jsonl"
        ballot = out.parent.name.lower() == "judges"
        harms = evidence or ballot or (out.is_file() and not _exported(out))
    if harms:
        raise WorkbenchError(
            f"{out} is part of the contest, or would be read as part of it. An export never changes the contest. "
            "Choose another place."
        )


def _inside(path: Path, outer: Path) -> bool:
    """By identity as well as by name, since a Mac's disk takes `Contest` and `contest` for one folder."""
    same = (each.exists() and each.samefile(outer) for each in (path, *path.parents))
    return path == outer or (outer.exists() and any(same))


def _exported(file: Path) -> bool:
    with file.open("rb") as opened:
        start = opened.read(100)
    return not start or start.startswith(_OPENINGS)


def replacing_file(out: Path) -> contextlib.AbstractContextManager[Path]:
    if out.exists() and not out.is_file():
        raise WorkbenchError(f"{out} is {'a folder' if out.is_dir() else 'not a plain file'}. Name a file to write.")
    return replacing(out)


@contextlib.contextmanager
def replacing_folder(out: Path) -> Iterator[Path]:
    """Yield a scratch folder that takes the place of `out` once it is whole."""
    _refuse_a_strangers(out)
    scratch, earlier = (out.with_name(f".{out.name}.{uuid.uuid4().hex[:8]}.{end}") for end in ("part", "old"))
    try:
        scratch.mkdir()
        yield scratch
        (scratch / MARKER).write_bytes(msgspec.json.encode(sorted(_files(scratch))))
        _refuse_a_strangers(out)  # Again, since writing takes a while.
        with contextlib.suppress(FileNotFoundError):
            out.rename(earlier)
        try:
            scratch.rename(out)
        finally:
            if earlier.exists() and not out.exists():
                earlier.rename(out)
        shutil.rmtree(earlier, ignore_errors=True)
    except OSError as error:
        error.filename, error.filename2 = str(out), None
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        links = (name for name in folders if os.path.islink(Path(parent, name)))
        yield from (
            Path(parent, name).relative_to(folder).as_posix() for name in (*files, *links) if name not in _CLUTTER
        )


def _refuse_a_strangers(out: Path) -> None:
    """Only an empty folder or an earlier export gives way, and only with nothing else in it."""
    if not os.path.lexists(out):
        return
    if not out.is_dir() or out.is_symlink():
        raise WorkbenchError(f"{out} is not a folder, and this format writes one. Choose another name.")
    if Path.cwd().is_relative_to(out):
        raise WorkbenchError(f"{out} is the folder that you are in, which an export would replace. Name a new one.")
    try:
        ours = msgspec.json.decode((out / MARKER).read_bytes(), type=frozenset[str])
    except (OSError, msgspec.DecodeError):
        ours = frozenset()
    if other := next((name for name in _files(out) if name not in ours), None):
        raise WorkbenchError(f"{out} holds {other}, which no export wrote, so it is left as it is. Name a new folder.")
