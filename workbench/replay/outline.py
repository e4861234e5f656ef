"""A live screen in few words, for an agent that drives it from a shell."""

from collections import Counter

from workbench.devices import Device
from workbench.evidence.screen import Node, Rect, Tree
from workbench.replay.looking import hidden

MOST_LINES = 120
_GAP = 8  # Text no further than this below a line's text belongs to that line.
_BARS = 0.2  # The share of the screen, at its top and at its foot, in which content slides under a bar.


def outline(device: Device) -> tuple[str, ...]:
    """A line for each control with the text on it and for each row of other text, then what is out of sight."""
    tree = device.tree()
    lines: list[str] = []
    unseen: Counter[str] = Counter()
    control_depth: int | None = None
    row: tuple[Rect, list[int]] | None = None  # The frame of the last line's first text, and what holds that.
    for at, node in enumerate(tree.nodes):
        if control_depth is not None and node.depth <= control_depth:
            control_depth = None
        if node.is_wrapper or node.role == "Application":
            continue
        text, holders = " ".join(node.text.split())[:200], tree.ancestors(at)
        node = tree.framed(at)
        frame = node.frame
        if frame and hidden(device, tree, node):
            unseen[_side(tree, node, frame)] += bool(frame.area)
        elif frame and node.interactive:
            lines.append(_placed(frame, _control(node, frame, text)))
            control_depth, row = node.depth, None
        elif not frame or control_depth is not None or (row and _joins(row, frame, holders)):
            lines[-1:] = [" · ".join((*lines[-1:], text))]
        else:
            lines.append(_placed(frame, text))
            row = frame, holders
    notes = [f"… and {len(lines) - MOST_LINES} more lines"] if len(lines) > MOST_LINES else []
    notes += (f"{count} more {_hint(tree, side)}" for side, count in sorted(unseen.items()) if count)
    return (*lines[:MOST_LINES], *notes) or ("The screen's tree is empty.",)


def _placed(frame: Rect, words: str) -> str:
    return f"{frame.centre[0]:4.0f} {frame.centre[1]:4.0f}  {words}"


def _control(node: Node, frame: Rect, text: str) -> str:
    state = "".join(f" ({name})" for name, _ in node.details if name in ("checked", "selected"))
    small = f" ({frame.width:.0f}×{frame.height:.0f})" if min(frame.width, frame.height) < 44 else ""
    name = text or f"#{node.identifier}".removesuffix("#") or "no label"
    return f"[{name}]{state}{small}{'' if node.enabled else ' (disabled)'}"


def _joins(row: tuple[Rect, list[int]], frame: Rect, holders: list[int]) -> bool:
    first, first_holders = row
    return holders == first_holders and first.y < frame.y + frame.height and frame.y < first.y + first.height + _GAP


def _side(tree: Tree, node: Node, frame: Rect) -> str:
    height = tree.screen[1] if tree.screen else 0
    near = "above" if frame.centre[1] < _BARS * height else "below" if frame.centre[1] > (1 - _BARS) * height else ""
    return tree.off_screen(node) or near


def _hint(tree: Tree, side: str) -> str:
    if not (side and tree.screen):
        return "covered by something else."
    across, down = {"below": (0, 1), "above": (0, -1), "right": (1, 0), "left": (-1, 0)}[side]
    width, height = tree.screen
    path = (f"{width * (0.5 + way * across):.0f} {height * (0.5 + way * down):.0f}" for way in (0.2, -0.2))
    return f"{side if down else f'to the {side}'}: swipe {' '.join(path)}"
