"""The lines of the app's source that a bug's reports cite."""

import contextlib
from collections.abc import Iterable, Iterator

from workbench.audit.citations import Citation, Source, citations, is_foreign
from workbench.base.errors import WorkbenchError
from workbench.exports.markdown import fenced, inline

AROUND, MOST_LINES, LONGEST_LINE, MOST_CITATIONS = 3, 30, 240, 8


def excerpts(texts: Iterable[str], source: Source | None) -> Iterator[str]:
    """Markdown for each citation. One that the source does not bear out says so, and shows no other line instead."""
    cited = {str(each): each for text in texts for each in citations(text) if not is_foreign(each)}
    for name, citation in list(cited.items())[:MOST_CITATIONS]:
        told = "The app’s source was not at hand."
        with contextlib.suppress(WorkbenchError):
            told = _excerpt(citation, source) if source else told
        yield f"**{inline(name)}.** {told}"


def _excerpt(citation: Citation, source: Source) -> str:
    files = source.candidates(citation.path)
    if len(files) != 1:
        return "The source has several files of that name." if files else "The source has no such file."
    lines = source.lines(files[0])
    if not 0 < citation.line <= len(lines):
        return f"There is no such line: {inline(files[0])} has {len(lines):,}."
    numbers = range(max(1, citation.line - AROUND), min(len(lines), citation.last + AROUND) + 1)[:MOST_LINES]
    cited, width = range(citation.line, citation.last + 1), len(str(numbers[-1]))
    shown = (f"{'>' if n in cited else ' '} {n:{width}}  {lines[n - 1][:LONGEST_LINE]}" for n in numbers)
    return f"As it is now in {inline(files[0])}:\n\n" + fenced("\n".join(shown))
