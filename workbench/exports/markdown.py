"""Other people's text in Markdown, where it must stay text."""

import re

CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~$#]|^[-+=:]|(?<=www)\.|:(?=//)", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")


def inline(text: str) -> str:
    """On one line. What the writer put in backticks stays code."""
    parts = CODE.split(" ".join(_CONTROLS.sub("\ufffd", text).split()))
    parts[::2] = (_SPECIAL.sub(r"\\\g<0>", part) for part in parts[::2])
    parts[1::2] = (f"`{part}`" for part in parts[1::2])
    return _NUMBERED.sub(r"\1\\\2", "".join(parts))


def paragraph(text: str) -> str:
    """With its line breaks."""
    return "  \n".join(filter(None, map(inline, text.splitlines())))


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
