"""The complaint filter: what anyone would object to on one screen, going by its tree."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.audit.warning import quoted
from workbench.evidence.screen import Node, Rect, Tree
from workbench.evidence.texts import wording

# In points. Apple asks for 44, but real screens are full of controls between that and the 24 of WCAG.
TINY_SIDE, TINY_LENGTH = 24, 32
_PHONE_WIDTH = 400  # Points, to judge a tree that is in pixels.
_TEXT_RULES = {
    "screen-raw-value": re.compile(
        r"[-−]?[$€£¥₹]?(?<![A-Za-z])NaN(?![A-Za-z])%?|\[object \w+\]|\bInvalid Date\b|\bOptional\(.*\)|[(<]null[)>]"
        r"|(?<![\w/.=-])(?<!\bis )(?:undefined|null)(?![\w/=-]| (?:and void|behaviou?r|hypothesis|values?|pointer))"
        r"|^nil$"
        r"|[-−$€£¥₹](?:Infinity|inf)\b|\b(?:Infinity|inf|nan)%|[$€£¥₹]nan\b|\b\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*Z?"
        r"|\d\.\d*(?:0{8}|9{8})\d{1,3}\b|\{\{ ?[\w.]+ ?\}\}|[$%]\{[\w.]+\}|(?<![\w%])%(?:@|\d\$[@sd]|l?[sd]\b)"
    ),
    "screen-negative-zero": re.compile(
        r"(?<![\w.,%)])(?<![\d%] )(?:[-−–][$€£¥₹]?|[$€£¥₹][-−–])0(?:[.,]0+)?(?![\w:/-]|[.,]\d)%?"
    ),
    "screen-placeholder": re.compile(
        r"(?i:\blorem ipsum\b|\bdolor sit amet\b|^(?:placeholder|sample|dummy)(?: (?:text|title|copy|content))$"
        r"|^placeholder$"
        r"|\b(?:text|title|description|content|copy) goes here\b|^\[?(?:insert|your) \w+ here\]?$|^asdf\w*$)"
        r"|^\[?(?:TODO|FIXME)(?:\]?$|:)"
    ),
}
_WHAT = {
    "screen-raw-value": "shows a raw value",
    "screen-negative-zero": "shows a zero with a minus sign",
    "screen-placeholder": "is placeholder text",
}
_TEXT_ROLE = re.compile(r"(?:statictext|textview|^text|heading|label|paragraph)$", re.IGNORECASE)
_TYPED_INTO = re.compile(r"field|edit|input|box|area|^key$|^code$", re.IGNORECASE)
_LONGEST = 300  # Characters. More is an article or a document, which may be about anything.


class Complaint(NamedTuple):
    code: str
    mark: str  # The same wherever the same thing is shown.
    element: int | None
    words: str
    token: str = ""  # What a finding about it would quote.


def complaints(tree: Tree) -> Iterator[Complaint]:
    parents, holders = [], list[int]()
    for at, node in enumerate(tree.nodes):
        while holders and tree.nodes[holders[-1]].depth >= node.depth:
            holders.pop()
        parents.append(holders[-1] if holders else -1)
        holders.append(at)
    yield from _in_text(tree)
    if tree.screen:
        screen = Rect(0, 0, *tree.screen)
        point = min(tree.screen) / _PHONE_WIDTH if in_pixels(tree) else 1
        shown = [
            (at, node, node.frame)
            for at, node in enumerate(tree.nodes)
            if node.frame and node.frame.y < screen.height and not node.is_wrapper and node.frame.overlap(screen)
            if not node.details or ("visible", "false") not in node.details
        ]
        texts = [each for each in shown if each[1].text and _is_text(each[1].role) and min(each[2][2:]) > 4 * point]
        yield from _overlaps(texts, parents)
        yield from _overflows(tree, texts, screen, point)
        yield from _tiny(shown, screen, point)


def in_pixels(tree: Tree) -> bool:
    return (
        tree.screen is not None and tree.format != "Playwright" and min(tree.screen) > 700 and max(tree.screen) > 1400
    )


@functools.lru_cache(maxsize=512)
def _is_text(role: str) -> bool:
    return bool(_TEXT_ROLE.search(role))


@functools.lru_cache(maxsize=8192)
def _faults(text: str) -> list[tuple[str, str]]:
    return [(code, found[0]) for code, rule in _TEXT_RULES.items() if (found := rule.search(text))]


def _in_text(tree: Tree) -> Iterator[Complaint]:
    found = [
        (at, node, text, *fault)
        for at, node in enumerate(tree.nodes)
        for text in (node.label, node.value)
        if text
        for fault in _faults(text[:_LONGEST])
        if fault[0] == "screen-placeholder" or len(text) < _LONGEST
        if not _TYPED_INTO.search(node.role) or (text is node.value and fault[0] == "screen-raw-value")
    ]
    for at, node, text, code, token in found[:200]:
        # A row's label repeats the texts inside it.
        if any(other != text and other in text and inner.depth > node.depth for _, inner, other, *_ in found[:200]):
            continue
        before = tree.nodes[at - 1].text if at and text is node.label else node.label
        is_caption = text == token and before != text and 0 < len(before) < 30 and wording(before) == before
        words = f"{quoted(text)}{f', at {quoted(before)},' * is_caption} {_WHAT[code]}"
        mark = "-0" + "%" * token.endswith("%") if code == "screen-negative-zero" else wording(text[:_LONGEST])
        yield Complaint(code, mark, at, words, token)


Shown = list[tuple[int, Node, Rect]]


def _overlaps(texts: Shown, parents: list[int]) -> Iterator[Complaint]:
    """Only close neighbours count. Anything else is one layer over another, as a sheet or a bar is."""
    for number, (at, node, frame) in enumerate(texts):
        for other_at, other, other_frame in texts[number + 1 : number + 3]:
            if parents[at] != parents[other_at] or not (shared := frame.overlap(other_frame)):
                continue
            small, large = sorted((frame.area, other_frame.area))
            nested = (
                node.text in other.text or other.text in node.text or (shared.area > 0.98 * small and large > 3 * small)
            )
            # The box of a text that wraps takes in its neighbours on the first and last lines.
            low, high = sorted((frame.height, other_frame.height))
            if not nested and high < 1.9 * low and shared.height > 0.4 * low and shared.area > 0.2 * small:
                words = f"{quoted(node.text, 40)} and {quoted(other.text, 40)} are drawn over each other"
                yield Complaint("screen-overlap", wording(f"{node.text} {other.text}"), at, words, node.text)


def _overflows(tree: Tree, texts: Shown, screen: Rect, point: float) -> Iterator[Complaint]:
    for at, node, frame in texts:
        beyond = max(-frame.x, frame.x + frame.width - screen.width)
        if beyond > 4 * point and not _in_carousel(tree, frame, screen):
            words = f"{quoted(node.text)} runs {beyond:.0f} past the side of the screen"
            yield Complaint("screen-overflow", wording(node.text), at, words, node.text)


def _in_carousel(tree: Tree, frame: Rect, screen: Rect) -> bool:
    """Whether it is one of a row that scrolls sideways: more of the row, or its own card, is over the edge too."""
    return any(
        other != frame
        and other.y <= frame.centre[1] <= other.y + other.height
        and (other.x < -1 or other.x + other.width > screen.width + 1 or "horizontal" in node.role.lower())
        for node in tree.nodes
        if (other := node.frame)
    )


def _tiny(shown: Shown, screen: Rect, point: float) -> Iterator[Complaint]:
    controls = [each for each in shown if each[1].interactive]
    for at, node, frame in controls:
        tiny = 2 <= min(frame[2:]) < TINY_SIDE * point and max(frame[2:]) <= TINY_LENGTH * point
        if not tiny or not node.enabled or "link" in node.role.lower():
            continue
        # One that the screen's edge crops is larger than it seems, and one within a larger control is part of that.
        whole = 0 < frame.y < screen.height - frame.height and 0 < frame.x < screen.width - frame.width
        if whole and not any(other.area > frame.area and other.overlap(frame) for *_, other in controls):
            name = node.label or node.identifier
            size = f"{frame.width / point:.0f} × {frame.height / point:.0f}"
            words = f"{quoted(name) if name else f'A {node.role}'} is only {size} points"
            yield Complaint("screen-tiny-target", wording(name) or node.role, at, words, name)
