"""Telling from a native app's tree whether an element that is within the screen can really be seen."""

import re

from workbench.evidence.screen import Node, Rect, Tree

_SCROLLS = re.compile("scroll|table|collection|list$", re.IGNORECASE)
# Bars lie over the content wherever the tree lists them.
_BARS = re.compile("(navigation|tab|tool|status) ?bar|keyboard", re.IGNORECASE)
_SHEETS = re.compile("alert|sheet|dialog|popover", re.IGNORECASE)
COVERED = 0.25  # The share of an element that may be hidden before it no longer counts as seen.


def _share(frame: Rect, other: Rect) -> float:
    shared = frame.overlap(other)
    return shared.area / frame.area if shared else 0.0


def cover(tree: Tree, node: Node) -> str:
    """The bar, sheet or control that lies over a node, or the scroll view that clips it."""
    frame = node.frame
    if not frame or not frame.area or node not in tree.nodes:
        return ""
    index = tree.nodes.index(node)
    holders = tree.ancestors(index)
    after = next((at for at in range(index + 1, len(tree.nodes)) if tree.nodes[at].depth <= node.depth), None)
    for at, other in enumerate(tree.nodes):
        if not other.frame or at in holders or (at >= index and (after is None or at < after)):
            continue
        if _share(frame, other.frame) <= COVERED:
            continue
        # A flat tree lists a row's own buttons and a bar's own title beside it, and those hide nothing.
        is_part = _share(other.frame, frame) > 0.99 or (node.text and node.text in other.text)
        in_flat_bar = at < index and other.depth == node.depth and _share(frame, other.frame) > 0.99
        drawn_later = at > index and (other.interactive or _SHEETS.search(other.role))
        if not is_part and (drawn_later or (_BARS.search(other.role) and not in_flat_bar)):
            return f"“{other.text}”" if other.text else other.identifier or f"the {other.role}"
    for holder in (tree.nodes[at] for at in holders):
        if holder.frame and holder.frame.area and _SCROLLS.search(holder.role):
            shown = frame.overlap(holder.frame)
            if not shown or shown.area < (1 - COVERED) * min(frame.area, holder.frame.area / 2):
                return "the edge of its scroll view"
    return ""
