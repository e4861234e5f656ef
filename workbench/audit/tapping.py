"""`tap-missed`: a control is said to be dead, and the recorded tap fell outside it."""

import re
from collections.abc import Iterator

from workbench.audit import claims
from workbench.audit.complaints import in_pixels
from workbench.audit.evidence import Evidence
from workbench.audit.warning import AuditWarning, quoted
from workbench.base.wording import counted
from workbench.evidence.models import Action, Capture, Finding
from workbench.evidence.screen import Node, Rect, Tree
from workbench.evidence.texts import plain
from workbench.replay.targets import control_at

_TAPPED = re.compile(r"\b(?:tap|press|click|hit|touch)\w* (?:on )?(?:the )?$")
_BESIDE = re.compile(
    r"\b(?:above|below|under|beside|near|next to|with|at|in|during|unlike|(?:left|right) of) (?:the )?$"
)
_UNNAMED = re.compile(
    r"\b(?:the|this|that|an?|primary|main|big|large|round|bottom|top|floating|action|green|blue|red|gr[ae]y) "
    r"(?:button|cta|control|icon)\b|\bfab\b"
)
_OWNED_UP = re.compile(r"\b(?:my (?:\w+ )?(?:tap|press|click)|I) missed\b[^.]*", re.IGNORECASE)
_KINDS = r"(?:button|link|tab|toggle|switch|control|icon|row|cta|chip|checkbox)"


def tap_missed(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    if finding.stance == "dismissed" or not evidence.has_actions:
        return
    if not any(claims.says_dead(_OWNED_UP.sub("", text[:1500])) for text in claims.whole(finding)):
        return
    misses = []
    for capture in _around(evidence, evidence.cited(finding)):
        tree = evidence.tree(capture)
        taps = list(_taps(evidence, capture, tree)) if tree else []
        if not tree or not taps or not (controls := _controls(tree, finding, [tap for tap, _ in taps])):
            continue
        for tap, certain in taps:
            point = (tap.x or 0.0, tap.y or 0.0)
            far, at = min((_gap(tree.nodes[at].frame, *point), at) for at in controls)
            if not far:
                return
            if certain:
                misses.append((far, at, capture.id, point, tree))
    if misses:
        far, at, name, (x, y), tree = min(misses, key=lambda miss: miss[0])
        node, hit = tree.nodes[at], control_at(tree, x, y)
        assert node.frame
        unit = "pixel" if in_pixels(tree) else "point"
        message = (
            f"The tap at {x:.0f}, {y:.0f} fell {counted(max(round(far), 1), unit)} {_side(node.frame, x, y)}"
            f" {quoted(node.text or node.identifier)}" + (f", on {quoted(hit.text or hit.role)}." if hit else ".")
        )
        yield AuditWarning("tap-missed", finding.run, message, finding.address, name, at)


def _gap(frame: Rect | None, x: float, y: float) -> float:
    assert frame
    return max(frame.x - x, x - frame.x - frame.width, frame.y - y, y - frame.y - frame.height, 0)


def _side(frame: Rect, x: float, y: float) -> str:
    if y < frame.y or y > frame.y + frame.height:
        return "above" if y < frame.y else "below"
    return "to the left of" if x < frame.x else "to the right of"


def _around(evidence: Evidence, cited: list[Capture]) -> list[Capture]:
    """The cited captures and their neighbours on the same screen, since a finding may cite only the one after."""
    near = (
        each
        for capture in cited
        for each in evidence.run.captures[max(evidence.position[capture.id] - 1, 0) : evidence.position[capture.id] + 2]
        if evidence.same_screen(capture, each)
    )
    return list(dict.fromkeys(near))


def _taps(evidence: Evidence, capture: Capture, tree: Tree) -> Iterator[tuple[Action, bool]]:
    """The taps made while this tree held, each with whether it came to nothing, and was no move elsewhere."""
    following = evidence.run.captures[evidence.position[capture.id] + 1 :][:1]
    actions = evidence.after.get(capture.id, [])
    stayed = bool(following) and all(a.do == "tap" for a in actions) and evidence.tree(following[0]) == tree
    holds = True
    for action in actions:
        if action.do == "tap" and action.x is not None and action.y is not None:
            hit = control_at(tree, action.x, action.y)
            yield action, holds and (stayed or not hit)
            holds = holds and (stayed or not hit)
        elif action.do != "text":
            holds = False


def _controls(tree: Tree, finding: Finding, taps: list[Action]) -> list[int]:
    """The elements that the finding most likely calls dead. There are several if they share a name."""
    sentences = [each for text in claims.whole(finding) for each in re.split(r"(?<=[.!?])\s+|\n", text[:1500])]
    told = [(plain(re.sub(r"\S+\.(?:webp|png|jpe?g)\b", " ", each)), claims.says_dead(each)) for each in sentences]
    placed = {at: node for at, node in enumerate(tree.nodes) if node.frame and node.frame.area}
    scores = {at: score for at, node in placed.items() if node.role != "Application" and (score := _score(node, told))}
    if scores:
        best = max(scores.values())
        return [at for at, score in scores.items() if score == best]
    # It goes unnamed, as "the blue button" or an icon does: take the control that a tap came closest to.
    about = " ".join(sentence for sentence, dead in told if dead)
    if not (_UNNAMED.search(about) or "icon" in about) or not tree.screen:
        return []
    if not _UNNAMED.search(about):  # "The share icon" is no control that has a label.
        placed = {at: node for at, node in placed.items() if not node.text}
    points = [(tap.x or 0, tap.y or 0) for tap in taps[:1]]
    gaps = [(_gap(node.frame, *point), at) for at, node in placed.items() if node.interactive for point in points]
    return [at for gap, at in sorted(gaps)[:1] if gap < tree.screen[0] / 8]


def _score(node: Node, sentences: list[tuple[str, bool]]) -> tuple[bool, int, int] | None:
    """Named as a control, in a sentence about being dead, and early, each count for an element."""
    names = {plain(node.label), plain(node.label.partition(",")[0]), plain(node.identifier)}
    names |= {re.sub(rf"[-_ ]?(?:{_KINDS}|btn)$", "", name).replace("-", " ").replace("_", " ") for name in names}
    found = []
    for number, (sentence, dead) in enumerate(sentences):
        for name in (name for name in names if name and name in sentence):
            for mention in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", sentence):
                before, after = sentence[: mention.start()].rstrip("\"'`*"), sentence[mention.end() :]
                pointed = bool(_TAPPED.search(before) or re.match(rf"[\"'`*]* {_KINDS}", after))
                is_place = _BESIDE.search(before) or re.match(r" (?:screen|page)", after)
                if (pointed or (node.interactive and (dead or not number))) and not is_place:
                    found.append((node.interactive, 1000 * (2 * dead + pointed) - number, len(name)))
    return max(found, default=None)
