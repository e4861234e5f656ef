"""What a finding is, apart from where it stands: its words and the bytes that it cites.

Stored labels hold these, so a change here stales every one of them. Make a change a new version.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

_NUMBER = re.compile(
    r"""\A[\s#>*_|\[(+•-]{0,200}                       # Markdown that opens a heading, item or row
    (?: [^\W\d_]{1,12}[ \t#_-]{0,3}\d{1,6}(?:\.\d{1,3})*  # F2, ISSUE-001, Finding 3
        (?=[*_\])]{0,3}[ \t]*(?:[:.|\n—–-]|$)|[*\])])
      | \d{1,6}(?:\.\d{1,3})*(?=[*_]{0,2}(?:[.):]\s|[.):][*_]|[ \t]*\|))
      | (?:F|ISSUE-|BUG-)\d{1,6}\b
    )""",
    re.VERBOSE,
)


def fingerprint(source: str, digests: Iterable[str]) -> str:
    """`source` is the finding's text as it stands in the log; `digests` are the SHA-256 of the files that it cites."""
    words = "".join(unicodedata.normalize("NFC", _NUMBER.sub("", source, count=1)).split())
    content = "\n".join([words, *sorted(set(digests))])
    return "1:" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32]
