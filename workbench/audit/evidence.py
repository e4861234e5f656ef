"""One run, with what the rules ask of it worked out once."""

import functools
import itertools
import re
from collections import defaultdict

from workbench.audit.numbers import figures_in
from workbench.evidence.checksums import Digests
from workbench.evidence.models import Capture, Finding, Run
from workbench.evidence.recorded import recorded_tree
from workbench.evidence.screen import Tree
from workbench.evidence.steps import actions_after
from workbench.evidence.texts import wording

ALIKE = 0.5
_FILLER = frozenset({"the", "screen", "page", "tab", "view", "scrolled", "before", "after", "top", "bottom"})


@functools.lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """What `02-OrderTickets-3` and "the order ticket screen" have in common."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*?\)", " ", name.rpartition("/")[2]).casefold()
    words = re.findall(r"[^\W\d_]+", name)
    return tuple(word.removesuffix("s") for word in [word for word in words if word not in _FILLER] or words)


def screen_name(capture: Capture) -> tuple[str, ...]:
    """Empty where the name says nothing of the screen, as `step-4` does not."""
    words = name_words(capture.screen or capture.id)
    return () if set(words) <= {"step", "screenshot", "shot", "screen", "capture", "img", "image", "frame"} else words


def outline(tree: Tree) -> frozenset[str]:
    """What stays of a screen from day to day."""
    return frozenset(node.identifier or wording(text) for node in tree.nodes if (text := node.text))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


class Evidence:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.position = {capture.id: at for at, capture in enumerate(run.captures)}
        self.after = {
            capture: [action for action in actions if not action.suggested and action.do != "wait"]
            for capture, actions in actions_after(run).items()
        }
        self.has_actions = any(self.after.values())
        marks = [action.capture or "" for action in run.actions if action.do == "capture"]
        self.marked_before = {later: earlier for earlier, later in itertools.pairwise(["", *marks])}
        self.digests = Digests(run.folder)
        self.tree = tree = functools.lru_cache(maxsize=64)(functools.partial(recorded_tree, run))
        # Not by way of `self`: a cycle would keep each run's trees in memory long after its audit.
        self.figures = functools.lru_cache(maxsize=128)(lambda capture: figures_in(tree(capture)))
        self._named = defaultdict(list)
        for capture in run.captures:
            self._named[screen_name(capture)].append(capture)

    def cited(self, finding: Finding) -> list[Capture]:
        return [self.run.captures[self.position[each]] for each in finding.captures if each in self.position]

    def previous(self, capture: Capture) -> Capture | None:
        return self.run.captures[at - 1] if (at := self.position[capture.id]) else None

    def same_screen(self, one: Capture, other: Capture) -> bool:
        if one is other or screen_name(one) == screen_name(other) != ():
            return True
        first, second = self.tree(one), self.tree(other)
        if not first or not second:
            return False
        titles = [title.text for title in (first.heading(), second.heading()) if title]
        if len(titles) == 2 and titles[0] == titles[1]:
            return True
        return likeness(outline(first), outline(second)) >= ALIKE

    def visits(self, capture: Capture) -> list[Capture]:
        """The captures of this one's screen: those of its name, and those near it that look like it."""
        at, name = self.position[capture.id], screen_name(capture)
        near = (each for each in self.run.captures[max(at - 3, 0) : at + 4] if self.same_screen(capture, each))
        return list(dict.fromkeys((*near, *(self._named[name] if name else ()))))
