"""Passages of Markdown that can each hold a verdict: an item with its sub-items, a row, a paragraph, a section."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.evidence import vocabulary
from workbench.evidence.logs import lines as log_lines
from workbench.evidence.logs.lines import BULLET, Line, cells, plain
from workbench.evidence.logs.tables import is_divider

_DETAIL = re.compile(
    r"\W*(?:my |final )?(?:verdict|vote|ruling|decision|assessment|reason(?:ing)?|rationale|why|method|evidence|notes?"
    r"|claim|confidence|severity)[*_ ]*:",
    re.IGNORECASE,
)
_VERDICT_COLUMN = re.compile(
    r"(?!.*(?:agent|run|their|log)).*(?:verdict|vote|ruling|decision|assessment|judge?ment|call)"
)
_REASON_COLUMN = re.compile(r"reason|rationale|why|note|comment|method|evidence|confidence|severity|agent")


class Passage(NamedTuple):
    line: int
    text: str
    context: tuple[str, ...]  # The headings and lead-ins above it, the nearest last.
    listed: bool  # An item, a row or a section, and not running text.
    subject: str = ""  # These two are known for a row of a table that has a verdict column.
    verdict: str | None = None


def passages(text: str) -> Iterator[Passage]:
    sources = text.removeprefix("\ufeff").split("\n")
    above: list[tuple[int, str]] = []  # Headings by level, then lead-ins by 10 and their indent.
    header: list[str] = []
    index = 0
    while index < len(sources):
        source, first = sources[index].rstrip(), index
        index += 1
        line = log_lines.split(source)[0]
        if line.kind in ("blank", "rule") or is_divider(line):
            header = header if is_divider(line) else []
            continue
        if line.kind == "row" or (header and "|" in source) or _divided(sources, index):
            if header:
                yield _row(first + 1, source, header, tuple(words for _, words in above) + _ranks(header))
            header = header or [plain(cell).lower() for cell in cells(source)]
            continue
        bullet = BULLET.match(source)
        depth = line.level or 10 + line.indent + (bullet is not None)
        while above and above[-1][0] >= depth:
            above.pop()
        words = source[bullet.end() :] if bullet else source.strip("# \t")
        following = _next(sources, index)
        below = sources[following] if following < len(sources) else ""
        answered = bool(line.level) and _answers(words, below)
        ruled = answered or _DETAIL.match(below)
        nests = BULLET.match(below) and (not bullet or _indent(below) > line.indent)
        lead_in = nests and (words.rstrip("* ").endswith(":") or len(words.split()) <= 2)
        context = tuple(each for _, each in above)
        if not ruled and (line.level or lead_in):
            above.append((depth, words))
            if line.level and re.search(r"\S(?::| [—–-]|\*\*) +\S", words):
                yield Passage(first + 1, words, context, listed=False)
            continue
        index = _end(sources, following + 1 if answered else index, line, bullet is not None)
        yield Passage(
            first + 1, "\n".join([words, *sources[first + 1 : index]]).strip(), context, bool(bullet or ruled)
        )


def _answers(heading: str, below: str) -> bool:
    """Whether a heading names more than a run, and the line under it opens with a bare verdict."""
    verdict = re.split(r"[.!]| [—–-] ", below)[0]
    named = len(re.findall(r"[^\W_]+", heading)) > 2
    return named and not (BULLET.match(below) or below.startswith("#")) and vocabulary.choice(verdict) is not None


def _divided(sources: list[str], index: int) -> bool:
    return any(is_divider(Line("text", 0, 0, source)) for source in sources[index : index + 1])


def _indent(source: str) -> int:
    return len(source) - len(source.lstrip())


def _next(sources: list[str], index: int) -> int:
    while index < len(sources) and not sources[index].strip():
        index += 1
    return index


def _end(sources: list[str], index: int, first: Line, listed: bool) -> int:
    """The index after a passage's last line. Outside lists, a line carries on the one above only in mid-sentence."""
    while (following := _next(sources, index)) < len(sources):
        source = sources[following]
        wrapped = following == index and source[:1].islower() and ":" not in source and not listed
        if not (_DETAIL.match(source) or _indent(source) > first.indent or wrapped):
            break
        index = following + 1
    return index


def _ranks(header: list[str]) -> tuple[str, ...]:
    return ("Ranking",) if header[0] in ("rank", "place") else ()


def _row(line: int, source: str, header: list[str], context: tuple[str, ...]) -> Passage:
    # A "Run" column may hold only the number.
    row = [
        (name, f"run {cell}" if name == "run" and cell.isdecimal() else cell)
        for name, cell in zip(header, cells(source), strict=False)
    ]
    verdicts = [cell for name, cell in row if _VERDICT_COLUMN.match(name)]
    subject = " | ".join(
        cell for name, cell in row if not _VERDICT_COLUMN.match(name) and not _REASON_COLUMN.search(name)
    )
    return Passage(
        line, " | ".join(cell for _, cell in row), context, True, subject, verdicts[-1] if verdicts else None
    )
