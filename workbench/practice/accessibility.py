"""The phone's elements in the shapes that idb prints."""

import json
from collections.abc import Iterator
from typing import Any

Element = dict[str, Any]


def _idb(element: Element, nested: bool) -> Element:
    x, y, width, height = element["frame"]
    return {
        "AXFrame": f"{{{{{x}, {y}}}, {{{width}, {height}}}}}",
        "AXUniqueId": element["id"] or None,
        "frame": {"x": x, "y": y, "width": width, "height": height},
        "AXLabel": element["label"] or None,
        "AXValue": element["value"] or None,
        "type": element["type"],
        "role": f"AX{element['type']}",
        "enabled": element["enabled"],
    } | ({"children": [_idb(child, nested) for child in element["children"]]} if nested else {})


def _flatten(element: Element) -> Iterator[Element]:
    yield element
    for child in element["children"]:
        yield from _flatten(child)


def _under(element: Element, x: float, y: float) -> Element | None:
    """The topmost element at a point. A control answers for the text on it."""
    left, top, width, height = element["frame"]
    if not (left <= x < left + width and top <= y < top + height):
        return None
    children = [] if element["type"] == "Button" else reversed(element["children"])
    return next(filter(None, (_under(child, x, y) for child in children)), element)


def describe_all(tree: str, nested: bool) -> str:
    root = json.loads(tree)
    return json.dumps([_idb(element, nested) for element in ([root] if nested else _flatten(root))])


def describe_point(tree: str, x: float, y: float, nested: bool) -> str:
    root = json.loads(tree)
    return json.dumps(_idb(_under(root, x, y) or root, nested))
