"""Whether a live screen is a recorded capture: the same, changed, or another screen altogether."""

import contextlib
import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.evidence import differences
from workbench.evidence.differences import Pair
from workbench.evidence.models import Capture, Run
from workbench.evidence.recorded import recorded_image, recorded_tree
from workbench.evidence.screen import Node, Rect, Tree
from workbench.evidence.texts import wording

Result = Literal["same", "changed", "not-reached"]

_ALIKE, _ALIKE_PIXELS = 0.6, 0.55
_SPECK = 0.0002  # The share of the pixels that a blinking caret takes.
_MODAL = re.compile("alert|sheet|dialog", re.IGNORECASE)


class View(Struct, frozen=True):
    """A screen, recorded or live. Either part may be missing."""

    image: bytes | None = None
    tree: Tree | None = None


class Comparison(Struct, frozen=True):
    """`changed` is the same screen with other values or another layout; `not-reached` is a different screen."""

    result: Result
    words: tuple[str, ...] = ()  # Each difference, the most telling first.
    mask: bytes | None = None  # A PNG to lay over the recorded screenshot: white where the pixels differ.
    by_look: bool = False  # Only a likeness of pixels speaks for `changed`, and two screens of one app are alike too.
    misfit: bool = False  # One screen is upright and the other is not. The first of `words` says so.

    @property
    def arrived(self) -> bool:
        """Whether the device is known to be on the capture's screen."""
        return self.result != "not-reached" and not self.by_look


def recorded_view(run: Run, capture: Capture) -> View:
    return View(recorded_image(run, capture), recorded_tree(run, capture))


def live_view(device: Device) -> View:
    return View(device.screenshot(), device.tree())


def compare(recorded: View, live: View) -> Comparison | None:
    """Compare by trees, pixels or both, as the two views allow; None if they have neither in common.

    Trees alone take about a millisecond, so leave the images out to compare at every frame.
    """
    found = _compare(recorded, live)
    then, now = (view.tree.screen if view.tree else None for view in (recorded, live))
    if found and then and now and (then[0] > then[1]) != (now[0] > now[1]):
        sizes = f"The live screen is {now[0]:.0f} × {now[1]:.0f}, but the run’s was {then[0]:.0f} × {then[1]:.0f}"
        return replace(found, words=(sizes, *found.words), misfit=True)
    return found


def _compare(recorded: View, live: View) -> Comparison | None:
    pixels, status_bar = None, differences.has_status_bar(live.tree or recorded.tree)
    with contextlib.suppress(WorkbenchError):
        if recorded.image and live.image:
            pixels = differences.pixel_difference(recorded.image, live.image, status_bar=status_bar)
    mask = pixels.mask if pixels and pixels.share > _SPECK else None
    in_pixels = (f"{pixels.share:.2%} of the pixels differ",) if pixels and mask else ()
    if recorded.tree and live.tree and not recorded.tree.failure and not live.tree.failure:
        now = _resized(live.tree, recorded.tree)
        pairs = differences.pair_up(recorded.tree, now)
        words = tuple(change.words for change in differences.changes_in(pairs))
        # A game or a canvas has next to nothing in its tree, and then only the pixels can tell screens apart.
        if len(pairs) > 2 or words or not mask:
            if words and (why := _other_screen(pairs, recorded.tree, now)):
                return Comparison("not-reached", (why, *words), mask)
            return Comparison("changed" if words or mask else "same", words or in_pixels, mask)
    if not (pixels and recorded.image and live.image):
        return None
    if not mask:
        return Comparison("same")
    alike = differences.pixel_likeness(recorded.image, live.image, status_bar=status_bar) >= _ALIKE_PIXELS
    if alike and pixels.share < 0.6:
        return Comparison("changed", (*in_pixels, "Without a tree, this may be another screen"), mask, by_look=True)
    return Comparison("not-reached", in_pixels, mask)


def _resized(tree: Tree, like: Tree) -> Tree:
    """A tree in the units of another, so that a larger phone is not a screen on which everything has moved."""
    if not tree.screen or not like.screen or tree.screen == like.screen:
        return tree
    across, down = like.screen[0] / tree.screen[0], like.screen[1] / tree.screen[1]

    def fitted(node: Node) -> Node:
        old = node.frame
        return replace(node, frame=old and Rect(old.x * across, old.y * down, old.width * across, old.height * down))

    return replace(tree, nodes=tuple(map(fitted, tree.nodes)), screen=like.screen)


def _other_screen(pairs: list[Pair], before: Tree, after: Tree) -> str:
    """Why these are two screens, and not one screen on two days. Empty if they are one."""
    if sum(map(_is_modal, before.nodes)) != sum(map(_is_modal, after.nodes)):
        return "A dialog is open on only one of the two screens"
    shown = [
        pair
        for pair in pairs
        if (pair.before and not before.off_screen(pair.before)) or (pair.after and not after.off_screen(pair.after))
    ]
    kept = [(pair.before, pair.after) for pair in shown if pair.before and pair.after and pair.sure]
    old, new = before.heading(), after.heading()
    titles = {wording(node.text) for node in after.nodes if node.is_heading}
    if old and new and wording(old.text) not in titles:
        # A greeting may change with the hour, and then nothing else does.
        reworded = sum(wording(then.text) != wording(now.text) for then, now in kept)
        if reworded + len(shown) - len(kept) > 1:
            return f"The screen is “{new.text}”, not “{old.text}”"
    # A list that has lost or gained most of its rows is the same screen, as long as its heading is there.
    sides = sum(bool(pair.before) for pair in shown), sum(bool(pair.after) for pair in shown)
    titled = old and new and old.text == new.text
    if len(kept) < _ALIKE * (min(sides) if titled else sum(sides) / 2):
        return "Most of what is on the screen is different"
    far = (before.screen[1] if before.screen else float("inf")) / 8
    slid = sum(abs(now.frame.y - then.frame.y) > far for then, now in kept if then.frame and now.frame)
    rearranged = any(not (pair.before and pair.after) for pair in pairs)
    return "The screen is scrolled to another place" if slid > len(kept) / 3 and not rearranged else ""


def _is_modal(node: Node) -> bool:
    # On the web, an `alert` is any live message.
    return bool(_MODAL.search(node.role)) and node.role != "alert"
