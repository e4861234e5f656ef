"""`never-scrolled`: something is said to be out of sight, and nobody looked further down."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from workbench.audit import claims
from workbench.audit.evidence import Evidence, name_words
from workbench.audit.warning import AuditWarning, listed, quoted
from workbench.evidence.differences import pair_up
from workbench.evidence.models import Action, Capture, Finding
from workbench.evidence.screen import Node, Tree

_MOST_COMPARED = 40  # Other visits to the screen, the nearest first.
_SLIGHT = 0.04  # Of the screen's height. Less is a layout that has shifted.


def never_scrolled(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    cited = evidence.cited(finding)
    if finding.stance == "dismissed":
        return
    hidden = claims.says_hidden(finding)
    if not hidden and not claims.says_absent(finding):
        return
    below = {capture: nodes for capture in cited if (nodes := _below_the_fold(evidence.tree(capture)))}
    named = {capture: found for capture, nodes in below.items() if (found := _named(nodes, finding, hidden))}
    # "Missing" is this kind of claim only when the very thing is further down.
    if not hidden and not named:
        return
    suspects = list(named)[:1] or cited
    if any(_was_scrolled(evidence, each) for each in suspects) or _may_have_scrolled(evidence, finding, cited):
        return
    capture = next(iter((*named, *below, *cited)), None)
    further = (below | named).get(capture, []) if capture else []
    where = f"on {capture.screen or capture.id}" if capture else "in this run"
    parts = [
        f"The action log has no scroll {where}"
        if evidence.has_actions
        else f"There is no action log; going by the captures, nobody scrolled {where}",
        ", though the finding speaks of one." if claims.says_scrolled(finding) else ".",
        f" The tree has {listed([quoted(node.text, 30) for node in further], 3)} below the fold." if further else "",
    ]
    yield AuditWarning("never-scrolled", finding.run, "".join(parts), finding.address, capture.id if capture else None)


def _below_the_fold(tree: Tree | None) -> list[Node]:
    return [node for node in tree.nodes if node.text and tree.off_screen(node) == "below"] if tree else []


def _named(nodes: list[Node], finding: Finding, loosely: bool) -> list[Node]:
    """Those of the elements that the finding speaks of."""
    text = " ".join(claims.statement(finding)[:2]).replace("/", " ").replace("(", " ")
    said = set(name_words(text))

    def is_named(name: str) -> bool:
        words = {word for word in name_words(name) if len(word) > 2}
        return bool(words & said) if loosely else bool(words) and words <= said

    return [node for node in nodes if is_named(node.text) or is_named(node.identifier)]


def _is_scroll(action: Action, sideways: bool) -> bool:
    if action.do != "swipe":
        return action.do == "key" and bool(re.fullmatch(r"page.?down|end", action.key or "", re.IGNORECASE))
    if not action.start or not action.end:
        return True
    return sideways or abs(action.end[1] - action.start[1]) > abs(action.end[0] - action.start[0])


def _stays(action: Action) -> bool:
    return action.do in ("swipe", "text", "key")


def _was_scrolled(evidence: Evidence, capture: Capture) -> bool:
    tree, visits = evidence.tree(capture), evidence.visits(capture)
    sideways = bool(tree and not _below_the_fold(tree) and any(tree.off_screen(n) == "right" for n in tree.nodes))
    names = {visit.id for visit in visits}
    for visit in visits:
        previous = evidence.marked_before.get(visit.id)
        leading, following = (
            [] if previous is None else evidence.after.get(previous, []),
            evidence.after.get(visit.id, []),
        )
        # After a tap it may be another screen, unless the captures on both sides are of this one.
        between = leading if previous in names and sum(not _stays(each) for each in leading) < 2 else []
        here = (*itertools.takewhile(_stays, following), *itertools.takewhile(_stays, reversed(leading)), *between)
        if any(_is_scroll(action, sideways) for action in here):
            return True
    others = (evidence.tree(visit) for visit in visits[:_MOST_COMPARED] if visit is not capture)
    return bool(tree) and any(tree and other and _has_slid(tree, other) for other in others)


def _has_slid(one: Tree, other: Tree) -> bool:
    """Whether content stands at another height as a scroll leaves it, with nothing above it added or gone."""
    least = _SLIGHT * (one.screen[1] if one.screen else 800)
    slides = Counter(
        round(pair.after.frame.y - pair.before.frame.y)
        for pair in pair_up(one, other)
        if pair.before and pair.after and pair.before.frame and pair.after.frame
        if pair.before.text == pair.after.text and abs(pair.after.frame.y - pair.before.frame.y) > least
    )
    came_up = {node.text for node in _below_the_fold(one)} & {n.text for n in other.nodes if not other.off_screen(n)}
    return max(slides.values(), default=0) >= (1 if came_up else 2)


def _may_have_scrolled(evidence: Evidence, finding: Finding, cited: list[Capture]) -> bool:
    """For evidence too thin to follow: no capture is cited, or there are neither actions nor trees that overlap."""
    if evidence.has_actions:
        return not cited and any(_is_scroll(action, True) for action in evidence.run.actions)
    visits = [visit for capture in cited for visit in evidence.visits(capture)] or evidence.run.captures
    pictures = {evidence.digests[each.image] for each in visits[:_MOST_COMPARED] if each.image}
    trees = [evidence.tree(each) for each in visits[:_MOST_COMPARED]]
    differ = len(set(trees)) > 1 if all(trees) else len(pictures) > 1
    names = {each.id for each in visits}
    blocks = (block for log in evidence.run.logs for block in log.blocks if block.capture in names)
    hints = (*names, *(f"{block.screen} {block.action}" for block in blocks))
    return differ and (claims.says_scrolled(finding) or any(re.search("(?i)scroll|swipe", hint) for hint in hints))
