"""Rich text in which evidence stays text. A plain `str` is always escaped; only `Markup` passes through."""

import functools
from collections.abc import Iterable
from dataclasses import asdict
from urllib.parse import quote

from markupsafe import Markup, escape

from workbench.review.words import shown
from workbench.ui.kit import theme

LONGEST = 4000  # Characters. Qt lays rich text out on the UI thread, and the log has the rest.


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip()}…"


def literal(text: str) -> Markup:
    """Someone else's text, with its line breaks."""
    return Markup("<br>").join(shortened(text, LONGEST).split("\n"))


def tip(text: str) -> str:
    """Tooltips render anything that looks like HTML, so they are given escaped HTML."""
    return f"<qt>{literal(text)}</qt>" if text else ""


def tinted(colour: str, text: str) -> Markup:
    """`colour` is a name from the theme."""
    return Markup('<span class="{}">{}</span>').format(colour, text)


def strong(text: str) -> Markup:
    return Markup('<span class="strong">{}</span>').format(text)


def link(text: str, *target: str) -> Markup:
    """A `RichText` hands the parts of `target` to its `followed` signal. It never opens an address."""
    return Markup('<a href="{}">{}</a>').format("/".join(quote(part, safe="") for part in target), text)


def paragraph(text: str, style: str = "") -> Markup:
    return Markup('<p class="{}">{}</p>').format(style, text)


def heading(text: str, aside: str = "") -> Markup:
    return paragraph(escape(text.upper()) + Markup('&nbsp; <span class="aside">{}</span>').format(aside), "heading")


def dotted(parts: Iterable[str]) -> Markup:
    return tinted("faint", " · ").join(part for part in parts if part)


def verdict(word: str) -> Markup:
    mark, colour = theme.VERDICTS[word]
    return tinted(colour, strong(f"{mark}\N{NO-BREAK SPACE}{shown(word)}"))


def page(parts: Iterable[str]) -> Markup:
    return Markup("").join(parts)


@functools.cache
def stylesheet(shade: theme.Theme) -> str:
    colours = asdict(shade)
    return "".join(f".{name} {{ color: {value} }}" for name, value in colours.items()) + (
        f"a {{ color: {colours['accent']}; text-decoration: none }}"
        "p { margin: 3px 0 0 0 } .spaced { margin-top: 9px } .small { font-size: 12px } .strong { font-weight: 600 }"
        ".answers { margin-bottom: 9px } .title { font-size: 16px; font-weight: 600 }"
        ".aside { font-size: 12px; font-weight: 400 }"
        f".heading {{ margin-top: 12px; font-size: 10px; font-weight: 600; color: {colours['muted']} }}"
    )
