"""Searching a run's trees and logs, directly or through an index on disk."""

import contextlib
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.audit.evidence import outline
from workbench.base.files import replacing
from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Tree
from workbench.evidence.texts import plain


class Hit(NamedTuple):
    run: str
    text: str
    capture: str | None = None
    element: int | None = None
    log: str | None = None
    line: int | None = None
    captures: int = 1  # In an index a text stands once, at its first capture, with how many show it.


def folded(text: str) -> str:
    """Without case, accents, or the kind of space, dash or quote."""
    if not text.isascii():
        text = "".join(
            each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each) not in ("Mn", "Cf", "Cs")
        )
    return plain(text)


def tree_texts(run: Run, capture: Capture, tree: Tree | None) -> Iterator[Hit]:
    first: dict[str, int] = {}
    for at, node in enumerate(tree.nodes if tree else ()):
        first.setdefault(node.text, at)
    return (Hit(run.id, text, capture.id, at) for text, at in first.items() if text)


def log_texts(run: Run) -> Iterator[Hit]:
    for log in run.logs:
        lines = enumerate(map(str.strip, log.text.split("\n")), 1)
        yield from (Hit(run.id, text, log=log.path, line=number) for number, text in lines if text)


class Index:
    """Is shown each tree as the audit reads it, so that none is read twice or kept."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._first: dict[str, Hit] = {}
        self._counts = Counter[str]()
        self._screens: dict[str, str] = {}  # The first capture of each distinct outline.

    def note(self, capture: Capture, tree: Tree | None) -> None:
        for hit in tree_texts(self._run, capture, tree):
            self._first.setdefault(hit.text, hit)
            self._counts[hit.text] += 1
        if tree:
            self._screens.setdefault(_storable("\0".join(sorted(outline(tree)))), capture.id)

    def write(self, file: Path, survey: str) -> None:
        hits = (
            *(hit._replace(captures=self._counts[text]) for text, hit in self._first.items()),
            *log_texts(self._run),
        )
        with replacing(file) as scratch, contextlib.closing(sqlite3.connect(scratch)) as index, index:
            index.execute("PRAGMA synchronous = OFF")
            index.execute("CREATE TABLE texts (folded, run, text, capture, element, log, line, captures)")
            rows = ((folded(hit.text), hit.run, _storable(hit.text), *hit[2:]) for hit in hits)
            index.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            index.execute("CREATE TABLE screens (outline, capture)")
            index.executemany("INSERT INTO screens VALUES (?, ?)", self._screens.items())
            index.execute("CREATE TABLE survey AS SELECT ? AS json", (survey,))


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


def indexed_survey(file: Path) -> str:
    with _opened(file) as index:
        return str(index.execute("SELECT json FROM survey").fetchone()[0])


def indexed_outlines(file: Path) -> dict[str, frozenset[str]]:
    with _opened(file) as index:
        return {capture: frozenset(words.split("\0")) for words, capture in index.execute("SELECT * FROM screens")}
