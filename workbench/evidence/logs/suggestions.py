"""A step that is told only in prose, such as "tap Search", worked out against the screen that it was taken on."""

import re

from workbench.evidence.models import Action, Target
from workbench.evidence.screen import Node, Tree

_LEAD = re.compile(r"\W*(?:action\W+)?(?:(?:next|now|then|i will|i'll|will|i|let me|going to)\W+)*", re.IGNORECASE)
_TAP = re.compile(
    r"(long[ -]?press\w*|(?:press|tap) and hold|tap(?:ped|ping)?|click\w*|press\w*|select\w*|choose|open\w*|hit|toggle"
    r"|(?:go|navigate|switch) to)(?: on)? (.+)",
    re.IGNORECASE,
)
_SWIPE = re.compile(r"(scroll|swip)\w*(?: [\w ]{1,30}?)?? (?:to the )?(up|down|left|right)\b", re.IGNORECASE)
_TYPE = re.compile(r"(?:type|enter)\w* [\"“'`](.+)[\"”'`](?: in(?:to)? .*)?", re.IGNORECASE)
_ANOTHER_STEP = re.compile(
    r"\bthen\b|(?:[,;.]|\band|→|->) *(?:tap|click|press|select|open|scroll|swipe|type|close|go)\b", re.I
)
_PURPOSE = re.compile(r" (?:to|and|so|in order) | ?[(—–,;]| - |\. ")
_ROLES = ("button", "tab", "icon", "link", "row", "cell", "field", "card", "item", "switch", "toggle", "bar", "screen")
_LONG_PRESS = 1.0  # Seconds.
_TOWARDS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def suggest_action(prose: str, tree: Tree) -> Action | None:
    """None unless the prose tells of one step, and one element on the screen fits it."""
    step = _LEAD.sub("", " ".join(prose[:400].replace("**", "").split()), count=1).rstrip(".")
    if _ANOTHER_STEP.search(re.sub(r'["“].*?["”]', "", step)):
        return None
    if typed := _TYPE.fullmatch(step):
        return Action("text", text=typed[1], suggested=True)
    if (swipe := _SWIPE.match(step)) and tree.screen:
        # To scroll down, the finger goes up.
        across, down = (way * (-0.2 if swipe[1].lower() == "scroll" else 0.2) for way in _TOWARDS[swipe[2].lower()])
        width, height = tree.screen
        start, end = ((round(width * (0.5 + across * sign)), round(height * (0.5 + down * sign))) for sign in (-1, 1))
        return Action("swipe", start=start, end=end, suggested=True)
    tap = _TAP.fullmatch(re.sub(r"(?i)^(?:go|navigate) back\b", "tap Back", step))
    node = tap and _element(tap[2], tree)
    if not (tap and node and node.frame):
        return None
    x, y = node.frame.centre
    seconds = _LONG_PRESS if re.search("long|hold", tap[1].lower()) else None
    target = Target(node.identifier, node.label or node.value, node.role)
    return Action("tap", x=x, y=y, seconds=seconds, target=target, suggested=True)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[+×]", text.casefold()))


def _element(phrase: str, tree: Tree) -> Node | None:
    quoted = re.search(r"(?<!\w)[\"“'`](.+?)[\"”'`](?!\w)", phrase)
    names = (
        [quoted[1]]
        if quoted
        else [phrase, *(phrase[: cut.start()] for cut in reversed(list(_PURPOSE.finditer(phrase))))]
    )
    width, height = tree.screen or (float("inf"), float("inf"))
    shown = [
        node
        for node in tree.nodes
        if node.frame and node.frame.area and 0 <= node.frame.centre[0] <= width and 0 <= node.frame.centre[1] <= height
        if node.frame.area < width * height / 2
    ]
    for name in map(_words, names):
        rest, _, role = name.removeprefix("the ").rpartition(" ")
        for wanted in filter(None, (name, name.removeprefix("the "), rest if role in _ROLES else "")):
            fits = [node for node in shown if wanted in map(_words, (node.label, node.value, node.identifier))]
            # A row's label often runs on: "Kate Bell, mobile".
            fits = fits or [node for node in shown if _words(node.label.partition(",")[0]) == wanted]
            if fits:
                return _only([node for node in fits if role in _ROLES and role in node.role.lower()] or fits)
    return None


def _only(nodes: list[Node]) -> Node | None:
    """The one element meant. A button and the text inside it are one; two buttons apart are not."""
    nodes = [node for node in nodes if node.interactive] or nodes
    smallest = min(nodes, key=lambda node: node.frame.area if node.frame else 0)
    centre = smallest.frame.centre if smallest.frame else (0, 0)
    return smallest if all(node.frame and node.frame.contains(*centre) for node in nodes) else None
