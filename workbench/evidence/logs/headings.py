"""What a heading says: a finding's id and title, or which part of a report it opens."""

import re
from typing import Literal, NamedTuple

from workbench.evidence.logs.lines import plain

Part = Literal["", "issues", "findings", "recap", "general"]

_NAMED = re.compile(
    r"\W{0,12}+(?:"
    r"(?i:(?P<noun>finding|issue|bug|defect|problem|candidate"
    r"|entry)(?:(?: ?#| no\.? ?| )(?P<number>\d{1,6})\b(?!\.\d|%)"
    r"|(?= ?[:：])| (?=[A-Z]{1,8}-?\d)))?"
    r"(?P<id>(?!P\d\b)(?:A11Y-|[A-Z]{1,8}(?:-[A-Z]{1,8})?[-_]?|[Ff]|Bug-|Issue-|Finding-)"
    r"\d{1,6}(?:\.\d{1,3})?[a-z]?\b)?"
    r"(?P<ordinal>\d{1,4}(?:\.\d{1,3})*(?:[.):](?!\d)|(?= [—–-])|$)|(?<=#)\d{1,4}\b)?)"
)
# An id that does not open its heading: "[High] F3: …" and "… (F3)".
_MOVED_ID = re.compile(
    r"^\[[^\]]{1,24}\] ((?:F-?|BUG-|ISSUE-)\d{1,6})\b[ :.—–-]*| [(\[]((?:F-?|BUG-|ISSUE-)\d{1,6})[)\]]$"
)
_FINDING_ID = re.compile(r"(?i)(?:.*-)?(?:f|b|c|h|d|i|bug|issue|iss|def|defect|finding|ux|ui|qa|a11y)[-_]?\d")
_ISSUES = frozenset(
    """
    issue issues bug bugs defect defects problem problems blockers
    """.split()  # noqa: SIM905
)
_FINDINGS = frozenset(["findings", "candidates", "entries", "anomalies", "investigations"])
_FILLER = frozenset(
    """
    found detected discovered identified observed confirmed verified dismissed open new known other all the and of
    critical high medium low major minor severity priority detailed details list key ui ux visual functional p
    """.split()  # noqa: SIM905
)
_RECAP = frozenset(
    """
    fixes fixed fix resolved resolutions remediation recommendations summary recap conclusion conclusions retest
    template format passes passed pass positive
    """.split()  # noqa: SIM905
)
_GENERAL = frozenset(
    """
    log logs report notes qa hunt session run results journal appendix overview
    """.split()  # noqa: SIM905
)


class Heading(NamedTuple):
    id: str  # As the log gives it; "Finding 3" gives F3.
    title: str
    names_finding: bool  # By a word or an id that is used for findings, and not for test cases, say.
    numbered: bool
    part: Part


def read_heading(text: str) -> Heading:
    text = plain(text)
    named = _NAMED.match(text)
    assert named  # Every part of the pattern is optional.
    noun, number, given, ordinal = named.group("noun", "number", "id", "ordinal")
    if ordinal and not (noun or given):
        inner = _NAMED.match(text, named.end())  # As in "1. BUG-7: …".
        if inner and (inner["id"] or inner["noun"]):
            named = inner
            noun, number, given = named.group("noun", "number", "id")
    if not (number or given) and (moved := _MOVED_ID.search(text)):
        title = text[moved.end() :] if moved[1] else text[named.end() if ordinal else 0 : moved.start()]
        return Heading(moved[1] or moved[2], title.strip(" :"), True, bool(ordinal), "")
    rest = text[named.end() :]
    known = bool(noun or (given and _FINDING_ID.match(given)))
    if given and not known and not re.match(r"[\])]| ?(?:[:：.—–|]|- |$)", rest):
        given = None  # "HTTP500 on login" begins with a word.
    title = rest.lstrip(" :：.)]—–|·").removeprefix("- ") if noun or given or ordinal else text.lstrip("-*+• ")
    part: Part = "" if known or given else _part(title)
    return Heading(given or (f"F{int(number)}" if number else ""), title.rstrip(" :"), known, bool(ordinal), part)


def _part(title: str) -> Part:
    words = re.findall(r"[^\W\d_]+", re.sub(r"\([^()]*\)", "", title[:200]).lower())
    own = set(words) - _FILLER
    if not own - _ISSUES - _FINDINGS:
        return "issues" if own & _ISSUES else "findings" if own else "general" if words else ""
    rest = own - _ISSUES - _FINDINGS
    if rest & _RECAP and (len(rest - _RECAP) <= 1 or words[0] in ("fixes", "recommendations")):
        return "recap"
    return "general" if rest & _GENERAL and len(rest - _GENERAL) <= 1 else ""


def names_report(title: str) -> bool:
    """Whether a top heading is the name of the whole document."""
    return not (_GENERAL | _FINDINGS | {"bugs", "issues"}).isdisjoint(re.findall(r"[a-z]+", title.lower()))
