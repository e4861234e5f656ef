"""Which of a set of short texts say the same thing as another, by the rare words that they share."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

_COMMON = frozenset(
    """
    a an and are as at be but by for from has have in is it its of on or that the there this to was were with
    """.split()  # noqa: SIM905
)
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|\d+(?:[.,]\d+)*|[^\W\d_{_IDEOGRAPHS}]+|[%★]")


def terms(text: str) -> set[str]:
    """Words cut to a stem, so that "hides" meets "hiding"; numbers without their commas."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("%", " percent "))
    return {_stem(word) for word in words if word not in _COMMON}


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(?:ing|ed|es|en|e|s)$", "", word))[:6]


class Index:
    def __init__(self, texts: Sequence[str], commonest: int | None = None) -> None:
        """A word that more than `commonest` of the texts use matches nothing."""
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, text in enumerate(texts):
            for term in terms(text):
                self._holders[term].append(place)
        self._weights = {term: math.log(1 + len(texts) / len(places)) ** 2 for term, places in self._holders.items()}
        squares = [0.0] * len(texts)
        for term, places in sorted(self._holders.items()):  # Sorted, so that equal texts come to equal sums.
            for place in places:
                squares[place] += self._weights[term]
        self._lengths = [*map(math.sqrt, squares)]
        self._holders = {term: at for term, at in self._holders.items() if len(at) <= (commonest or len(texts))}

    def scores(self, text: str) -> dict[int, float]:
        """The cosine similarity, from 0 to 1, of `text` to each text that shares a word with it, by position."""
        wanted = sorted(terms(text))
        unknown = math.log(1 + len(self._lengths)) ** 2
        length = math.sqrt(sum(self._weights.get(term, unknown) for term in wanted))
        shared: dict[int, float] = defaultdict(float)
        for term in filter(self._holders.__contains__, wanted):
            weight = self._weights[term]
            for place in self._holders[term]:
                shared[place] += weight
        return {place: weight / length / self._lengths[place] for place, weight in shared.items()}
