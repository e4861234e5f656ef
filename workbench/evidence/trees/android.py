"""uiautomator's dump and Appium's Android page source, in pixels."""

from xml.etree.ElementTree import Element

from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import (
    bounds,
    details,
    finish,
    is_control,
    is_false,
    is_true,
    label_and_value,
    size,
    walk,
)

_DETAILS = ("class", "package", "hint", "checked", "selected", "focused", "scrollable", "password", "long-clickable")


def read(root: Element) -> Tree | None:
    if root.tag not in ("hierarchy", "displays"):
        return None
    # `uiautomator dump --windows` has one hierarchy for each window.
    roots = [element for hierarchy in root.iter("hierarchy") for element in hierarchy]
    tree = finish((_node(element, depth) for element, depth in walk(roots, list)), "uiautomator")
    # Appium states the size less the system bars, while its frames and screenshots include them.
    sizes = [each for each in (tree.screen, size(root.get("width"), root.get("height"))) if each]
    screen = (max(width for width, _ in sizes), max(height for _, height in sizes)) if sizes else None
    return Tree(tree.nodes, screen, tree.format, tree.failure)


def _node(element: Element, depth: int) -> Node:
    get = element.attrib.get
    role = get("class", element.tag).rpartition(".")[2]
    hidden = (("visible", "false"),) if is_false(get("displayed") or get("visible-to-user")) else ()
    return Node(
        role,
        *label_and_value(get("content-desc"), get("text"), editable=role.endswith("EditText")),
        get("resource-id", ""),
        bounds(get("bounds")),
        depth,
        not is_false(get("enabled")),
        is_control(role) or is_true(get("clickable")) or is_true(get("checkable")),
        hidden + details(element.attrib, _DETAILS),
    )
