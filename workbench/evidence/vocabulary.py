"""The words that people write in a cell for a vote, a method or a finding."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from workbench.evidence.models import Choice, Method

_CHOICES: dict[Choice, str] = {
    "real": "real, real bug, real issue, real defect, bug, a bug, is a bug, defect, true, true positive, tp, yes, y, "
    "confirmed, confirmed bug, confirmed real, valid, valid bug, genuine, genuine bug, true bug, ✅, ✔, ✓",
    "not-a-bug": "not a bug, not bug, no bug, non bug, nab, not real, not a real bug, not an issue, non issue, "
    "no issue, not a defect, false, false positive, false alarm, fp, no, n, invalid, rejected, refuted, ❌, ✗, ✘",
    "design-intent": "design intent, design, by design, as designed, intended, as intended, intentional, "
    "working as intended, works as intended, working as designed, works as designed, wai, intended behaviour, "
    "intended behavior, design choice, design decision, design question, design call",
    "unsure": "unsure, not sure, uncertain, unclear, unknown, undecided, inconclusive, maybe, abstain, cannot tell, "
    "can't tell, don't know, unverifiable, cannot verify, can't verify, insufficient evidence, ?, ❓",
}
_METHODS: dict[Method, str] = {
    "re-observe": "re-observe, re-observed, re-observation, observe, observed, observation, visual, screenshot",
    "math-check": "math-check, math-checked, maths-check, math, maths, arithmetic, calculation",
    "source-check": "source-check, source-checked, source, source code, code, code check, code review",
    "reproduce": "reproduce, reproduced, reproduction, repro, replay, replayed",
}
_PLAIN = re.compile(r"[A-Za-z0-9_./-]*")


@lru_cache(maxsize=256)  # A ballot says the same few words over and over.
def _key(word: str) -> str:
    """Letters alone; for a word that has none, such as a tick, its signs. A question mark always counts."""
    word = unicodedata.normalize("NFKC", word).casefold()
    return re.sub(r"[^\w?]|_", "", word) or word.strip("\ufe0f *")


_CHOICE = {_key(word): name for name, words in _CHOICES.items() for word in words.split(",")}
_METHOD = {_key(word): name for name, words in _METHODS.items() for word in words.split(",")}


def choice(word: str) -> Choice | None:
    return _CHOICE.get(_key(word))


def method(word: str) -> Method | None:
    return _METHOD.get(_key(word))


def address(text: str) -> str:
    """A form of `RUN/ID` to compare by: letter case, spacing, kinds of dash and of slash make no difference."""
    if _PLAIN.fullmatch(text):  # Nearly all are, and a large contest has a million to compare.
        return text.lower()
    text = re.sub(r"[‐-―−]", "-", unicodedata.normalize("NFKC", text).casefold().replace("\\", "/"))
    return "/".join("-".join(part.strip("`*\u200b\ufeff \t").split()) for part in text.split("/"))


def renamed_runs(typed: Iterable[str], names: Mapping[str, str]) -> tuple[str, ...]:
    """Runs that somebody listed by their old names, by their new ones. Those that have none are left out."""
    meant = set(map(address, typed))
    return tuple(new for old, new in names.items() if address(old) in meant)
