"""Naming the element that a tap is meant for, and finding it again on another day's screen."""

import math
from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from workbench.evidence.models import Action, Point, Target
from workbench.evidence.screen import Node, Rect, Tree
from workbench.evidence.texts import plain


class Aim(NamedTuple):
    x: float
    y: float
    node: Node | None = None  # None for a tap that was recorded missing everything.


def target_of(node: Node) -> Target:
    return Target(identifier=node.identifier, text=node.label or node.value, role=node.role)


def _placed(tree: Tree) -> list[tuple[Node, Rect]]:
    return [(node, node.frame) for node in tree.nodes if node.frame and node.frame.area]


def control_at(tree: Tree, x: float, y: float) -> Node | None:
    """The control that a tap here lands on: of those that overlap, the last drawn."""
    hits = [node for node, frame in _placed(tree) if node.interactive and frame.contains(x, y)]
    if not hits:
        return None
    # A flat tree may list a row after the buttons inside it.
    top = hits[-1]
    assert top.frame
    inside = [
        node for node in hits if node.depth == top.depth and node.frame and top.frame.overlap(node.frame) == node.frame
    ]
    return min(reversed(inside), key=lambda node: node.frame.area if node.frame else 0, default=top)


def with_target(tap: Action, tree: Tree) -> Action:
    """A tap with the control that it is about to hit, if it hits one."""
    if tap.target or tap.x is None or tap.y is None:
        return tap
    hit = control_at(tree, tap.x, tap.y)
    return replace(tap, target=target_of(hit)) if hit else tap


def matches(tree: Tree, target: Target) -> list[Node]:
    """The elements that fit a target best, in document order: by identifier, else by text, then by role."""
    nodes = [node for node, _ in _placed(tree)]
    text = plain(target.text)

    def reads(node: Node) -> bool:
        return bool(text) and text in (plain(node.label), plain(node.value), plain(node.text))

    found = [node for node in nodes if target.identifier and node.identifier == target.identifier]
    found = [node for node in found or nodes if reads(node)] or found
    if not (target.identifier or text):
        return [node for node in nodes if node.role == target.role and not node.text]
    same_role = [node for node in found if node.role == target.role]
    return same_role or [node for node in found if node.interactive] or found


def by_text(tree: Tree, text: str) -> list[Node]:
    """The elements that someone may mean by a text: those with that text or identifier, else those that contain it."""
    if exact := matches(tree, Target(identifier=text, text=text)):
        return exact
    partly = [node for node, _ in _placed(tree) if plain(text) and plain(text) in plain(node.text)]
    return [node for node in partly if node.interactive] or partly


def scaled(action: Action, recorded: Point | None, live: Point | None) -> Action:
    """An action moved from a screen of one size to the same place on a screen of another."""
    if not recorded or not live or not all(recorded):
        return action
    across, down = live[0] / recorded[0], live[1] / recorded[1]
    return replace(
        action,
        x=action.x and action.x * across,
        y=action.y and action.y * down,
        start=action.start and (action.start[0] * across, action.start[1] * down),
        end=action.end and (action.end[0] * across, action.end[1] * down),
    )


def aim(tap: Action, live: Tree, before: Tree | None = None) -> Aim | None:
    """Where a recorded tap belongs on the live screen, and on which element. None if that cannot be told.

    `before` is the tree recorded just before the tap. A tap that hit no control there keeps its distance from what
    was nearest, so that it misses again.
    """
    if tap.x is None or tap.y is None:
        found = matches(live, tap.target) if tap.target else []
        node = min(found, key=lambda each: bool(live.off_screen(each)), default=None)
        return Aim(*node.frame.centre, node) if node and node.frame else None
    point = (tap.x, tap.y)
    if before:
        named = matches(before, tap.target) if tap.target else []
        hit = next((node for node in named if node.frame and node.frame.contains(*point)), control_at(before, *point))
        return _same_spot(point, hit, before, live) if hit else _beside(point, before, live)
    node = nearest(matches(live, tap.target), point) if tap.target else None
    if not node or not (frame := node.frame):
        return None
    # The recorded frame is not known, so the tap keeps its place along whichever axis still fits.
    x = tap.x if frame.x < tap.x < frame.x + frame.width else frame.centre[0]
    y = tap.y if frame.y < tap.y < frame.y + frame.height else frame.centre[1]
    return Aim(x, y, node)


def _distance(frame: Rect | None, point: Point) -> float:
    assert frame
    x, y = point
    return math.hypot(max(frame.x - x, 0, x - frame.x - frame.width), max(frame.y - y, 0, y - frame.y - frame.height))


def nearest(nodes: list[Node], point: Point) -> Node | None:
    return min(nodes, key=lambda node: _distance(node.frame, point), default=None)


def _same_spot(point: Point, hit: Node, before: Tree, live: Tree) -> Aim | None:
    then, now = matches(before, target_of(hit)), matches(live, target_of(hit))
    # Among twins, such as each row's "Buy", the nearest may be the next row's once the layout has moved.
    node = now[then.index(hit)] if len(then) == len(now) and hit in then else nearest(now, point)
    if not node or not (new := node.frame) or not (old := hit.frame):
        return None
    x = new.x + (point[0] - old.x) * new.width / old.width
    return Aim(x, new.y + (point[1] - old.y) * new.height / old.height, node)


def _beside(point: Point, before: Tree, live: Tree) -> Aim | None:
    def landmarks(tree: Tree) -> dict[Target, Rect]:
        whole = tree.screen[0] * tree.screen[1] if tree.screen else math.inf
        named = [(target_of(node), frame) for node, frame in _placed(tree) if node.text and frame.area < whole / 2]
        counts = Counter(target for target, _ in named)
        return {target: frame for target, frame in named if counts[target] == 1}

    then, now = landmarks(before), landmarks(live)
    kept = [target for target in then if target in now]
    if not kept:
        return None
    anchor = min(kept, key=lambda target: (_distance(then[target], point), then[target].area))
    (old_x, old_y), (new_x, new_y) = then[anchor].centre, now[anchor].centre
    return Aim(point[0] + new_x - old_x, point[1] + new_y - old_y)
