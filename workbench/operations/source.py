"""The folder that holds the app's source, and the lines that are cited from it."""

from pathlib import Path
from typing import NamedTuple

from workbench.audit.citations import Source, citations
from workbench.base import settings
from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Contest

AROUND = 200  # Lines shown on each side of a cited one.
_WIDEST = 400
_KINDS = ("Comment", "Keyword", "String", "Number", "Function")


class Excerpt(NamedTuple):
    file: str
    length: int  # Of the file, in lines.
    first: int
    lines: list[list[tuple[str, str]]]  # Each as (kind of token, text).
    cited: range  # Empty if the file has no such line.


def source_folder(contest: Contest) -> Path | None:
    """The one that the user has chosen for this contest, else the contest's own."""
    # The choice is kept by path and not by id, which another contest could copy to get at the folder.
    chosen = settings.read("source", str, "", contest.layout.root)
    if chosen and Path(chosen).is_dir():
        return Path(chosen)
    root = Path(contest.layout.root).resolve()
    own = (root / contest.rules.source).resolve()
    return own if contest.rules.source and own.is_relative_to(root) and own.is_dir() else None


def choose_source(contest: Contest, folder: Path) -> None:
    if not folder.is_dir():
        raise WorkbenchError(f"{folder} is not a folder. Choose the one that holds the app's source.")
    settings.write("source", str(folder.resolve()), contest.layout.root)


def excerpt(folder: Path, cited: str) -> Excerpt:
    """The lines around a `file:line`."""
    from pygments.lexers import TextLexer, find_lexer_class_for_filename

    source, citation = Source(folder), next(citations(cited))
    files = source.candidates(citation.path)
    if not files:
        raise WorkbenchError(f"{folder} has no such file.")
    file = next((each for each in files if citation.line <= len(source.lines(each))), files[0])
    whole = source.lines(file)
    first = max(min(citation.line, len(whole)) - AROUND, 1)
    text = "\n".join(line[:_WIDEST] for line in whole[first - 1 : citation.line + AROUND])
    lexer = (find_lexer_class_for_filename(file) or TextLexer)(stripnl=False, tabsize=4)
    lines: list[list[tuple[str, str]]] = [[]]
    for token, words in lexer.get_tokens(text + "\n"):
        kind = next((each for each in _KINDS if each in tuple(token)), "")
        for number, part in enumerate(words.split("\n")):
            lines += [[]] if number else []
            lines[-1] += [(kind, part)] if part else []
    last = min(citation.last, first + len(lines) - 2)
    return Excerpt(file, len(whole), first, lines[:-1], range(citation.line, last + 1 if citation.line else 0))
