"""Numbers as people write them, in any country's way."""

import bisect
import contextlib
import itertools
import re
from decimal import Decimal
from typing import NamedTuple

from workbench.base.errors import WorkbenchError
from workbench.evidence.screen import Tree
from workbench.replay.checks.arithmetic import NUMBER, value_of


class Figures(NamedTuple):
    """The numbers on one screen."""

    values: list[Decimal]  # In order, without their signs.
    words: set[str]  # Those that the screen puts a figure to, as "days" in "30 days left".


def readings(number: re.Match[str]) -> list[Decimal]:
    """What a match of `NUMBER` may mean, the English way first: `1,250` is also one and a quarter."""
    found = []
    for mark in ".," if len(number[0]) < 40 else "":
        with contextlib.suppress(WorkbenchError):
            found.append(value_of(number, mark))
    return found


def last_digit(value: Decimal) -> Decimal:
    """What one in its last written place is worth."""
    return Decimal(1).scaleb(int(value.as_tuple().exponent))


def figures_in(tree: Tree | None) -> Figures:
    texts = [node.text for node in tree.nodes if node.text] if tree else []
    words = {
        word.casefold()
        for before, text in itertools.pairwise(["", *texts])
        if any(map(str.isdigit, text))
        for word in re.findall(r"[^\W\d]{3,}", text) or re.findall(r"[^\W\d]{3,}", before)
    }
    # Apps group digits with spaces, abbreviate them, and draw the cents as an element of their own.
    whole = "\n".join(texts)
    joined = re.sub(r"(?<=\d) (?=\d{3}\b)|(?<=\d)\n(?=[.,]\d)|(?<=\d)(?:[kKMBT]|bn)\b", "", whole)
    numbers = (number for text in {whole, joined} for number in NUMBER.finditer(text))
    return Figures(sorted({abs(value) for number in numbers for value in readings(number)}), words)


def among(quoted: list[Decimal], values: list[Decimal]) -> bool:
    """Whether a reading of a quote is one of some sorted values, with decimals rounded or left off."""
    return any(
        bisect.bisect_left(values, each - last_digit(each) / 2) < bisect.bisect_left(values, each + last_digit(each))
        for each in quoted
    )
