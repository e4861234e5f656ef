"""agent-device's snapshots: a flat list of nodes, which may name their parents or depths."""

from collections import defaultdict

from workbench.evidence.documents import mapping, objects
from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import Element, box, details, finish, is_control, is_false, text, walk

_DETAILS = ("ref", "bundleId", "selected", "focused", "checked", "hittable")


def read(document: object) -> Tree | None:
    listed = mapping(document).get("nodes", document)
    elements = objects(listed)
    if mapping(document).get("nodes") != [] and not (isinstance(listed, list) and any("rect" in e for e in elements)):
        return None
    return finish((_node(element, depth) for element, depth in _nested(elements)), "agent-device")


def _nested(elements: list[Element]) -> list[tuple[Element, int]]:
    """Stated depths skip the levels that were filtered out, and a child need not follow its parent."""
    below: dict[int | None, list[int]] = defaultdict(list)
    positions: dict[str, int] = {}
    ancestors: list[tuple[int, int]] = []
    for position, element in enumerate(elements):
        depth = stated if isinstance(stated := element.get("depth"), int) else 0
        while ancestors and ancestors[-1][0] >= depth:
            ancestors.pop()
        below[positions.get(text(element.get("parentIndex")), ancestors[-1][1] if ancestors else None)].append(position)
        ancestors.append((depth, position))
        positions[text(element.get("index")) or str(position)] = position
    return [(elements[position], depth) for position, depth in walk(below[None], below.__getitem__)]


def _node(element: Element, depth: int) -> Node:
    get = element.get
    role = text(get("type") or get("role")).rpartition(".")[2].removeprefix("XCUIElementType")
    return Node(
        role or "Element",
        text(get("label")),
        text(get("value")),
        text(get("identifier")),
        box(get("rect")),
        depth,
        not is_false(get("enabled")),
        # `hittable` only says that nothing covers it: most runners set it on every container.
        is_control(role) or get("clickable") is True,
        details(element, _DETAILS),
    )
