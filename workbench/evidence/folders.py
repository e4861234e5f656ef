"""Reading a folder that is someone else's: only plain files, only inside it, and only so much."""

import os
import re
import stat
from pathlib import Path

from workbench.base.errors import WorkbenchError

MIB = 2**20
MAX_TEXT_BYTES = 64 * MIB
MAX_FILES = 200_000
_DIGITS = re.compile(r"([0-9]+)")
_CLUTTER = frozenset({"__MACOSX", "__pycache__", "node_modules"})


class Unreadable(WorkbenchError):
    """A file that cannot be used. `cause` leaves out its name, for a `Problem` that has the name already."""

    def __init__(self, path: str | Path, cause: str) -> None:
        super().__init__(path, cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{os.path.basename(self.args[0])}: {self.cause}"


def read_bytes(path: str | Path, limit: int) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(path, "This is not a plain file.")
        if status.st_size > limit:
            raise Unreadable(path, f"The file is over the limit of {limit // MIB} MiB.")
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise Unreadable(path, f"The file cannot be read: {error.strerror}.") from error


def require_inside(path: str | Path, root: str) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise Unreadable(path, "This link leads outside the contest and was not followed. Put a copy in its place.")


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def natural(name: str) -> list[str]:
    """A sort key that puts run-2 before run-10."""
    parts = _DIGITS.split(name.casefold())
    parts[1::2] = [digits.zfill(24) for digits in parts[1::2]]
    return [*parts, "", name]


def list_files(folder: str, root: str, skip: frozenset[str] = frozenset()) -> tuple[list[str], dict[str, str]]:
    """The paths from `folder` of the files under it, and the cause for each path that had to be left out.

    `skip` names folders at the top, in lower case. Only links are resolved, which keeps a large run quick.
    """
    files: list[str] = []
    refused: dict[str, str] = {}
    pending, entered = [""], [os.path.realpath(folder)]
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(f"{folder}/{prefix}") as listing:
                entries = [entry for entry in listing if not is_hidden(entry.name)]
        except OSError as error:
            refused[prefix] = f"The folder cannot be read: {error.strerror}."
            continue
        for entry in entries:
            path = prefix + entry.name
            try:
                if not path.isascii() and path != (shown := path.encode(errors="replace").decode()):
                    refused[shown] = "The name is not valid Unicode. Rename it."
                    continue
                if entry.is_symlink():
                    require_inside(entry.path, root)
                if entry.is_file():
                    files.append(path)
                elif not entry.is_dir():
                    refused[path] = "This is a broken link, or not a plain file."
                elif path.lower() not in skip and (not entry.is_symlink() or _is_new(entry.path, entered)):
                    pending.append(path + "/")
            except Unreadable as error:
                refused[path] = error.cause
            except OSError as error:
                refused[path] = f"It cannot be read: {error.strerror}."
        if len(files) + len(pending) > MAX_FILES:
            return [], {"": f"The folder holds over {MAX_FILES:,} files, the limit. Open the run's own folder."}
    return sorted(files), refused


def _is_new(link: str, entered: list[str]) -> bool:
    """Whether a linked folder adds files, rather than leading round to ones that are listed anyway."""
    target = Path(os.path.realpath(link))
    if any(target.is_relative_to(seen) or Path(seen).is_relative_to(target) for seen in entered):
        return False
    entered.append(str(target))
    return True
