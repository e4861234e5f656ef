"""What can really be seen on a live device, and scrolling until something can."""

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.devices.sight import COVERED
from workbench.evidence.models import Action
from workbench.evidence.screen import Node, Rect, Tree

T = TypeVar("T")

MOST_SWIPES = 30  # Each way: a feed may have no end.
_ASIDE = {"above": "above the screen", "below": "below the screen"}


def hidden(device: Device, tree: Tree, node: Node) -> str:
    """Why an element of the current tree cannot be seen, as in "it is …"; empty if it can."""
    frame = node.frame
    if not frame or not frame.area:
        return "in the tree but takes up no room"
    if way := tree.off_screen(node):
        return _ASIDE.get(way, f"off the screen to the {way}")
    if tree.screen:
        screen = Rect(0, 0, *tree.screen)
        shown = frame.overlap(screen)
        if not shown or shown.area < (1 - COVERED) * min(frame.area, screen.area / 2):
            return "cut off by the edge of the screen"
    cover = device.cover(tree, node)
    return cover and f"hidden by {cover}"


def patiently(device: Device, look: Callable[[], T], good: Callable[[T], object]) -> T:
    """Look until what is seen is good or the device's patience runs out: a still screen may yet be loading."""
    deadline = time.monotonic() + device.patience
    while not good(seen := look()) and time.monotonic() < deadline:
        device.settle()
    return seen


def scrolling(device: Device, toward: Node | None = None, *, to_the_end: bool = False) -> Iterator[Tree]:
    """The screen after each swipe to one end of its content and then to the other, starting toward an element.

    With `to_the_end`, content too long to get through is an error, and not passed over in silence.
    """
    tree = device.tree()
    if not tree.screen:
        return
    width, height = tree.screen
    low, high = (width / 2, height * 0.65), (width / 2, height * 0.35)
    ways = [(low, high), (high, low)]
    if toward and (frame := toward.frame):
        if not 0 <= frame.centre[0] <= width and 0 < (y := frame.centre[1]) < height:
            left, right = (width * 0.25, y), (width * 0.75, y)
            ways = [(right, left) if frame.centre[0] > 0 else (left, right), *ways]
        elif frame.centre[1] < height / 2:
            ways.reverse()
    endless = False
    for start, end in ways:
        for _ in range(MOST_SWIPES):
            device.perform(Action("swipe", start=start, end=end))
            device.settle()
            before, tree = tree, device.tree()
            if tree == before:
                break
            yield tree
        else:
            endless = True
    if endless and to_the_end:
        raise WorkbenchError(f"The screen was still changing after {MOST_SWIPES} swipes, so its end was never seen.")
