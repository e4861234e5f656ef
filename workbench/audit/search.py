"""The index of a run's trees and logs, and searching it."""

import contextlib
import sqlite3
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from workbench.audit.evidence import outline
from workbench.base.files import replacing
from workbench.evidence.models import Run
from workbench.evidence.screen import Tree
from workbench.evidence.texts import plain

# The file takes its place only once it is whole, so it needs no journal.
_TABLES = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE texts (folded, run, text, capture, element, log, line, captures, places);
    CREATE TABLE screens (outline, capture);
    CREATE TABLE notes (name, text);
"""
# For each text of the trees, where it is shown: a capture's position, the element's in its tree, and so on in pairs.
Places = Mapping[str, "array[int]"]


class Hit(NamedTuple):
    run: str
    text: str
    capture: str | None = None
    element: int | None = None
    log: str | None = None
    line: int | None = None
    captures: int = 1  # How many show the text, where it is listed once, at its first capture.


def folded(text: str) -> str:
    """Without case, accents, or the kind of space, dash or quote."""
    if not text.isascii():
        text = "".join(
            each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each) not in ("Mn", "Cf", "Cs")
        )
    return plain(text)


def log_texts(run: Run) -> Iterator[Hit]:
    for log in run.logs:
        lines = enumerate(map(str.strip, log.text.split("\n")), 1)
        yield from (Hit(run.id, text, log=log.path, line=number) for number, text in lines if text)


def tree_texts(run: Run, places: Places) -> list[Hit]:
    """A hit for each capture that shows one of the texts, in the run's order."""
    shown = ((*place, text) for text, own in places.items() for place in zip(own[::2], own[1::2], strict=True))
    return [Hit(run.id, text, run.captures[position].id, element) for position, element, text in sorted(shown)]


class Index:
    """Is shown each tree as the audit reads it, so that none is read twice or kept."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._places: dict[str, array[int]] = defaultdict(lambda: array("I"))
        self._screens: dict[frozenset[str], str] = {}  # The first capture of each distinct outline.

    def note(self, position: int, tree: Tree | None) -> None:
        if tree:
            for element, node in enumerate(tree.nodes):
                if (text := node.text) and (not (own := self._places[text]) or own[-2] != position):
                    own.extend((position, element))
            self._screens.setdefault(outline(tree), self._run.captures[position].id)

    def places(self, text: str) -> Places:
        wanted = folded(text)
        return {each: own for each, own in self._places.items() if wanted in folded(each)}

    def write(self, file: Path, notes: Mapping[str, str]) -> None:
        """`notes` are kept with it, for `indexed_note`."""
        run = self._run
        hits = [
            (Hit(run.id, text, run.captures[own[0]].id, own[1], captures=len(own) // 2), own.tobytes())
            for text, own in self._places.items()
        ]
        hits += ((hit, b"") for hit in log_texts(run))
        rows = ((folded(hit.text), hit.run, _storable(hit.text), *hit[2:], own) for hit, own in hits)
        screens = ((_storable("\0".join(words)), capture) for words, capture in self._screens.items())
        with replacing(file) as scratch, contextlib.closing(sqlite3.connect(scratch)) as index, index:
            index.executescript(_TABLES)
            index.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            index.executemany("INSERT INTO screens VALUES (?, ?)", screens)
            index.executemany("INSERT INTO notes VALUES (?, ?)", notes.items())


def _storable(text: str) -> str:
    """A tree may hold half of a surrogate pair, where an app has cut a label short."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _opened(file: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True))


def search_index(file: Path, text: str, most: int) -> list[Hit]:
    """In order of first appearance. SQLite does the looking, and lets other threads run meanwhile."""
    query = "SELECT run, text, capture, element, log, line, captures FROM texts WHERE instr(folded, ?) LIMIT ?"
    with _opened(file) as index:
        return [Hit(*row) for row in index.execute(query, (folded(text), most))]


def indexed_places(file: Path, text: str) -> Places:
    query = "SELECT text, places FROM texts WHERE log IS NULL AND instr(folded, ?)"
    with _opened(file) as index:
        return {each: array("I", own) for each, own in index.execute(query, (folded(text),))}


def indexed_note(file: Path, name: str) -> str | None:
    with _opened(file) as index:
        return next((text for (text,) in index.execute("SELECT text FROM notes WHERE name = ?", (name,))), None)


def indexed_outlines(file: Path) -> dict[str, frozenset[str]]:
    with _opened(file) as index:
        return {capture: frozenset(words.split("\0")) for words, capture in index.execute("SELECT * FROM screens")}
