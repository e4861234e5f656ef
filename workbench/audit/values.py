"""`value-not-in-evidence`: a number is quoted as seen, and is in none of the cited trees."""

import itertools
import re
from collections.abc import Iterator

from workbench.audit.citations import CITATION
from workbench.audit.evidence import Evidence
from workbench.audit.numbers import among, readings
from workbench.audit.sums import SUM
from workbench.audit.warning import AuditWarning, listed
from workbench.evidence.models import Finding
from workbench.replay.checks.arithmetic import NUMBER

_SEARCHED = 20  # Captures on each side, for a number that the cited ones lack.
_NO_VALUE = re.compile(
    r"```.*?```|\S+\.(?:webp|png|jpe?g|json|xml|md)\b|https?://\S+|\b\d+(?:[-/:.]\d+){2,}\S*|\b\d+:\d\d\b"
    r"|\(\s*\d+,\s+\d+\s*\)|\b\d+ (?:of|out of) \d+ \w+ \(\d+%\)"
    # What a sentence sets up before it tells what is shown: "After a 10% coupon the total reads…".
    r"|(?:^|(?<=[.!?]\s))(?:after|with|when|once|given|using)\b(?:(?![.!?]\s).){0,80}?(?= (?:shows|reads|displays)\b)"
    r"|\b\d+\s?[x×]\s?\d+|\b[xy]\s?[=:≈]?\s?\d+|\bat \d+, \d+\b|#\w+|\b[a-z]+[-_]?\d[\w.-]*"
    r"|\b(?:ios|android|iphone|version|build|wcag|http|status|step|line|tier|figure) \d[\d.]*",
    re.IGNORECASE | re.DOTALL,
)
_WORTH_READING = re.compile(r"\d|```")
_CLAUSE = re.compile(
    r"(?<=[.!?;])\s+|\n|,\s|\s[—–]\s|[()]|\s(?=(?:but|while|whereas|yet|so|and (?:still|it|the|now))\s)"
)
_NOT_SEEN = re.compile(
    r"\b(?:should|ought|expect\w*|would|must|suppos\w+|instead of|rather than|not|never|no|if|correct\w*|true"
    r"|actual(?:ly)? (?:is|cost)|spec\w*"
    r"|typ(?:ed|ing)|enter(?:ed|ing)?|paid|website|server|backend|api|database|docs|e-?mail"
    r"|(?:i|we) (?:added|applied|set|chose|used|deposited|sent)|comput\w+"
    r"|calculat\w+|works? out|adds? up|(?:sums?|comes?) (?:up )?to|right (?:answer|total|value|figure|amount)"
    r"|font|line height|padding|margin of|opacity|contrast|impl\w+|means?"
    r"|missing|e\.g)\b",
    re.IGNORECASE,
)
_INEXACT = re.compile(
    r"(?:\b(?:by|about|around|roughly|approx\w*\.?|nearly|almost|over|under|above|below|than|least|most|up to|some"
    r"|another|extra|(?<!looks )like|such as|for example"
    r"|(?:difference|gap|drop|discrepancy|shortfall|increase|decrease) (?:of|is)|los[te]s?|gain(?:ed|s))"
    r"|[~≈<>=×*+÷])\s*$",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"\s?-?(?:p[tx]s?|dp|points?|pixels?|m?s|sec\w*|min\w*|fps|[kmg]b|times|x|st|nd|rd|th|char\w*|taps?|more|less"
    r"|fewer|short|off"
    r"|too|higher|lower|apart|extra|drop|gap|difference|discrepancy|of the"
    r"|zoom|opacity|opaque|alpha|scale|width|height|wide|tall|brightness|battery|text size|font)\b|\s?[×*=:]\s?[$\d]",
    re.IGNORECASE,
)
_SEEN = re.compile(
    r"\b(?:show(?:s|ed|n|ing)?|reads?|reading|display\w*|says?|said|lists?|reports?|states?|count of"
    r"|value of|there (?:are|is))(?: as)?:?\s*$",
    re.IGNORECASE,
)
_RIGHT = re.compile(r"\s+(?:\w+ ){0,2}(?:expected|correct|right)\b")
_SEEING = re.compile(r"\b(?:show|read|display|say|list|see|saw)\w*", re.IGNORECASE)
_EARLIER = re.compile(
    r"\b(?:was|were|had|before|earlier|previous\w*|from|start\w*|began|bought|original\w*)\b", re.IGNORECASE
)


def value_not_in_evidence(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    cited, figures = evidence.cited(finding), list(_figures(finding))
    trees = [tree for tree in map(evidence.tree, cited if figures else ()) if tree and len(tree.nodes) > 2]
    # What cannot be read may well hold the number.
    if not trees or len(trees) < len(cited) or finding.unresolved:
        return
    shown = sorted(value for each in cited for value in evidence.figures(each).values)
    counted = {word for each in cited for word in evidence.figures(each).words}
    quotes = [
        (number[0] + "%" * number.string.startswith("%", number.end()), values, number.string)
        for number in figures
        if (values := [*map(abs, readings(number))]) and _is_quote(number, counted)
    ]
    known = [values[0] for _, values, _ in quotes if among(values, shown)][:12]
    worked_out = sorted(
        abs(result) for a, b in itertools.combinations(known, 2) for result in (a + b, a - b, a * b, a * b / 100)
    )
    absent, elsewhere = {}, ""
    at = evidence.position[cited[0].id]
    near = sorted(
        evidence.run.captures[max(at - _SEARCHED, 0) : at + _SEARCHED],
        key=lambda each: abs(evidence.position[each.id] - at),
    )
    for written, values, clause in quotes:
        if among(values, shown) or (among(values, worked_out) and not _SEEING.search(clause)):
            continue
        holder = next((each for each in near if among(values, evidence.figures(each).values)), None)
        if not (holder and _EARLIER.search(clause)):
            absent[written] = holder
            elsewhere = elsewhere or (f" {written} is in {holder.id}, which is not cited." if holder else "")
    if absent:
        verb, where = "is" if len(absent) == 1 else "are", listed([each.id for each in cited], 3)
        message = f"{listed(list(absent), 4)} {verb} quoted as seen, and {verb} not in the tree of {where}.{elsewhere}"
        yield AuditWarning("value-not-in-evidence", finding.run, message, finding.address, cited[0].id)


def _figures(finding: Finding) -> Iterator[re.Match[str]]:
    """The numbers that are not expected, typed, measured or worked out, each matched within its clause."""
    checked = "" if finding.method == "source-check" else finding.verification
    for text, told_as_seen in ((finding.observed, True), (finding.title, False), (checked, False)):
        if not re.search(r"\d", text) or not (told_as_seen or _SEEING.search(text)):
            continue
        text = "\n".join(filter(_WORTH_READING.search, text[:3000].split("\n")))
        text = _NO_VALUE.sub(" § ", re.sub(CITATION, " § ", text))
        clauses = (each for each in _CLAUSE.split(SUM.sub(" § ", text)) if told_as_seen or _SEEING.search(each))
        for number in (number for clause in clauses for number in NUMBER.finditer(clause)):
            before, after = number.string[: number.start()], number.string[number.end() :].removeprefix("%")
            if not (
                _NOT_SEEN.search(before) or _INEXACT.search(before) or _MEASURE.match(after) or _RIGHT.match(after)
            ):
                yield number


def _is_quote(number: re.Match[str], counted: set[str]) -> bool:
    """A small whole number is more often the agent's own count, as in "shows 3 rows"."""
    before, after = number.string[: number.start()], number.string[number.end() :]
    in_quotes = len(re.findall(r'["“”]', before)) % 2 == 1
    if in_quotes or not number[0].lstrip("-−–").isdigit() or after[:1] in ("%", "€"):
        return True
    next_word, last_word = re.match(r"\s*(\w*)", after), re.search(r"(\w*)(?: is| of| as| reads|:)?\s*$", before[-40:])
    assert next_word and last_word
    stands_alone = next_word[1] in ("", "in", "on", "for", "after", "where", "although", "instead", "and")
    if _SEEN.search(before) and stands_alone:
        return True
    if last_word[1].casefold() in counted and stands_alone:
        return True
    return next_word[1].casefold() in counted and (len(number["digits"]) > 2 or bool(_SEEN.search(before)))
