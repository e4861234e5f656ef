"""`bad-arithmetic`: a sum written in a log is wrong, beyond rounding."""

import itertools
import re
from collections.abc import Iterator
from decimal import Decimal, DecimalException
from typing import NamedTuple

from workbench.audit.numbers import last_digit, readings
from workbench.audit.warning import quoted
from workbench.replay.checks.arithmetic import NUMBER

_SIGNS = {"+": "+", "plus": "+", "-": "-", "−": "-", "–": "-", "minus": "-", "less": "-", "/": "/", "÷": "/"}
_SIGNS |= {"divided by": "/", "multiplied by": "*"} | dict.fromkeys(
    ("*", "\\*", "×", "x", "·", "times", "@", "of"), "*"
)
_FIGURE = r"[-−–+]?(?:[$€£¥₹] ?[-−–]?)?\d++(?:[.,'’\u00a0\u202f]\d++)*+(?: ?[%€])?"
_WORDS = r"plus|minus|less|times|divided by|multiplied by|x"
_OPERATOR = rf"(?:[-+−–/÷×·@]|\\?\*|(?<![a-z])(?:{_WORDS})(?![a-z])|(?<=% )of\b)"
_EQUALS = r"(?:==?|≈|~=|→|->|\b(?:equals|is|makes|gives|comes to|should be|should equal)\b)(?: ?(?:~|about|roughly))?"
_NO_LABEL = rf"{_WORDS}|equals|is|makes|gives|comes|should|and|but|so|or|of|at|in|on|to|not"
_LABEL = rf"(?: (?!(?:{_NO_LABEL})\b)[a-z]++){{0,2}}(?: \([a-z ]{{1,24}}\))?"
_NAME = r"(?:(?<= )[a-z]{3,}+ )?"
_TERM = rf"\(*+{_FIGURE}\)*+(?![a-wyz]|x(?! ?[$\d])|:\d){_LABEL}\)*+"
_SIDE = rf"{_TERM}(?: {{0,2}}{_OPERATOR} {{0,2}}{_NAME}{_TERM}){{0,30}}"
SUM = re.compile(
    rf"(?<![\w.,:/$€£¥₹])(?={_TERM} {{0,2}}(?:{_OPERATOR}|=)){_SIDE}(?: {{0,2}}{_EQUALS} {{0,2}}(?:\*\*|`)?{_SIDE})+",
    re.IGNORECASE,
)
_TWO_FIGURES = re.compile(r"^[^\d\n]*+\d++[^\d\n]++\d.*", re.MULTILINE)  # A quick sieve for lines.
_TOKEN = re.compile(
    rf"(?P<figure>{_FIGURE})|(?P<operator>{_OPERATOR})|\([a-z ]+\)|(?P<bracket>[()])|[a-z]+", re.IGNORECASE
)
# The sum is part of a longer one with names in it, or is the app's own and quoted as the fault.
_NOT_OWN = re.compile(
    r"(?:\w [-+−×*/÷x^]|[+×÷^√]|\b(?:plus|minus|times|sqrt|round|floor|ceil|abs|max|min|mod|version))\s*(?:[a-z]+ )?$"
    r"|\b(?:shows?|displays?|says|reads|prints|claims|thinks|got|actual"
    r"|(?:app|it) (?:computes|calculates|has))(?: that)?:? [`'\"“]?$|[\"“]$",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"\s?(?:[+×÷^/]|[-−*] ?[a-z(]+\s*[=)])|[^.\n]{0,12}\b(?:is wrong|is false|incorrect)|\s?\?")
_DATE = re.compile(r"\b\d{4}([-/])\d\d\1\d\d\b|\b\d\d?/\d\d?/\d{4}\b")
_UNIT = re.compile(r"\d ?(h|hour|min|s\b|sec|ms|day|week|month|year|[kmg]b|cent|[kcm]?m\b|k?g\b)", re.IGNORECASE)


class _Figure(NamedTuple):
    value: Decimal
    percent: bool


Token = _Figure | str


def wrong_sums(text: str) -> Iterator[tuple[int, str]]:
    """The offset of each, and what is wrong with it."""
    for found in (each for line in _TWO_FIGURES.finditer(text) for each in SUM.finditer(text, *line.span())):
        written = found[0]
        if _NOT_OWN.search(text[max(found.start() - 40, 0) : found.start()].rpartition("\n")[2]):
            continue
        converts = len({unit.lower()[:2] for unit in _UNIT.findall(written)}) > 1
        if converts or _DATE.search(written) or _GOES_ON.match(text, found.end()):
            continue
        sides = re.split(f"({_EQUALS})", written.replace("**", ""), flags=re.IGNORECASE)
        for left, equals, right in zip(sides[::2], sides[1::2], sides[2::2], strict=False):
            # Without an equals sign, "3-5 is 2", "3/10 is 4" and "44x44 is 20" are a range, a date and a size.
            if equals[0] not in "=≈~" and not re.search(rf" {_OPERATOR} ", left):
                continue
            if (truth := _fault(left, right, bool(re.search("[≈~]|about|roughly", equals)))) is not None:
                sum_ = left if re.search(rf"[\d%a-z)] *{_OPERATOR}", left) else right
                said = quoted(f"{left}{equals}{right}".strip(" ("), 90)
                yield found.start(), f"The log has {said}, but {sum_.strip()} comes to {truth:,f}."
                break


def _fault(left: str, right: str, roughly: bool) -> Decimal | None:
    """What the sum really comes to, unless some fair reading makes the two sides agree."""
    faults = []
    for reading in (0, -1):
        try:
            one, other = _tokens(left, reading), _tokens(right, reading)
            if len(one) == 1:
                one, other = other, one
            if len(one) == 1:
                return None
            # In "2 + 3 = 5 × 2 = 10" each result starts the next sum.
            for result, percent in itertools.product((other, other[:1]), ("share", "plain", "added")):
                if result != ["("] and _agree(one, result, percent, roughly):
                    return None
            truth = _value(one, "share")
            said = next(token for token in other if isinstance(token, _Figure))
            faults.append(
                (truth * (100 if said.percent else 1)).quantize(
                    min(last_digit(said.value), Decimal("0.01") if truth % 1 else 1)
                )
            )
        except (IndexError, ValueError, DecimalException):
            return None
    return faults[0]


def _tokens(side: str, reading: int) -> list[Token]:
    tokens: list[Token] = []
    for token in _TOKEN.finditer(side):
        if (written := token["figure"]) and (number := NUMBER.search(written)):
            value = readings(number)[reading]
            if tokens and (isinstance(tokens[-1], _Figure) or tokens[-1] == ")"):  # Its sign was the operator.
                tokens.append(_SIGNS.get(written[0], "?"))
                value = abs(value)
            tokens.append(_Figure(value, written.endswith("%")))
        elif sign := token["bracket"] or _SIGNS.get((token["operator"] or "").lower()):
            tokens.append(sign)
    # A sum may stand in brackets that open on one side and close on the other.
    while tokens.count("(") > tokens.count(")") and tokens[0] == "(":
        del tokens[0]
    while tokens.count(")") > tokens.count("(") and tokens[-1] == ")":
        del tokens[-1]
    return tokens


def _agree(one: list[Token], other: list[Token], percent: str, roughly: bool) -> bool:
    truth, said = _value(one, percent), _value(other, percent)
    slack = _slack(one, percent) + (_slack(other, percent) if len(other) > 1 else 0)
    if isinstance(result := other[0], _Figure) and len(other) == 1:
        unit = max(last_digit(result.value), Decimal("1e-9")) / (100 if result.percent and percent != "plain" else 1)
        if abs(truth - said) < unit or (truth < 0 < said and abs(truth + said) < unit):  # "…= $20 lost".
            return True
        slack += unit / 2
    return truth == said or abs(truth - said) < max(slack, abs(truth) / 20 * roughly)


def _slack(tokens: list[Token], percent: str) -> Decimal:
    """How far the result can be out because figures with two decimals or more were themselves rounded."""
    exact, slack = _value(tokens, percent), Decimal(0)
    for at, token in enumerate(tokens):
        if isinstance(token, _Figure) and last_digit(token.value) <= Decimal("0.01"):
            nudged = token._replace(value=token.value + min(last_digit(token.value) / 2, abs(token.value) / 90))
            slack += abs(_value([*tokens[:at], nudged, *tokens[at + 1 :]], percent) - exact)
    return slack


def _value(tokens: list[Token], percent: str) -> Decimal:
    """`percent` is how 10% is read: a `share` of one, a `plain` ten, or `added` to what came before."""
    pending = tokens[::-1]

    def factor() -> Decimal:
        token = pending.pop()
        if isinstance(token, _Figure):
            return token.value / 100 if token.percent and percent != "plain" else token.value
        value = total()
        if token != "(" or pending.pop() != ")":
            raise ValueError(token)
        return value

    def product() -> Decimal:
        value = factor()
        while pending and pending[-1] in ("*", "/"):
            value = value * factor() if pending.pop() == "*" else value / factor()
        return value

    def total() -> Decimal:
        value = product()
        while pending and pending[-1] in ("+", "-"):
            sign = 1 if pending.pop() == "+" else -1
            of_it = percent == "added" and isinstance(pending[-1], _Figure) and pending[-1].percent
            value += sign * product() * (value if of_it else 1)
        return value

    value = total()
    if pending:
        raise ValueError(pending)
    return value
