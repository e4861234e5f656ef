"""XCUITest's page source, as Appium and WebDriverAgent give it: XML or JSON, in points."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from workbench.evidence.documents import mapping
from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import box, children, details, finish, is_control, text, walk

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_PREFIX = "XCUIElementType"
_NO = (False, "false", "0")


def read(root: "Element") -> Tree | None:
    if root.tag != "AppiumAUT" and not root.tag.startswith(_PREFIX):
        return None
    roots = list(root) if root.tag == "AppiumAUT" else [root]
    return finish((_node({"type": each.tag} | each.attrib, depth) for each, depth in walk(roots, list)), "XCUITest")


def read_json(document: object) -> Tree | None:
    root = mapping(document)
    if "rect" not in root or text(root.get("type")).removeprefix(_PREFIX) != "Application":
        return None
    return finish((_node(each, depth) for each, depth in walk([root], children)), "XCUITest")


def _node(element: Mapping[str, Any], depth: int) -> Node:
    get = element.get
    role = text(get("type")).removeprefix(_PREFIX)
    hidden = (("visible", "false"),) if get("visible", get("isVisible")) in _NO else ()
    return Node(
        role,
        text(get("label")),
        text(get("value")),
        text(get("rawIdentifier") or get("name")),
        box(get("rect", element)),
        depth,
        get("enabled", get("isEnabled")) not in _NO,
        is_control(role) or role == "TextView",
        hidden + details(element, ("placeholderValue", "traits", "selected", "focused")),
    )
