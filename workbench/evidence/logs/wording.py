"""Free text as clauses of plain lower-case words, for the readers of verdicts and verifications."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_READ = 1500  # Characters. A verdict or a method is told at the start, and the cost stays bounded.
_BREAK = (
    r"([.!。](?=\s|$)|(?<=\?)\s|\n)|\b(but|though|although|however|yet(?= it| the| this))\b|[;,:()\[\]—–|→]|\s-+>?\s"
    r"|\b(?=because|since|so\b)"
)
_NEGATION = (
    r"\b(?:not|no|never|without|unable to|failed to|nor|neither|rather than|instead of)\b(?: (?!and\b)\S+){0,4} ?$"
)


class Clause(NamedTuple):
    words: str
    sentence: int
    contrast: bool  # It comes after "but" or the like.


def clauses(text: str) -> Iterator[Clause]:
    """Colour codes, struck-out words and the app's own, in double quotes, are left out."""
    text = re.sub(r'\x1b\[[\d;]*m|~~[^~]*~~|(?<=[\w:] )["“][^"“”\n]*["”]', " ", text[:_READ].lower().replace("’", "'"))
    text = re.sub(r"\bcan'?t\b|\bcannot\b", "can not", text)
    text = re.sub(r"\b(?:un-|non[- ]?)(?=verif|confirm|repro|proven|tested)", "not ", text)
    # A question and its answer, as in "Bug: no" and "Reproduced: 0/3".
    text = re.sub(r"^\W*+(\w++)\W{0,3}[:?]\W{0,3}(?:no(?=\W*+$|[.,;(])|0 ?(?:/|of) ?\d+)", r"not \1", text)
    text = (
        re.sub(r"n't\b|(?<=did|was)nt\b", " not", text)
        .replace("not able to", "unable to")
        .replace("it's", "it is")
        .replace("that's", "that is")
    )
    start, sentence, contrast = 0, 0, False
    for found in re.finditer(_BREAK + "|$", text):
        words = re.sub(
            r"(?<=[a-z])[-_](?=[a-z])|[^\w\s?./=≠×÷+*%$\-🐛🐞❓🤔]|\*\*+|\ufe0f",
            " ",
            text[start : found.start()].replace("'", ""),
        )
        if words := " ".join(words.split()).strip("*_- "):
            yield Clause(words, sentence, contrast)
        start, sentence = found.end(), sentence + (found[1] is not None)
        contrast = found[2] is not None or (contrast and not words)


def is_negated(words: str, at: int) -> bool:
    """Whether a "not" or the like governs the word at this place in a clause."""
    return re.search(_NEGATION, words[max(0, at - 80) : at]) is not None
