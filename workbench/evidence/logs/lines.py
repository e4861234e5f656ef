"""A log cut into lines, each told by kind. A line that holds several fields is cut again, into one for each.

Logs are only roughly Markdown, and a Markdown parser costs more to import than all of this takes to run.
"""

import re
from typing import Literal

from msgspec import Struct

from workbench.evidence import models

Kind = Literal["blank", "rule", "heading", "field", "row", "code", "text"]

CORE = models.FIELDS
_LABELS = {
    "observed": "observed, observation, observations, observe, what i observed, what i saw, symptom",
    "hypothesis": "hypothesis, hypotheses, hypothesise, hypothesize, suspicion, theory",
    "verification": "verification, verify, verified, verified by, verified via, how verified, how i verified, "
    "verification steps, verification result",
    "verdict": "verdict, final verdict, revised verdict, updated verdict",
    "status": "status, result, conclusion, outcome",
    "method": "method, verification method",
    "severity": "severity, priority, sev, tier",
    "expected": "expected, expected result, expected results, expected behaviour, expected behavior",
    "actual": "actual, actual result, actual results, actual behaviour, actual behavior, observed behaviour, "
    "observed behavior, observed result, current behaviour, current behavior, what happened, what happens",
    "steps": "steps, repro, repro steps, steps to reproduce, to reproduce, reproduction, reproduction steps",
    "description": "description, problem, details, detail",
    "title": "title",
    "id": "id, finding id, bug id, issue id",
    "evidence": "evidence, screenshot, screenshots, capture, captures, proof, see, see also",
    "other": "category, area, url, impact, note, notes, fix, suggested fix, recommendation, root cause, cause, "
    "location, source, file, component, type, confidence, repro video, workaround",
    "screen": "screen",
    "structural": "structural",
    "spec": "spec check",
    "rotation": "rotation",
    "blockers": "blockers, blocker",
    "issues": "issues",
    "action": "action, actions, next action",
}
FIELDS = {label: name for name, labels in _LABELS.items() for label in labels.split(", ")}

ARROW = r"(?:→|⇒|⟶|➜|➔|-{1,2}>|=>)"
BULLET = re.compile(r"[ \t>]*+(?:[-*+•–]|\d{1,3}[.)])[ \t\xa0]+(?:\[[ xX]\] )?")
_TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d[\d:.Z]{0,12}+"
_FIELD = re.compile(
    r"(?:\x1b\[[\d;]*+m)*+"  # Colour codes, in a log saved from a terminal.
    rf"[^\w|\"“]{{0,24}}+(?:(?:\d{{1,3}}[.)]|{_TIME})\W{{1,8}}+)?"
    r"_{0,2}([A-Za-z]++(?: [A-Za-z]++){0,2})(?: \d)?[*_`\]]{0,3}"
    r"(?: ?(\([^()\n]{1,80}\))[*_]{0,3})?"
    rf"(?:[ \t]*+(?:[:：]|{ARROW}|[—–]|-(?=\s))"
    r"(?:[*_]{1,3}(?=\s|$)|(?<=[:：])\*\*(?![^*]*\*\*))?|\.?[*_]{2}(?=\s|$)"
    r"|(?<=[*_\]])(?=\s)|\s*$)"
)
_INLINE = re.compile(
    r"(?<![\w`\"“])(?<!re-)[*_]{0,2}(Observed|Hypothesis|Verification|Verdict)[*_]{0,2}"
    r"(?: ?(\([^()\n]{1,80}\)))?[*_]{0,2}"
    r"(?: ?[:：](?:[*_]{1,2}(?=\s))?|\.\*\*|(?<=\*\*)(?= ))",
    re.IGNORECASE,
)
_JOINT = "→⇒⟶➜➔>|;.,—–-·)*!?。"
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|(?=[A-Z]))")
_RULE = re.compile(r"([-*_=─━—])(?: ?\1){2,}+")
_HIDDEN_OR_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+|<!--)")
BOLD = 7  # The heading level of a line that is all bold.


class Line(Struct, gc=False):
    kind: Kind
    start: int
    end: int  # Before any trailing white space.
    text: str  # For a field, its value on this line; for a heading, its words.
    name: str = ""  # Which field.
    level: int = 0  # Of a heading, or of a field that is written as one.
    indent: int = 0


def split(text: str) -> list[Line]:
    raws = text.replace("\xa0", " ").split("\n")
    lines: list[Line] = []
    opaque = _opaque(raws)
    start = 0
    for number, raw in enumerate(raws):
        if raw.startswith("\ufeff"):
            start, raw = start + 1, raw[1:]
        body = raw.rstrip()
        if not body:
            lines.append(Line("blank", start, start, ""))
        elif number in opaque:
            lines.append(Line(opaque[number], start, start + len(body), body))
        else:
            _add(lines, body, start)
        start += len(raw) + 1
    return lines


def cells(row: str) -> list[str]:
    return [
        cell.strip().replace("\\|", "|")
        for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))
    ]


def plain(text: str) -> str:
    """One line of text without its emphasis."""
    return " ".join(text.replace("**", "").replace("`", "").split()).strip("*_ ")


def _opaque(raws: list[str]) -> dict[int, Kind]:
    """Lines in which nothing is a heading or a field: front matter, comments and code. A fenced log is not code."""
    kinds: dict[int, Kind] = {}
    if raws[0].strip("\ufeff \r") == "---" and len(raws) > 1 and re.match(r"(?!observed|screen)[a-z_]+:", raws[1]):
        end = next((number for number, raw in enumerate(raws[1:60], 1) if raw.strip() == "---"), -1)
        kinds.update(dict.fromkeys(range(end + 1), "blank"))
    opened, mark = 0, ""
    for number, raw in enumerate(raws):
        if not mark and (found := _HIDDEN_OR_FENCE.match(raw)):
            opened, mark = number, found[1]
        if mark == "<!--":
            if "-->" in raw:
                kinds.update(dict.fromkeys(range(opened, number + 1), "blank"))
                mark = ""
        elif mark and number > opened and raw.strip().startswith(mark) and not raw.strip().strip(mark[0]):
            if any(_opens_log(each) for each in raws[opened + 1 : number]):
                kinds[opened] = kinds[number] = "blank"
            else:
                kinds.update(dict.fromkeys(range(opened, number + 1), "code"))
            mark = ""
    return kinds


def _opens_log(raw: str) -> bool:
    found = _FIELD.match(raw)
    return found is not None and (found[1] == "SCREEN" or found[1].lower() in ("observed", "hypothesis"))


def _add(lines: list[Line], body: str, start: int) -> None:
    bare = body.lstrip()
    line = Line("text", start, start + len(body), body, indent=len(body) - len(bare))
    if _RULE.fullmatch(bare):
        above = lines[-1] if lines else line
        alone = len(lines) == 1 or (len(lines) > 1 and lines[-2].kind in ("blank", "rule"))
        if alone and bare[0] in "=-" and above.kind == "text" and not above.text.endswith("."):
            above.kind, above.level, above.end = "heading", 1 if bare[0] == "=" else 2, line.end
            return
        line.kind = "rule"
    elif bare[0] == "|":
        line.kind = "row"
    elif heading := _HEADING.match(body):
        line.kind, line.level, line.text = "heading", len(heading[1]), body[heading.end() :].rstrip("#").strip()
    elif bare.startswith("**") and bare.rstrip(":").endswith("**") and bare.count("**") == 2 and len(bare) < 200:
        line.kind, line.level, line.text = "heading", BOLD, bare
    lines.append(line)
    if line.kind in ("rule", "row"):
        return
    found = _FIELD.match(body)
    value = 0
    if found and (name := FIELDS.get(found[1].lower())):
        value = found.end()
        # A bare "## Issues" opens a part of the report, and a bare "result" ends a wrapped sentence.
        bare_word = value == len(body) and not body.rstrip("*_").endswith((":", "："))
        if bare_word and (name in ("issues", "blockers", "screen", "action") or found[1].islower()):
            return
        line.kind, line.name, line.text = "field", name, f"{found[2] or ''}{body[value:]}".strip()
        if line.level == BOLD:
            line.level, line.text = 0, line.text.removesuffix("**")
    if body.find(":", value) >= 0 or "：" in body or body.find("**", value) >= 0:
        _cut(lines, body, start, value)


def _cut(lines: list[Line], body: str, start: int, value: int) -> None:
    """Cut the last line at each further field that it holds."""
    labels = [
        found
        for found in _INLINE.finditer(body, value)
        if not (found[1].islower() or (found[0].endswith("**") and ":" not in found[0]))
        or body[max(0, found.start() - 4) : found.start()].rstrip()[-1:] in _JOINT
    ]
    if not labels or (len(labels) == 1 and lines[-1].name not in CORE and labels[0][1].lower() != "observed"):
        return
    first = lines[-1]
    head = _unjoined(body[: labels[0].start()])
    first.text = first.text[: max(0, len(first.text) - (len(body) - len(head)))]
    first.end = start + len(head)
    if first.kind == "text":
        first.kind, first.level = "heading", BOLD
    for found, following in zip(labels, [*labels[1:], None], strict=True):
        rest = _unjoined(body[found.end() : following.start()]) if following else body[found.end() :]
        words = f"{found[2] or ''}{rest}".strip()
        lines.append(Line("field", start + found.start(), start + found.end() + len(rest), words, found[1].lower()))


def _unjoined(text: str) -> str:
    return text.rstrip(" \t→⇒⟶➜➔>=|;,—–-·")
