"""Numbers as screens show them, and sums over them in decimal, to the cent."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal, DecimalException
from typing import Any

from workbench.base.errors import WorkbenchError

NUMBER = re.compile(
    r"""(?P<open>\((?=[$€£¥₹]))? (?P<minus>(?<!\w)[-−–])? (?:[$€£¥₹]\s?(?P<inner>[-−–])?)?
        (?P<digits>(?:(?<![\w.,])[.,])?[0-9]+(?:[.,'’\u00a0\u202f][0-9]+)*)
        (?P<short>(?:[kKMBT]|bn)\b)? (?P<close>\))?""",
    re.VERBOSE,
)
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_RELATIONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_PARTS = (*_OPERATORS, *_RELATIONS, ast.BinOp, ast.UnaryOp, ast.USub, ast.Name, ast.Load, ast.Constant)
_LONGEST = 300


def value_of(number: re.Match[str], decimal_mark: str) -> Decimal:
    """The value of a match of `NUMBER`. One that could be misread is refused."""
    if number["short"]:
        raise WorkbenchError(f"“{number[0]}” is abbreviated, so it cannot be checked to the cent.")
    whole, _, fraction = number["digits"].partition(decimal_mark)
    if not re.fullmatch(r"\d*|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3}", whole) or not re.fullmatch(r"\d*", fraction):
        raise WorkbenchError(
            f"“{number[0]}” is not a number with “{decimal_mark}” before its decimals. Set `decimal_mark`."
        )
    negative = number["minus"] or number["inner"] or (number["open"] and number["close"])
    return Decimal(f"{'-' if negative else ''}{re.sub('[^0-9]', '', whole) or 0}.{fraction}")


def _parse(text: str) -> tuple[ast.Compare, str]:
    source = re.sub(r"(?<![<>=!])=(?!=)", "==", " ".join(text.translate(str.maketrans("×÷−", "*/-")).split()))
    try:
        tree = ast.parse(source, mode="eval").body if len(source) <= _LONGEST else None
    except (SyntaxError, ValueError):
        tree = None
    if isinstance(tree, ast.Compare) and len(tree.ops) == 1:
        parts = list(ast.walk(tree))[1:]
        numeric = all(type(part.value) in (int, float) for part in parts if isinstance(part, ast.Constant))
        if numeric and all(isinstance(part, _PARTS) for part in parts):
            return tree, source
    raise WorkbenchError(f"“{text[:_LONGEST]}” is not one comparison of sums, such as `shares * price = total`.")


def names_in(text: str) -> set[str]:
    return {part.id for part in ast.walk(_parse(text)[0]) if isinstance(part, ast.Name)}


def evaluate(text: str, values: Mapping[str, Decimal]) -> tuple[bool, str]:
    """Whether a comparison is true once each side is rounded to the cent, and what the sides came to."""
    tree, source = _parse(text)

    def value(part: ast.expr) -> Decimal:
        match part:
            case ast.BinOp():
                return Decimal(_OPERATORS[type(part.op)](value(part.left), value(part.right)))
            case ast.UnaryOp():
                return -value(part.operand)
            case ast.Name() if part.id not in values:
                raise WorkbenchError(f"Nothing has been picked as `{part.id}`.")
            case ast.Name():
                return values[part.id]
        return Decimal(ast.get_source_segment(source, part) or "")  # As written, never by way of a float.

    try:
        left, right = (value(side).quantize(Decimal("0.01"), ROUND_HALF_UP) for side in (tree.left, *tree.comparators))
    except DecimalException:
        raise WorkbenchError(f"“{text}” divides by zero, or has a number that is too large.") from None
    return bool(_RELATIONS[type(tree.ops[0])](left, right)), f"The left side is {left:,} and the right is {right:,}."
