"""A label's words as people type them, and as the workbench shows them."""

import re

from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Verdict
from workbench.evidence.vocabulary import choice
from workbench.review.statements import Severity

_SEVERITIES: dict[Severity, str] = {
    "blocking": "blocking|blocker|blocks|critical|yes|true|1",
    "not-blocking": "no[tn] ?block(?:ing|er)|minor|low|medium|cosmetic|trivial|no|false|0",
}
_SHOWN = {
    "not-a-bug": "Not a bug",
    "agent-mistake": "Agent’s own mistake",
    "re-observe": "Re-observe",
    "math-check": "Math-check",
    "source-check": "Source-check",
}


def verdict(word: str) -> Verdict:
    meant = choice(word)
    if meant is None or meant == "design-intent":
        raise WorkbenchError(f"“{word}” is not a verdict. Use real, not-a-bug or unsure.")
    return meant


def severity(word: str) -> Severity:
    plain = " ".join(re.findall(r"[^\W_]+", word.casefold()))
    for meant, spellings in _SEVERITIES.items():
        if re.fullmatch(spellings, plain):
            return meant
    raise WorkbenchError(f"the severity “{word}” does not say whether the bug blocks. Use blocking or not-blocking.")


def shown(word: str) -> str:
    """One of our own terms, such as `spot-check`, for a heading or a button."""
    return _SHOWN.get(word) or word.replace("-", " ").capitalize()
