"""The ios-qa blocks, `SCREEN:` to `ACTION:`, and the complaints that are listed in them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.evidence.logs.citations import Citations
from workbench.evidence.logs.drafts import Draft
from workbench.evidence.logs.headings import read_heading
from workbench.evidence.logs.lines import BULLET, CORE, Line, plain
from workbench.evidence.models import Block

_OWN = frozenset({"structural", "spec", "rotation", "blockers", "issues", "action"})
_NOTHING = re.compile(
    r"\W*(?:$|(?:none|n/?a|nil|nothing|no|0|clear|all (?:clear|good)|ok)\W*$|(?:none|n/a|nothing)\s*[(—–,.;:-]"
    r"|(?:none|nothing) (?:found|detected|seen|observed|noted|new|visible|here|so far|yet|on th|at th|to report"
    r"|identified|else|beyond)"
    r"|no (?:\w+ ){0,2}(?:issues?|blockers?|bugs?|problems?|defects?)\b|(?:same as|see|as) (?:above|before))",
    re.I,
)
_SEVERITY = re.compile(r"[\[(]?(critical|high|medium|low|major|minor|blocker|P\d|tier \d)(?:[\])]:?|:| [—–-]) *", re.I)


class Found(NamedTuple):
    block: Block
    lines: range  # Those that are the block's alone. An entry may begin with its `OBSERVED:` and carry on from there.


def find_blocks(text: str, lines: list[Line], citations: Citations) -> list[Found]:
    found = []
    seen: dict[str, int] = {}
    for first, line in enumerate(lines):
        if line.name != "screen":
            continue
        places, stop = _extent(lines, first)
        following = next((each for each in lines[stop : stop + 3] if each.kind != "blank"), None)
        flows = following is not None and following.name in (*CORE[1:], "severity", "expected", "actual", "steps")
        if not _OWN & places.keys():
            above = next((each for each in reversed(lines[max(0, first - 3) : first]) if each.kind != "blank"), line)
            titled = above.kind == "heading" and read_heading(above.text).names_finding
            if "SCREEN" not in text[line.start : line.end] or titled or (flows and "observed" not in places):
                continue
        action = ""
        if "action" in places:
            last = min((place for place in places.values() if place > places["action"]), default=stop)
            action = " ".join(" ".join(each.text for each in lines[places["action"] : last]).split())
        name = plain(line.text)
        block = Block(line.start, lines[stop - 1].end, name, citations.screen(name, seen), action)
        found.append(Found(block, range(first, places.get("observed", stop) if flows else stop)))
    return found


def _extent(lines: list[Line], first: int) -> tuple[dict[str, int], int]:
    """Where each field of the block is, and the index after its last line."""
    places: dict[str, int] = {}
    stop = first + 1
    for index in range(first + 1, len(lines)):
        line = lines[index]
        if line.kind == "blank":
            continue
        apart = index > stop
        if line.name in _OWN or line.name == "observed":
            if line.name in places or (line.name == "observed" and apart and _OWN & places.keys()):
                break
            places[line.name] = index
        elif line.name == "screen" or line.name in CORE or line.kind in ("heading", "rule") or line.level:
            break
        elif line.indent <= lines[first].indent:
            listed = BULLET.match(line.text) and (not apart or not lines[stop - 1].text)
            if not listed and (apart or line.kind != "text" or "idb " in line.text or "action" in places):
                break
        stop = index + 1
    return places, stop


def complaints(text: str, lines: list[Line], blocks: list[Found]) -> Iterator[Draft]:
    """The items under `BLOCKERS:` and `ISSUES:`, or under a heading such as "Issues found"."""
    captures = {index: each.block.capture for each in blocks for index in each.lines}
    for index, line in enumerate(lines):
        if line.name in ("blockers", "issues") or (line.kind == "heading" and read_heading(line.text).part == "issues"):
            for start, end in _items(text, lines, index):
                words = plain(
                    BULLET.sub("", text[start:end], count=1) if BULLET.match(text, start) else text[start:end]
                )
                if _NOTHING.match(words) or words.isdecimal():
                    continue
                heading = read_heading(words)
                words = heading.title if heading.id else words
                severity = _SEVERITY.match(words)
                fields = (
                    {"observed": [words[severity.end() :]], "severity": [severity[1]]}
                    if severity
                    else {"observed": [words]}
                )
                yield Draft(start, end, heading._replace(title=""), "", fields, captures.get(index), claimed=True)


def _items(text: str, lines: list[Line], first: int) -> list[tuple[int, int]]:
    label = lines[first]
    items = [(label.end - len(label.text), label.end)] if label.kind == "field" and label.text else []
    depth = None  # The indent of the list's own bullets.
    for index in range(first + 1, len(lines)):
        line = lines[index]
        if line.kind == "blank":
            continue
        source = text[line.start : line.end]
        apart, inside = lines[index - 1].kind == "blank", line.indent > label.indent
        if line.kind in ("heading", "rule", "row") or line.name in (*_OWN, "screen") or (line.name and not line.indent):
            break
        if BULLET.match(source) and (depth is None or line.indent <= depth):
            if not inside and BULLET.match(text, label.start):
                break
            if depth is None and items and BULLET.match(label.text) is None and label.text.endswith(":"):
                items.clear()  # "two of them:" only introduces the list.
            depth = line.indent
            items.append((line.start + line.indent, line.end))
        elif inside and (not items or (depth is None and _SEVERITY.match(source.lstrip()))):
            items.append((line.start + line.indent, line.end))
        elif items and (inside or not apart):
            items[-1] = (items[-1][0], line.end)
        else:
            break
    return items
