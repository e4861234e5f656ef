"""The forms in which two texts from a screen or a log are compared."""

import re
import unicodedata
from functools import lru_cache

_NUMBER = re.compile(r"[-−+]?[^\w\s]?\d[\d.,:]*")
_AS_TYPED = str.maketrans("−–‘’“”", "--''\"\"")


def plain(text: str) -> str:
    """Text without the differences that a reader would not notice."""
    return " ".join(text.casefold().translate(_AS_TYPED).split())


@lru_cache(maxsize=8192)  # A run shows the same texts on screen after screen.
def wording(text: str) -> str:
    """A text without its figures, which change from day to day."""
    return _NUMBER.sub("#", text)


def slug(name: str) -> str:
    """A screen's name as its files have it."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).lower()).strip("-")
