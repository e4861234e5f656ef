"""`tap-missed`: a control is said to be dead, and the recorded tap fell outside it."""

import re
from collections.abc import Iterator

from workbench.audit import claims
from workbench.audit.evidence import Evidence
from workbench.audit.warning import AuditWarning, quoted
from workbench.evidence.models import Action, Capture, Finding
from workbench.evidence.screen import Node, Rect, Tree
from workbench.replay.targets import control_at, plain

_TAPPED = r"\b(?:tap|press|click|hit)\w* (?:on )?(?:the )?"
_KINDS = r"(?:button|link|tab|toggle|switch|control|icon|row|cta|chip|checkbox)"


def tap_missed(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    if finding.stance == "dismissed" or not evidence.has_actions:
        return
    if not any(map(claims.says_dead, claims.whole(finding))):
        return
    misses = []
    for capture in _around(evidence, evidence.cited(finding)):
        tree = evidence.tree(capture)
        if not tree or not (controls := _controls(tree, finding)):
            continue
        for tap, certain in _taps(evidence, capture, tree):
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
        message = (
            f"The tap at {x:.0f}, {y:.0f} fell {max(far, 1):.0f} {_side(node.frame, x, y)}"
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


def _controls(tree: Tree, finding: Finding) -> list[int]:
    """The elements that the finding most likely calls dead. There are several if they share a name."""
    sentences = [each for text in claims.whole(finding) for each in re.split(r"(?<=[.;!?])\s+|\n", text[:1500])]
    told = [(plain(re.sub(r"\S+\.(?:webp|png|jpe?g)\b", " ", each)), claims.says_dead(each)) for each in sentences]
    scores = {}
    for at, node in enumerate(tree.nodes):
        if node.frame and node.frame.area and node.role != "Application" and (score := _score(node, told)):
            scores[at] = score
    best = max(scores.values(), default=None)
    return [at for at, score in scores.items() if score == best]


def _score(node: Node, sentences: list[tuple[str, bool]]) -> tuple[bool, int, int] | None:
    """Named as a control, in a sentence about being dead, and early, each count for an element."""
    names = {plain(node.label), plain(node.label.partition(",")[0]), plain(node.identifier)} - {""}
    names |= {re.sub(rf"[-_ ]?(?:{_KINDS}|btn)$", "", name).replace("-", " ").replace("_", " ") for name in names}
    found = []
    for number, (sentence, dead) in enumerate(sentences):
        for name in (re.escape(name) for name in names if name and name in sentence):
            if re.search(rf"(?<!\w){name}(?!\w)", sentence):
                as_control = rf"(?<!\w){name}[\"'`*]* {_KINDS}|{_TAPPED}[\"'`*]*{name}(?!\w)"
                pointed = bool(re.search(as_control, sentence))
                if node.interactive or pointed:
                    found.append((node.interactive, 1000 * (2 * dead + pointed) - number, len(name)))
    return max(found, default=None)
