"""What the tree formats share: limits, loosely typed fields, and finding the screen."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from workbench.base.errors import WorkbenchError
from workbench.evidence.documents import objects
from workbench.evidence.screen import Node, Rect, Tree

T = TypeVar("T")
Element = dict[str, Any]
Size = tuple[float, float]

MAX_NODES = 200_000
MAX_DEPTH = 400
_FAR = 1e9  # iOS gives a frame that it does not know as infinite, or as the largest float.
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_CONTROL = re.compile(
    r"(button|link|switch|toggle|slider|stepper|seekbar|ratingbar|checkbox|radio|textfield|searchfield|edittext"
    r"|textinput|textarea|textbox|searchbox|combobox|autocompletetextview|spinner|picker|pickerwheel|menuitem"
    r"|segmentedcontrol)$|^(tab|key|option|treeitem)$"
)


def check_limits(count: int, depth: int) -> None:
    if count > MAX_NODES:
        raise WorkbenchError(f"The tree has over {MAX_NODES:,} elements, the limit.")
    if depth > MAX_DEPTH:
        raise WorkbenchError(f"The tree is nested over {MAX_DEPTH} deep, the limit.")


def walk(roots: Iterable[T], children: Callable[[T], Iterable[T]]) -> Iterator[tuple[T, int]]:
    """Each element with its depth, in document order."""
    levels, count = [iter(roots)], 0
    while levels:
        depth = len(levels) - 1
        for element in levels[-1]:
            count += 1
            check_limits(count, depth)
            yield element, depth
            if below := children(element):
                levels.append(iter(below))
                break
        else:
            levels.pop()


def children(element: Element) -> list[Element]:
    return objects(below) if (below := element.get("children")) else []


def text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(each for each in value if isinstance(each, str))
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value).lower() if isinstance(value, int) else ""


def is_true(value: object) -> bool:
    return value is True or value == "true"


def is_false(value: object) -> bool:
    return value is False or value == "false"


def details(element: Mapping[str, Any], names: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """Those of the named properties that say something: a false flag is the usual state."""
    return tuple([(name, text(value)) for name in names if (value := element.get(name)) and value != "false"])


def label_and_value(description: object, content: object, *, editable: bool = False) -> tuple[str, str]:
    """An element's own text is its label, unless it has a description or the text was typed into it."""
    described, shown = text(description), text(content)
    return (described, shown) if described or editable else (shown, "")


@lru_cache(maxsize=512)
def is_control(role: str) -> bool:
    return bool(_CONTROL.search(role[-40:].lower()))


def rect(x: Any, y: Any, width: Any, height: Any) -> Rect | None:
    try:
        x, y, width, height = float(x), float(y), float(width), float(height)
    except (TypeError, ValueError, OverflowError):
        return None
    if abs(x) + abs(y) + abs(width) + abs(height) < _FAR:
        return Rect(x, y, width if width > 0 else 0.0, height if height > 0 else 0.0)
    return None


def box(value: object) -> Rect | None:
    """A frame given as `{x, y, width, height}`, or as those four numbers in a string."""
    if isinstance(value, dict):
        return rect(value.get("x", 0), value.get("y", 0), value.get("width"), value.get("height"))
    numbers = _NUMBER.findall(value[:200]) if isinstance(value, str) else ()
    return rect(*numbers) if len(numbers) == 4 else None


def corners(left: Any, top: Any, right: Any, bottom: Any) -> Rect | None:
    near, far = rect(left, top, 0, 0), rect(right, bottom, 0, 0)
    return rect(near.x, near.y, far.x - near.x, far.y - near.y) if near and far else None


def bounds(value: object) -> Rect | None:
    """A frame given as `[left,top][right,bottom]`."""
    numbers = _NUMBER.findall(text(value)[:200])
    return corners(*numbers) if len(numbers) == 4 else None


def size(width: object, height: object) -> Size | None:
    frame = rect(0, 0, width, height)
    return (frame.width, frame.height) if frame and frame.area else None


def finish(nodes: Iterable[Node], name: str, screen: Size | None = None) -> Tree:
    """The tree of a format that gives frames. `screen` is its size where the file states it."""
    found = tuple(nodes)
    if not found:
        return Tree(found, screen, name, "The capture failed: the tree has no elements.")
    if not any((node.frame and node.frame.area) or (len(found) > 1 and node.text) for node in found):
        return Tree(found, screen, name, "The capture failed: the tree holds only an empty element, with no size.")
    return Tree(found, screen or _screen(found), name)


def _screen(nodes: tuple[Node, ...]) -> Size | None:
    """The outermost frame at the origin, taken with the windows beside it, such as Android's system bars.

    Scrolling content can be larger than the screen, so the largest frame will not do. A dialog that was
    captured alone does not tell the screen's size at all.
    """
    framed = ((node, node.frame) for node in nodes if node.frame and node.frame.area)
    cornered = []
    for node, frame in framed:
        if frame.x == frame.y == 0:
            if node.role == "Application":
                return frame.width, frame.height
            cornered.append((node.depth, frame))
    if not cornered:
        # An Android window may begin under the status bar.
        first = next((node.frame for node in nodes if node.frame and node.frame.area), None)
        full = first and first.x == 0 and 0 < first.y < first.height / 8
        return (first.width, first.y + first.height) if first and full else None
    top = min(depth for depth, _ in cornered)
    outer = [frame for depth, frame in cornered if depth == top]
    # A status bar is at the origin too, but is a strip.
    main = next((frame for frame in outer if frame.height > frame.width / 4), None)
    beside = [node.frame for node in nodes if node.depth == top and node.frame]
    if not main:
        reach = max(frame.y + frame.height for frame in beside)
        return (outer[0].width, reach) if reach > outer[0].width / 4 else None
    below = (bar.height for bar in beside if bar[:3] == (0, main.height, main.width) and bar.height < main.height / 8)
    right = (bar.width for bar in beside if bar[:2] == (main.width, 0) and bar.width < main.width / 8)
    return main.width + max(right, default=0), main.height + max(below, default=0)
