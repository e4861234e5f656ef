"""Making a check without typing one: by driving the live device, clicking elements, or pressing one key."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.evidence.models import Action, Target
from workbench.evidence.screen import Node, Tree
from workbench.evidence.texts import wording
from workbench.replay import targets
from workbench.replay.checks.outcome import Outcome, StepResult
from workbench.replay.checks.reading import pick_of, showing
from workbench.replay.checks.runner import Bench
from workbench.replay.checks.script import (
    Check,
    CheckStep,
    Math,
    Meaning,
    NotVisible,
    Require,
    Responds,
    ScrollTo,
    Visible,
    opening,
)
from workbench.replay.looking import hidden, scrolling
from workbench.replay.trail import Way

MOST_TEXTS = 12  # Of those that the draft chooses by itself.
_ENDS_SESSION = re.compile(r"(log|sign)[ -]?(out|off)", re.IGNORECASE)


class Draft:
    """A check being made on a live device, from wherever that is now. Each step is done as it is added.

    The check starts with the `way` that brought the device here. `source` is the app's source folder, for the build.
    """

    def __init__(self, device: Device, way: Way | None = None, *, source: Path | None = None) -> None:
        self._device, self._bench, self._way = device, Bench(device, source), way or Way()
        self.steps: list[CheckStep] = []
        self._seen_first = self._texts(seen=True)
        if self._way.replay_to:
            self._bench.results.append(StepResult(opening(self._way.replay_to, self._way.exact), "done"))
        for action in self._way.actions:
            self._did(action)
        began = self._bench.results.pop().step if self._bench.results else "start"
        self._bench.note(began, lambda: (None, ""))

    def perform(self, action: Action) -> Action:
        """Do what the trustee did by hand, and add it. A tap is kept with the control that it hit."""
        action = targets.with_target(action, self._device.tree()) if action.do == "tap" else action
        self._device.perform(action)
        self._did(action)
        self._device.settle()
        return action

    def _did(self, action: Action) -> None:
        last, results = self.steps[-1] if self.steps else None, self._bench.results
        if action.do == "text" and isinstance(last, Action) and last.do == "text" and not results[-1].shot:
            action = replace(action, text=f"{last.text}{action.text}")
            del self.steps[-1], results[-1]
        self.steps.append(action)
        results.append(StepResult(str(action), "done"))

    def expect(self, what: Node | str, *, visible: bool = True) -> StepResult:
        """Expect a clicked element's text, or any text, to be visible or not. Returns how that stands now."""
        text, identifier = (what, "") if isinstance(what, str) else (what.text, what.identifier)
        if not text.strip():
            raise WorkbenchError("That element has no text to expect. Choose one that has.")
        return self._add(Visible(text, identifier) if visible else NotVisible(text, identifier), about=text)

    def pick(self, name: str, node: Node) -> StepResult:
        """Give a name to the number in a clicked element, for `math`."""
        if not name.isidentifier():
            raise WorkbenchError(f"“{name}” cannot name a number. Use one word, such as total.")
        return self._add(pick_of(name, self._device.tree(), node))

    def math(self, comparison: str) -> StepResult:
        """Expect a comparison of picked numbers, such as `shares * price = total`, to be true to the cent."""
        self._bench.take(Math(comparison))  # A slip is refused here, and so does not spoil the check.
        return self._add(Math(comparison))

    def finish(self, holds_means: Meaning, title: str = "") -> Outcome:
        """The check with its outcome, to keep as a proof."""
        way, steps = self._way, tuple(self.steps)
        check = Check(title=title, holds_means=holds_means, replay_to=way.replay_to, exact=way.exact, steps=steps)
        return self._bench.outcome(check, way.caveat)

    def record(self, quoted: Sequence[str] = ()) -> Outcome:
        """Finish with what was seen, which is no test of the bug.

        It expects what the draft's own steps brought into view, else those of the `quoted` texts that are in sight.
        """
        new = [text for text in self._texts(seen=True) if text not in self._seen_first]
        for text in (self._holding(new, quoted) or new or self._in_sight(quoted))[:MOST_TEXTS]:
            self.expect(text)
        self._require()
        if not (results := self._bench.results)[-1].shot:
            results[-1] = replace(results[-1], shot=self._bench.shoot())
        return self.finish("nothing", "Seen by hand")

    def _in_sight(self, texts: Sequence[str]) -> list[str]:
        tree = self._device.tree()
        return [text for text in texts if any(not hidden(self._device, tree, node) for node in showing(tree, text))]

    def _holding(self, texts: list[str], quoted: Sequence[str]) -> list[str]:
        """Those of the screen's texts that hold one of the quoted ones."""
        tree = self._device.tree()
        named = {node.text for each in quoted for node in showing(tree, each)}
        return [text for text in texts if text in named]

    def scroll_and_see(self, texts: Sequence[str] = (), quoted: Sequence[str] = ()) -> Outcome:
        """Scroll until each text is really visible, and finish. Holding means that there is no bug.

        Without `texts`, it looks for what the tree holds and the screen does not show, else for what scrolling
        reveals. Where some of that is `quoted`, the rest is beside the point.
        """
        unseen = self._texts(seen=False)
        chosen = [text for text in texts if text.strip()] or self._holding(unseen, quoted) or unseen
        wanted = list(dict.fromkeys(chosen))[:MOST_TEXTS]
        if not wanted:
            before = self._texts(seen=True)
            self._require()
            revealed = (
                [text for text in self._texts(seen=True) if text not in before] for _ in scrolling(self._device)
            )
            wanted = next(filter(None, revealed), [])[:MOST_TEXTS]
        if not wanted:
            raise WorkbenchError("Scrolling shows nothing more here. Choose the text to look for.")
        for text in wanted:
            self._add(ScrollTo(text))
        return self.finish("no-bug", "Scroll and see")

    def tap_properly(self, node: Node) -> Outcome:
        """Tap an element's centre, and finish. Holding means that it responds, so there is no bug.

        If nothing happens, a control tap shows that taps arrive: on another tab, Back, or a link in a site's menu.
        """
        tree, target = self._device.tree(), targets.target_of(node)
        twins = targets.matches(tree, target)
        # The element may be from a recorded tree, and then equals none of the live ones.
        meant = targets.nearest(twins, node.frame.centre) if node.frame else None
        number = twins.index(meant) + 1 if meant else 1
        self._add(Responds(target, self._control(tree, twins), number))
        return self.finish("no-bug", "Tap it properly")

    def _add(self, step: CheckStep, about: str = "") -> StepResult:
        if not isinstance(step, Math):
            self._require(unless=about)
        self.steps.append(step)
        return self._bench.note(str(step), lambda: self._bench.take(step))

    def _require(self, unless: str = "") -> None:
        """Name the screen, so that a rerun that ends up elsewhere could not run, and does not pass for a fix."""
        if self.steps and not isinstance(self.steps[-1], Action):
            return
        tree = self._device.tree()
        title = tree.heading()
        if title and unless != title.text == wording(title.text) and not hidden(self._device, tree, title):
            self.steps.append(Require(title.text))
            self._bench.results.append(StepResult(str(self.steps[-1]), "done"))

    def _texts(self, *, seen: bool) -> list[str]:
        """The texts that can be seen now, or those in the tree that cannot."""
        tree = self._device.tree()
        nodes = [node for node in tree.nodes if node.text.strip() and node.frame and node.frame.area]
        nodes = [node for node in nodes if node.role != "Application"]
        shown = dict.fromkeys(node.text for node in nodes if not hidden(self._device, tree, node))
        return list(shown if seen else dict.fromkeys(node.text for node in nodes if node.text not in shown))

    def _control(self, tree: Tree, tested: list[Node]) -> Target | None:
        """Something that answers a tap and harms nothing."""
        for at, node in enumerate(tree.nodes):
            if not (node.interactive and node.enabled) or node in tested:
                continue
            roles = " ".join(tree.nodes[each].role for each in (at, *tree.ancestors(at)))
            selected = "selected" in dict(node.details) or node.value.lower() in ("selected", "1")
            navigates = re.search(r"\btab(bar|list|group)?\b", roles, re.IGNORECASE) or node.label.lower() == "back"
            in_menu = re.match(r"link\b.*\b(navigation|banner)\b", roles) and not _ENDS_SESSION.search(node.text)
            if (navigates or in_menu) and not selected and not hidden(self._device, tree, node):
                return targets.target_of(node)
        return None
