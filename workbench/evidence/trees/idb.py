"""idb's and AXe's `describe-all`: flat or nested, in points."""

from msgspec.structs import replace

from workbench.evidence.documents import mapping, objects
from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import (
    Element,
    box,
    children,
    details,
    finish,
    is_control,
    size,
    text,
    walk,
)

_DETAILS = ("subrole", "title", "help", "placeholder", "traits", "custom_actions", "selected", "focused")
_KEYS = frozenset({"AXFrame", "AXLabel", "AXUniqueId", "AXValue"})


def read(document: object) -> Tree | None:
    envelope = mapping(document)
    complete = isinstance(envelope.get("elements"), list)
    roots = objects(envelope["elements"] if complete else document)
    if not (any(_is_element(root, complete) for root in roots[:5]) or (complete and "screen" in envelope)):
        return None
    screen = mapping(envelope.get("screen"))
    nodes = [_node(element, depth) for element, depth in walk(roots, children)]
    if nodes and envelope.get("truncated") is True:
        nodes[0] = replace(nodes[0], details=(("truncated", "idb left out part of this tree"), *nodes[0].details))
    return finish(nodes, "idb", size(screen.get("width"), screen.get("height")))


def _is_element(element: Element, complete: bool) -> bool:
    return not _KEYS.isdisjoint(element) or ("frame" in element and (complete or "type" in element))


def _node(element: Element, depth: int) -> Node:
    get = element.get
    role = text(get("type")) or text(get("role")).removeprefix("AX")
    return Node(
        role,
        text(get("AXLabel") or get("label") or get("title")),
        text(get("AXValue", get("value"))),
        text(get("AXUniqueId") or get("identifier")),
        box(get("frame")) or box(get("AXFrame")),
        depth,
        get("enabled") is not False,
        is_control(role) or role == "TextView",
        details(element, _DETAILS) if any(map(get, _DETAILS)) else (),
    )
