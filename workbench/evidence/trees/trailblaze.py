"""Trailblaze's logs and waypoint examples. It leaves out any coordinate that is zero."""

from workbench.evidence.documents import mapping
from workbench.evidence.screen import Node, Rect, Tree
from workbench.evidence.trees.common import (
    Element,
    children,
    corners,
    details,
    finish,
    is_control,
    is_false,
    is_true,
    label_and_value,
    rect,
    size,
    text,
    walk,
)

_DETAILS = ("className", "hintText", "checked", "selected", "focused", "scrollable", "password")


def read(document: object) -> Tree | None:
    log = mapping(document)
    root = log.get("viewHierarchy")
    if not isinstance(root, dict) or "attributes" in root:
        return None
    nodes = (_node(element, depth) for element, depth in walk([root], children))
    return finish(nodes, "Trailblaze", size(log.get("deviceWidth"), log.get("deviceHeight")))


def _node(element: Element, depth: int) -> Node:
    get = element.get
    role = text(get("className")).rpartition(".")[2]
    return Node(
        role or "Element",
        *label_and_value(get("accessibilityText"), get("text"), editable=role.endswith("EditText")),
        text(get("resourceId")),
        _frame(element),
        depth,
        not is_false(get("enabled")),
        is_control(role) or is_true(get("clickable")),
        details(element, _DETAILS),
    )


def _frame(element: Element) -> Rect | None:
    if "x2" in element or "dimensions" not in element:
        return corners(*(element.get(edge, 0) for edge in ("x1", "y1", "x2", "y2")))
    # Older logs give a centre and a size.
    x, _, y = text(element.get("centerPoint")).partition(",")
    width, _, height = text(element["dimensions"]).partition("x")
    centred = rect(x, y, width, height)
    return centred and centred._replace(x=centred.x - centred.width // 2, y=centred.y - centred.height // 2)
