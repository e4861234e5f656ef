"""Numbers as people write them, in any country's way."""

import contextlib
import re
from decimal import Decimal

from workbench.base.errors import WorkbenchError
from workbench.replay.checks.arithmetic import value_of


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
