"""`file:line` in someone's prose, and the file that it means in the app's source."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.folders import MIB, is_hidden, list_files, read_bytes

MAX_SOURCE_BYTES = 4 * MIB
_KINDS = (
    "tsx?|jsx?|[cm]js|swift|mm?|h|hpp|cc?|cpp|cs|kts?|java|dart|py|rb|go|rs|php|qml|vue|svelte|s?css|html|xml|json"
    "|ya?ml|toml|plist|strings|gradle|sql|sh|lua|exs?|scala"
)
# Routers name folders `(game)` and `[id]`. Any other bracket belongs to the sentence.
_PART = r"(?:[\w@.+~-]|\([\w.-]{1,40}\)(?=[/\\])|\[{1,2}[\w.-]{1,40}\]{1,2}(?=[/\\.]))"
_PATH = rf"(?<![\w@.+~/\\-])(?:[A-Z]:)?[/\\]?(?:{_PART}{{1,120}}+[/\\]){{0,24}}{_PART}{{1,120}}\.(?:{_KINDS})\b"
_LINES = r"(\d{1,7})(?:[-–]L?(\d{1,7}))?(?!\d)"
# Not compiled here, since the window imports this before its first paint.
CITATION = (
    rf"({_PATH})(?::L?|#L|`?,? \(?(?:at |on )?[Ll]ines? ){_LINES}(?::\d+)?|\b[Ll]ines? {_LINES} (?:of|in) `?({_PATH})"
)
_HINT = re.compile(r":L?\d|#L\d|ines? \d")


class Citation(NamedTuple):
    start: int
    end: int
    path: str
    line: int
    last: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" + (f"-{self.last}" if self.last > self.line else "")


def citations(text: str) -> Iterator[Citation]:
    for found in re.finditer(CITATION, text) if _HINT.search(text) else ():
        path, line, last = found.group(1, 2, 3) if found[1] else found.group(6, 4, 5)
        if not text.endswith(("/", ":"), 0, found.start()) or not path.startswith("/"):  # Not part of a URL.
            yield Citation(*found.span(), path.replace("\\", "/"), int(line), max(int(line), int(last or 0)))


class Source:
    """The files of a source folder. Those that are hidden or lead outside it are not among them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lines = functools.lru_cache(maxsize=32)(self._lines)

    @functools.cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files, refused = list_files(str(self.folder), str(self.folder))
        if "" in refused:
            raise WorkbenchError(f"{self.folder} cannot be read, or is too large. Choose the app's own source folder.")
        by_name = defaultdict(list)
        for file in files:
            by_name[file.rpartition("/")[2].casefold()].append(file)
        return by_name

    def candidates(self, path: str) -> list[str]:
        """The files that a path may mean. It may be cut short, or written from a folder further up."""
        wanted = "/" + path.casefold().removeprefix("./").lstrip("/")
        named = self._by_name.get(wanted.rpartition("/")[2], [])
        within = [file for file in named if wanted.endswith(f"/{file.casefold()}")]
        if within and (len(longest := max(within, key=len)) + 1 < len(wanted) or "/" in longest):
            return [longest]
        return sorted((file for file in named if f"/{file.casefold()}".endswith(wanted)), key=len)

    def _lines(self, file: str) -> list[str]:
        return decode(read_bytes(self.folder / file, MAX_SOURCE_BYTES)).removesuffix("\n").split("\n")


def is_foreign(citation: Citation) -> bool:
    """Whether it names a library's file, as a stack trace does, and not the app's."""
    return any(is_hidden(part) for part in citation.path.split("/") if part not in (".", ".."))
