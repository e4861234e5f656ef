"""`maestro hierarchy`, and the tree that a flow's commands file holds when a command failed."""

from workbench.evidence.documents import mapping, objects
from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import (
    Element,
    bounds,
    children,
    details,
    finish,
    is_control,
    is_false,
    is_true,
    label_and_value,
    text,
    walk,
)

_DETAILS = ("class", "hintText", "checked", "selected", "focused", "scrollable", "password")


def read(document: object) -> Tree | None:
    root = mapping(document) or failure_tree(objects(document))
    if not any(isinstance(element.get("attributes"), dict) for element in (root, *children(root)[:1])):
        return None
    return finish((_node(element, depth) for element, depth in walk([root], children)), "Maestro")


def failure_tree(commands: list[Element]) -> Element:
    """The tree at the command that ended the flow, else at one that only warned."""
    results = [mapping(command.get("metadata")) for command in commands]
    results.sort(key=lambda result: result.get("status") != "FAILED")
    trees = (mapping(mapping(result.get("error")).get("hierarchyRoot")) for result in results)
    return next(filter(None, trees), {})


def _node(element: Element, depth: int) -> Node:
    attributes = element | mapping(element.get("attributes"))
    get = attributes.get
    role = text(get("class")).rpartition(".")[2]
    content = get("text") or get("title") or get("value")
    label, value = label_and_value(get("accessibilityText"), content, editable=role.endswith("EditText"))
    return Node(
        role or "Element",
        label,
        text(get("value")) or value,
        text(get("resource-id")),
        bounds(get("bounds")),
        depth,
        not is_false(get("enabled")),
        is_control(role) or is_true(get("clickable")),
        details(attributes, _DETAILS),
    )
