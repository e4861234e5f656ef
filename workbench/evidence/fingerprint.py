"""What a finding is, apart from where it stands: its words and the bytes that it cites.

Stored labels hold these, so a change here stales every one of them. Make a change a new version.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

# These stand apart from the log reader's patterns, so that a better reader stales nothing.
_DIGITS = r"\d{1,6}(?:\.\d{1,3}){0,3}"
_NOUN = r"(?i:finding|issue|bug|defect|problem|candidate|entry)"
_PREFIX = r"(?:[A-Z]{1,8}-)?(?i:bug|issue|iss|def|defect|finding|ux|ui|qa|a11y)"
_ID = rf"(?:{_PREFIX}|(?:[A-Z]{{1,8}}-)?[FBCHDI]|f)[-_]?{_DIGITS}[a-z]?"
_ORDINAL = rf"{_DIGITS}(?=[*_]{{0,2}}(?:[.):][\s*_]|[ \t]*\||[ ][—–-][ ]|\n))|(?<=\#){_DIGITS}\b"
_OWN = rf"""(?:{_NOUN}[ ])?{_ID}(?![^\W_]) | {_NOUN}(?:[ ]?\#|[ ](?i:no)\.?[ ]?|[ ]){_DIGITS}\b
    | (?:{_NOUN}[ ])?[^\W\d_]{{1,12}}(?:-[A-Z]{{1,8}})?[ \t\#_-]{{0,3}}{_DIGITS}[a-z]?
      (?=[*_`\])]{{0,3}}[ \t]*(?:[:：.|\n—–-]|$)|[*\])])"""
_NUMBERS = re.compile(
    rf"""\A[\W_]{{0,200}}+ (?: (?:(?:{_ORDINAL})[\W_]{{1,8}}+)?(?:{_OWN}) | {_ORDINAL}  # What opens the finding
        | (?<=\#[ ])\d{{1,3}}(?:\.\d{{1,3}}){{1,3}}(?=[ ][A-Z]) )
    | (?<=\][ ]){_ID}\b | (?<=[(\[]){_ID}(?=[)\]])                                   # After a tag, or as one
    | (?<=\|)[ *`]{{0,4}}(?:{_ID}|[A-Z]{{2,8}}-\d{{1,6}})[ *`]{{0,4}}(?=\||\Z)       # A cell of its own
    | (?:\A|\n)[^\w\n]{{0,12}}+(?:{_NOUN}[ ])?(?i:id)[*_ ]{{0,4}}[:：|][*_`\# ]{{0,6}}[\w.-]{{1,24}}  # A field
    | (?<![\w/.\#-])(?:F-?|BUG-|ISSUE-|(?i:finding)[ ]\#?)\d{{1,4}}[a-z]?(?![\w/]|[.-]\w)  # "Same cause as F2"
    """,
    re.VERBOSE,
)
_AS_TYPED = str.maketrans("\xa0‘’“”", " ''\"\"")  # What editors put in unasked.


def fingerprint(source: str, digests: Iterable[str]) -> str:
    """`source` is the finding's text as it stands in the log; `digests` are the SHA-256 of the files that it cites."""
    words = "".join(unicodedata.normalize("NFC", _NUMBERS.sub("", source.translate(_AS_TYPED))).split())
    content = "\n".join([words, *sorted(set(digests))])
    return "1:" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32]
