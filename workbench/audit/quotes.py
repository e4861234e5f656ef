"""`bad-source`: a cited `file:line` does not exist, or does not hold the quoted code."""

import re
from collections.abc import Iterator

from workbench.audit.citations import Citation, Source, citations, is_foreign
from workbench.audit.warning import quoted
from workbench.evidence.folders import Unreadable

_REACH = 600  # Characters on each side of a citation in which its quote may stand.
_NEAR = 1  # Lines by which a citation may be out.
_CODE = re.compile(r"```\w*\n(.*?)```|`([^`\n]+)`|[\"“]([^\"”\n]*[=({<;][^\"”\n]*)[\"”]", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\s*(?:\n|[-*#|]|\d+\.|\w+:)|\s\|\s")
_NOT_THERE = re.compile(
    r"\b(?:no|not|never|without|lacks?|missing|omits?|instead of|rather than|should|needs?|ought|fix|add|try"
    r"|chang\w+ (?:it )?to"
    r"|so|which|shows?|displays?|renders?|treats?|when|if|for|prints?|produc\w+|giv\w+|yields?)\b|n['’]t\b"
    r"|^ (?:to|with) ",  # As in "change app.py:3 to `x = 2`".
    re.IGNORECASE,
)
_NOT_CODE = re.compile(r"[^a-zA-Z]*|\S+\.(?:webp|png|jpe?g|tsx?|jsx?|swift|py|qml|kt|json)(?::[\d-]+)?")


def wrong_citations(text: str, source: Source) -> Iterator[tuple[Citation, str]]:
    cited = list(citations(text))
    for at, citation in enumerate(cited):
        if is_foreign(citation):
            continue
        low = max(cited[at - 1].end if at else 0, citation.start - _REACH)
        high = min(cited[at + 1].start if at + 1 < len(cited) else len(text), citation.end + _REACH)
        before, after = text[low : citation.start].removesuffix("`"), text[citation.end : high]
        after = (
            after.removeprefix("`") if text.endswith("`", 0, citation.start) or text[citation.start] in "lL" else after
        )
        quotes = _following(after) + _leading(before, shared=bool(at) and low == cited[at - 1].end)
        faults = [_fault(source, file, citation, quotes) for file in source.candidates(citation.path)[:20]]
        if all(faults):
            yield citation, faults[0] if faults else f"{citation} is cited, and the source has no such file."


def _masked(text: str) -> str:
    return _CODE.sub(lambda code: "_" * len(code[0]), text)


def _codes(text: str) -> list[str]:
    found = (next(filter(None, code.groups()), "") for code in _CODE.finditer(text))
    return [code for code in found if not _NOT_CODE.fullmatch(code)]


def _following(text: str) -> list[str]:
    """What is quoted in the rest of the sentence, up to any word that says it is not in the file."""
    if fenced := re.match(r"[^\n`]{0,60}\n\s*(```.*?```)", text, re.DOTALL):
        return [] if _NOT_THERE.search(text, 0, fenced.start(1)) else _codes(fenced[1])
    ends = (found.start() for pattern in (_SENTENCE_END, _NOT_THERE) if (found := pattern.search(_masked(text))))
    return _codes(text[: min(ends, default=None)])


def _leading(text: str, *, shared: bool) -> list[str]:
    """What is quoted right before, as in "`x = 1` (app.py:3)"."""
    text = text.removeprefix("`") if shared and text.count("`") % 2 else text
    start = max((found.end() for found in _SENTENCE_END.finditer(_masked(text))), default=0)
    masked = _masked(text[start:])
    close = re.search(r"_,? (?:\(|(?:(?:is|was|set|found|appears) ){0,2}(?:at|in|on|from) )$", masked)
    return _codes(text[start:])[-1:] if close and not _NOT_THERE.search(masked) else []


def _squeezed(code: str) -> str:
    return re.sub(r"[\s;,]", "", code).translate(str.maketrans("'“”‘’`", '"' * 6))


def _fault(source: Source, file: str, citation: Citation, quotes: list[str]) -> str:
    try:
        lines = source.lines(file)
    except Unreadable:
        return ""
    if not 0 < citation.line <= len(lines):
        return f"{citation} is cited, and the file ends at line {len(lines)}."
    squeezed = [*map(_squeezed, lines)]
    for quote in quotes:
        # A bare name may be the function that the line stands in.
        if name := re.fullmatch(r"<?([\w.]+)(?:\(\)| ?/?>)?", quote):
            if any(name[1].rpartition(".")[2] in line for line in lines):
                return ""
            continue
        reach = _NEAR + quote.count("\n") + len(quote) // 30
        near = "".join(squeezed[max(citation.line - 1 - _NEAR, 0) : citation.last + reach])
        if all(_squeezed(re.sub(r"(?m)^\s*\d+[:|]|\s//.*", "", part)) in near for part in re.split(r"…|\.\.\.", quote)):
            return ""
    if not quotes:
        return ""
    holder = next((number for number, line in enumerate(squeezed, 1) if _squeezed(quotes[0]) in line), None)
    elsewhere = f"It is on line {holder}." if holder else "No line of the file does."
    return f"{citation} does not hold {quoted(quotes[0])}. {elsewhere}"
