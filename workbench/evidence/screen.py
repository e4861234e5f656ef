"""What is on one screen: the accessibility tree, whatever format it came in."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height

    def overlap(self, other: "Rect") -> "Rect | None":
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(left, top, right - left, bottom - top) if right > left and bottom > top else None


@lru_cache(maxsize=512)
def _names_heading(role: str) -> bool:
    return bool(re.search("heading|header|navigationbar", role, re.IGNORECASE))


class Node(Struct, frozen=True, gc=False):
    """One element. Text that the tree does not give is empty, and the frame is in the tree's own units."""

    role: str
    label: str = ""
    value: str = ""
    identifier: str = ""
    frame: Rect | None = None
    depth: int = 0
    enabled: bool = True
    interactive: bool = False  # A control: by its role, or because the tree says that it takes taps.
    details: tuple[tuple[str, str], ...] = ()  # Other properties worth showing, such as ("checked", "true").

    @property
    def text(self) -> str:
        label, value = self.label, self.value
        return f"{label} {value}" if label and value and label != value else label or value

    @property
    def is_heading(self) -> bool:
        return _names_heading(self.role)

    @property
    def is_wrapper(self) -> bool:
        """Whether it only holds other things: nothing to read and nothing to tap."""
        return not (self.label or self.value or self.interactive)


class Tree(Struct, frozen=True):
    """Nodes in document order. A node's parent is the nearest one before it with a smaller depth."""

    nodes: tuple[Node, ...]
    screen: tuple[float, float] | None = None  # The size that the screenshot covers, in the frames' units.
    format: str = ""
    failure: str = ""  # Why this is a failed capture, if it is one.

    def off_screen(self, node: Node) -> str:
        """`above`, `below`, `left` or `right` for a node wholly outside the screen, else empty."""
        frame = node.frame
        if not frame or not self.screen or not frame.area:
            return ""
        if frame.y >= self.screen[1]:
            return "below"
        if frame.y + frame.height <= 0:
            return "above"
        if frame.x >= self.screen[0]:
            return "right"
        return "left" if frame.x + frame.width <= 0 else ""

    def at(self, x: float, y: float) -> list[int]:
        """Indexes of the nodes under a point: meaningful ones first, the smallest and topmost of them first."""
        hits = [
            (node.is_wrapper, node.frame.area, -index)
            for index, node in enumerate(self.nodes)
            if node.frame and node.frame.area and node.frame.contains(x, y)
        ]
        return [-index for *_, index in sorted(hits)]

    def ancestors(self, index: int) -> list[int]:
        """The indexes of the nodes that hold this one, nearest first."""
        found, depth = [], self.nodes[index].depth
        for before in range(index - 1, -1, -1):
            if self.nodes[before].depth < depth:
                found.append(before)
                depth = self.nodes[before].depth
        return found

    def framed(self, index: int) -> Node:
        """A node with its own frame, else its nearest holder's: a web page's bare text has no box of its own."""
        node = self.nodes[index]
        if node.frame:
            return node
        return replace(node, frame=next(filter(None, (self.nodes[at].frame for at in self.ancestors(index))), None))

    def heading(self) -> Node | None:
        """The topmost heading on the screen, which most likely names it."""
        headings = [node for node in self.nodes if node.is_heading and node.text and not self.off_screen(node)]
        return min(headings, key=lambda node: node.frame.y if node.frame else 0, default=None)
