"""`value-not-in-evidence`: a number is quoted as seen, and is in none of the cited trees."""

import itertools
import re
from collections.abc import Iterator
from decimal import Decimal

from workbench.audit.citations import CITATION
from workbench.audit.evidence import Evidence
from workbench.audit.numbers import last_digit, readings
from workbench.audit.sums import SUM
from workbench.audit.warning import AuditWarning, listed
from workbench.evidence.models import Finding
from workbench.evidence.screen import Tree
from workbench.replay.checks.arithmetic import NUMBER

_MOST_SEARCHED = 60  # Captures, for a number that the cited ones lack.
_NO_VALUE = re.compile(
    r"```.*?```|\S+\.(?:webp|png|jpe?g|json|xml|md)\b|https?://\S+|\b\d+(?:[-/:.]\d+){2,}\S*|\b\d+:\d\d\b"
    r"|\(\s*\d+,\s+\d+\s*\)"
    r"|\b\d+\s?[x×]\s?\d+|\b[xy]\s?[=:≈]?\s?\d+|\bat \d+, \d+\b|#\w+|\b[a-z]+[-_]?\d[\w.-]*"
    r"|\b(?:ios|android|iphone|version|build|wcag|http|status|step|line|tier|figure) \d[\d.]*",
    re.IGNORECASE | re.DOTALL,
)
_CLAUSE = re.compile(
    r"(?<=[.!?;])\s+|\n|,\s|\s[—–]\s|[()]|\s(?=(?:but|while|whereas|yet|so|and (?:still|it|the|now))\s)"
)
_NOT_SEEN = re.compile(
    r"\b(?:should|ought|expect\w*|would|must|suppos\w+|instead of|rather than|not|never|no|if|correct\w*|true"
    r"|actual(?:ly)? (?:is|cost)|spec\w*"
    r"|typ(?:ed|ing)|enter(?:ed|ing)?|paid|(?:i|we) (?:added|applied|set|chose|used|deposited|sent)|comput\w+"
    r"|calculat\w+|works? out|adds? up|sums? (?:up )?to|impl\w+|means?"
    r"|missing|e\.g)\b",
    re.IGNORECASE,
)
_INEXACT = re.compile(
    r"(?:\b(?:by|about|around|roughly|approx\w*\.?|nearly|almost|over|under|above|below|than|least|most|up to|some"
    r"|another|extra"
    r"|(?:difference|gap|drop|discrepancy|shortfall|increase|decrease) (?:of|is)|los[te]s?|gain(?:ed|s))"
    r"|[~≈<>=×*+÷])\s*$",
    re.IGNORECASE,
)
_MEASURE = re.compile(
    r"\s?-?(?:p[tx]s?|dp|points?|pixels?|m?s|sec\w*|min\w*|fps|[kmg]b|times|x|st|nd|rd|th|char\w*|taps?|more|less"
    r"|fewer|short|off"
    r"|too|higher|lower|apart|extra|drop|gap|difference|discrepancy|of the)\b|\s?[×*=:]\s?[$\d]",
    re.IGNORECASE,
)
_SEEN = re.compile(
    r"\b(?:show(?:s|ed|n|ing)?|reads?|reading|display\w*|says?|said|lists?|reports?|states?|count of"
    r"|value of|there (?:are|is))(?: as)?:?\s*$",
    re.IGNORECASE,
)
_SEEING = re.compile(r"\b(?:show|read|display|say|list|see|saw)\w*", re.IGNORECASE)
_EARLIER = re.compile(
    r"\b(?:was|were|had|before|earlier|previous\w*|from|start\w*|began|bought|original\w*)\b", re.IGNORECASE
)


def value_not_in_evidence(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    cited = evidence.cited(finding)
    trees = [tree for tree in map(evidence.tree, cited) if tree and sum(bool(n.text) for n in tree.nodes) > 1]
    # What cannot be read may well hold the number.
    if not trees or len(trees) < len(cited) or finding.unresolved:
        return
    shown = {value for tree in trees for value in _values(tree)}
    quotes = list(_quotes(finding, {word for tree in trees for word in _counted_words(tree)}))
    known = [values[0] for _, values, _ in quotes if _among(values, shown)][:12]
    worked_out = {
        abs(result) for a, b in itertools.combinations(known, 2) for result in (a + b, a - b, a * b, a * b / 100)
    }
    absent, elsewhere = {}, ""
    at = evidence.position[cited[0].id]
    near = sorted(evidence.run.captures, key=lambda each: abs(evidence.position[each.id] - at))[:_MOST_SEARCHED]
    for written, values, clause in quotes:
        if _among(values, shown) or (_among(values, worked_out) and not _SEEING.search(clause)):
            continue
        holder = next((c for c in near if (tree := evidence.tree(c)) and _among(values, _values(tree))), None)
        if not (holder and _EARLIER.search(clause)):
            absent[written] = holder
            elsewhere = elsewhere or (f" {written} is in {holder.id}, which is not cited." if holder else "")
    if absent:
        verb, where = "is" if len(absent) == 1 else "are", listed([each.id for each in cited], 3)
        message = f"{listed(list(absent), 4)} {verb} quoted as seen, and {verb} not in the tree of {where}.{elsewhere}"
        yield AuditWarning("value-not-in-evidence", finding.run, message, finding.address, cited[0].id)


def _values(tree: Tree) -> set[Decimal]:
    text = "\n".join(node.text for node in tree.nodes)
    # Apps group digits with spaces, abbreviate them, and draw the cents as an element of their own.
    text += re.sub(r"(?<=\d) (?=\d{3}\b)|(?<=\d)\n(?=[.,]\d)|(?<=\d)(?:[kKMBT]|bn)\b", "", f"\n{text}")
    return {abs(value) for number in NUMBER.finditer(text) for value in readings(number)}


def _among(values: list[Decimal], shown: set[Decimal]) -> bool:
    """A quote may leave off decimals."""
    return any(
        value in shown
        or any(0 < each - value < last_digit(value) or 0 < value - each <= last_digit(value) / 2 for each in shown)
        for value in values
    )


def _counted_words(tree: Tree) -> Iterator[str]:
    """The words that the screen puts a figure to, as "days" in "30 days left"."""
    texts = [node.text.casefold() for node in tree.nodes if node.text]
    for before, text in itertools.pairwise(["", *texts]):
        if any(map(str.isdigit, text)):
            yield from re.findall(r"[^\W\d]{3,}", text) or re.findall(r"[^\W\d]{3,}", before)


def _quotes(finding: Finding, counted: set[str]) -> Iterator[tuple[str, list[Decimal], str]]:
    """Each number that is said to be on the screen: as written, its readings, and its clause."""
    for text, told_as_seen in ((finding.observed, True), (finding.title, False), (finding.verification, False)):
        text = _NO_VALUE.sub(" § ", re.sub(CITATION, " § ", text[:3000]))
        for clause in _CLAUSE.split(SUM.sub(" § ", text)):
            if not told_as_seen and (not _SEEING.search(clause) or (text and finding.method == "source-check")):
                continue
            for number in NUMBER.finditer(clause):
                before, after = clause[: number.start()], clause[number.end() :]
                if _NOT_SEEN.search(before) or _INEXACT.search(before) or _MEASURE.match(after.removeprefix("%")):
                    continue
                if re.match(r"%?\s+(?:\w+ ){0,2}(?:expected|correct|right)\b", after):
                    continue
                if (values := [*map(abs, readings(number))]) and _is_quote(number, before, after, counted):
                    yield number[0] + "%" * after.startswith("%"), values, clause


def _is_quote(number: re.Match[str], before: str, after: str, counted: set[str]) -> bool:
    """A small whole number is more often the agent's own count, as in "shows 3 rows"."""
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
