"""XCUITest's page source, as Appium and WebDriverAgent give it, in points."""

from xml.etree.ElementTree import Element

from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import details, finish, is_control, is_false, rect, walk

_PREFIX = "XCUIElementType"


def read(root: Element) -> Tree | None:
    if root.tag != "AppiumAUT" and not root.tag.startswith(_PREFIX):
        return None
    roots = list(root) if root.tag == "AppiumAUT" else [root]
    return finish((_node(element, depth) for element, depth in walk(roots, list)), "XCUITest")


def _node(element: Element, depth: int) -> Node:
    get = element.attrib.get
    role = get("type", element.tag).removeprefix(_PREFIX)
    label, name = get("label", ""), get("name", "")
    hidden = (("visible", "false"),) if is_false(get("visible")) else ()
    return Node(
        role,
        label,
        get("value", ""),
        name,
        rect(get("x"), get("y"), get("width"), get("height")),
        depth,
        not is_false(get("enabled")),
        is_control(role) or role == "TextView",
        hidden + details(element.attrib, ("placeholderValue", "traits", "selected", "focused")),
    )
