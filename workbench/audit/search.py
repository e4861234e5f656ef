"""Searching a run's trees and logs, directly or through an index on disk."""

import contextlib
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.base.files import replacing
from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Tree
from workbench.replay.targets import plain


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


def texts(run: Run, tree_of: Callable[[Capture], Tree | None]) -> Iterator[Hit]:
    """All that can be found in a run: each capture's texts in order, then each line of its logs."""
    for capture in run.captures:
        tree = tree_of(capture)
        first = {node.text: at for at, node in reversed(list(enumerate(tree.nodes))) if node.text} if tree else {}
        yield from (Hit(run.id, text, capture.id, first[text]) for text in sorted(first, key=first.__getitem__))
    for log in run.logs:
        lines = enumerate(map(str.strip, log.text.split("\n")), 1)
        yield from (Hit(run.id, text, log=log.path, line=number) for number, text in lines if text)


def write_index(file: Path, hits: Iterable[Hit], outlines: dict[frozenset[str], str]) -> None:
    """`outlines` has the first capture of each distinct screen."""
    first: dict[object, Hit] = {}
    counts = defaultdict[object, int](int)
    for hit in hits:
        key = hit.text if hit.capture else hit
        first.setdefault(key, hit)
        counts[key] += 1
    with replacing(file) as scratch, contextlib.closing(sqlite3.connect(scratch)) as index, index:
        index.execute("PRAGMA synchronous = OFF")
        index.execute("CREATE TABLE texts (folded, run, text, capture, element, log, line, captures)")
        index.executemany(
            "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((folded(hit.text), hit.run, _storable(hit.text), *hit[2:-1], counts[key]) for key, hit in first.items()),
        )
        index.execute("CREATE TABLE screens (capture, outline)")
        rows = ((capture, _storable("\0".join(outline))) for outline, capture in outlines.items())
        index.executemany("INSERT INTO screens VALUES (?, ?)", rows)


def _storable(text: str) -> str:
    """A tree may hold half of a surrogate pair, where an app has cut a label short."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _opened(file: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True))


def search_index(file: Path, text: str, most: int) -> list[Hit]:
    """In order of first appearance. SQLite does the looking, and lets other threads run meanwhile."""
    query = "SELECT run, text, capture, element, log, line, captures FROM texts WHERE instr(folded, ?) LIMIT ?"
    with _opened(file) as index:
        return [Hit(*row) for row in index.execute(query, (folded(text), most))]


def indexed_outlines(file: Path) -> dict[str, frozenset[str]]:
    with _opened(file) as index:
        return {capture: frozenset(outline.split("\0")) for capture, outline in index.execute("SELECT * FROM screens")}
