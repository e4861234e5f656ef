"""Ballots in JSON: one judge's object, or a list of them."""

import json
import re
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.evidence.ballots.written import Mark, Written

_LINE = "\0line"
_TO_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"[^"\\]*+(?:\\.[^"\\]*+)*+"?)*+([{}]|\Z)')
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


def read(text: str) -> tuple[list[Written], list[str]]:
    document = _parse(_FENCE.sub("", text.removeprefix("\ufeff")))  # Models often hand JSON back in a code fence.
    papers, faults = [], []
    for paper in document if isinstance(document, list) else [document]:
        if not isinstance(paper, dict) or not isinstance(paper.get("votes"), list):
            raise WorkbenchError('this is not a ballot: it has no "votes" list. `workbench ballot` writes a blank one.')
        marks = []
        for number, vote in enumerate(paper["votes"], 1):
            if isinstance(vote, dict) and "vote" in vote:
                marks.append(Mark.of(vote[_LINE], {name: _text(value) for name, value in vote.items()}))
            else:
                line = (vote if isinstance(vote, dict) else paper)[_LINE]
                faults.append(f'line {line}: entry {number} of "votes" has no "vote", so it is not counted.')
        ranking = paper.get("ranking")
        runs = tuple(filter(None, map(_text, ranking))) if isinstance(ranking, list) else ()
        judge, model, family = (_text(paper.get(name)) for name in ("judge", "model", "family"))
        papers.append(Written(judge, marks, model, family, runs))
    return papers, faults


def _text(value: object) -> str:
    text = "" if value is None else str(value).strip()
    # JSON can spell half of a surrogate pair, which could not be stored or printed.
    return text if text.isascii() else text.encode(errors="replace").decode()


def _parse(text: str) -> Any:
    """The document, in which every object has lower-case keys and knows its line."""
    lines = iter(_object_lines(text))

    def finish(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {name.strip().lower(): value for name, value in pairs} | {_LINE: next(lines)}

    try:
        return json.loads(text, object_pairs_hook=finish, strict=False)
    except json.JSONDecodeError as error:
        raise WorkbenchError(f"line {error.lineno} is not valid JSON ({error.msg}), so no vote is counted.") from None
    except (RecursionError, ValueError):
        raise WorkbenchError("this is not a ballot: its JSON is nested too deeply or holds a huge number.") from None


def _object_lines(text: str) -> list[int]:
    """The line on which each object opens, in the order in which they close, as the parser finishes them."""
    closed, opened = [], []
    line, counted = 1, 0
    for token in _TO_NEXT_BRACE.finditer(text):
        if token[1] == "{":
            line, counted = line + text.count("\n", counted, token.end()), token.end()
            opened.append(line)
        elif token[1] == "}" and opened:
            closed.append(opened.pop())
    return closed
