"""What a verdict claims, and how a verification was done, from free text."""

import re

from workbench.evidence import vocabulary
from workbench.evidence.models import Method, Stance


def stance_of(verdict: str) -> Stance:
    text = verdict.lower()
    if re.search(r"not a bug|dismissed|false (?:alarm|positive)", text):
        return "dismissed"
    return "claimed" if re.match(r"\W*(?:confirmed|verified|real|bug)", text) else "open"


def method_of(verification: str) -> Method | None:
    found = re.match(r"\W*([a-z-]+)", verification.lower())
    return vocabulary.method(found[1]) if found else None
