"""Running a check."""

import contextlib
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from workbench.base.errors import WorkbenchError, explain
from workbench.base.wording import counted
from workbench.devices import Device
from workbench.evidence.models import Action, Run, Target
from workbench.evidence.recorded import recorded_tree
from workbench.evidence.screen import Tree
from workbench.replay import targets
from workbench.replay.checks import arithmetic, reading
from workbench.replay.checks.build import read_build
from workbench.replay.checks.outcome import Outcome, Shot, StepResult
from workbench.replay.checks.script import (
    Check,
    CheckStep,
    Math,
    NotVisible,
    Pick,
    Require,
    Responds,
    ScrollTo,
    Source,
    Visible,
    check_text,
    opening,
)
from workbench.replay.comparison import compare, live_view
from workbench.replay.guard import Guard
from workbench.replay.looking import hidden, patiently, scrolling
from workbench.replay.player import Replay, tap_again
from workbench.replay.recorder import compressed

Found = tuple[bool | None, str]  # Whether the step holds (None if it expects nothing), and the detail.


def run_check(
    check: Check,
    guard: Guard | None,
    run: Run | None = None,
    *,
    source: Path | None = None,
    go_on: Callable[[str], bool] = lambda doing: True,
) -> Outcome:
    """Run a check from its start. Whatever stops it is an outcome, `could-not-run`; only `ConsentNeeded` is raised.

    `guard` may be None unless `check.needs_device`. `run` is the finding's. `source` is the folder of the app's source,
    for source-checks and the build. `go_on` is told of each step before it is taken, and cancels by returning False.
    """
    guard = guard if check.needs_device else None
    bench = Bench(guard.device if guard else None, source, run, check.decimal_mark)
    replay = Replay(guard, run, exact=check.exact) if guard and run and check.replay_to else None
    if guard:
        actions = [step for step in check.steps if isinstance(step, Action)]
        restores = bool(replay and not replay.caveat)
        guard.ask([*(replay.run.actions if replay else ()), *actions], restores=restores)

    def begin() -> Found:
        if guard and not replay:
            guard.admit()
        if check.replay_to and not replay:
            raise WorkbenchError(f"The check starts from capture {check.replay_to}, so it needs a device and its run.")
        for step in replay.play(check.replay_to) if replay else ():
            if step.comparison and step.comparison.result == "not-reached":
                reading.require_app(bench.device.tree())
                raise WorkbenchError(f"The replay diverged at {step.action.capture}. {step.comparison.words[0]}.")
            unsure = step.number == step.total and step.comparison and not step.comparison.arrived
            if unsure and not isinstance(next(iter(check.steps), None), Require):
                raise WorkbenchError(f"The screen only looks like {check.replay_to}. Begin with a `require` step.")
            if not go_on(str(step.action)):
                raise WorkbenchError("It was cancelled.")
        return None, ""

    def take(step: CheckStep) -> Found:
        if not go_on(str(step)):
            raise WorkbenchError("It was cancelled.")
        return bench.take(step)

    result = bench.note(opening(check.replay_to, check.exact), begin)
    for step in check.steps:
        if result.result == "could-not-run":
            break
        result = bench.note(str(step), lambda: take(step), shoot=not isinstance(step, Action | Math | Source))  # noqa: B023
    return bench.outcome(check, replay.caveat if replay else "")


class Bench:
    """Takes steps one at a time, and keeps their results, captures and picked numbers."""

    def __init__(
        self, device: Device | None, source: Path | None, run: Run | None = None, decimal_mark: str = "."
    ) -> None:
        self._device, self._run, self._source, self._decimal_mark = device, run, source, decimal_mark
        self._values: dict[str, Decimal] = {}
        self._last_seen = b""
        self.results: list[StepResult] = []
        self.shots: list[Shot] = []

    @property
    def device(self) -> Device:
        if not self._device:
            raise WorkbenchError("This step needs a device, and none is connected.")
        return self._device

    def note(self, words: str, work: Callable[[], Found], *, shoot: bool = True) -> StepResult:
        """Do something, and keep what came of it with a capture of the screen."""
        try:
            holds, detail = work()
            kind = "done" if holds is None else "holds" if holds else "does-not-hold"
            result = StepResult(words, kind, detail, self.shoot() if shoot else "")  # type: ignore[arg-type]
        except (WorkbenchError, OSError) as error:
            result = StepResult(words, "could-not-run", explain(error))
            with contextlib.suppress(WorkbenchError):
                result = StepResult(words, "could-not-run", explain(error), self.shoot())
        self.results.append(result)
        return result

    def shoot(self) -> str:
        """Capture the screen, unless the last shot is of the same one. Returns the shot's name."""
        if not self._device:
            return ""
        screenshot, tree = self._device.screenshot(), self._device.describe()
        if screenshot + tree != self._last_seen:
            self._last_seen = screenshot + tree
            self.shots.append(Shot(f"shot-{len(self.shots) + 1}", compressed(screenshot), tree))
        return self.shots[-1].name

    def outcome(self, check: Check, caveat: str) -> Outcome:
        # The first step to go wrong decides: what cannot run after a failed expectation is likely its consequence.
        wrong = [each for each in self.results if each.result in ("does-not-hold", "could-not-run")]
        held = [each for each in self.results if each.result == "holds"]
        if wrong or len(held) == 1:
            deciding = (wrong or held)[0]
            why = f"{deciding.step}: {deciding.detail}".removesuffix(": ")
        else:
            more = [f"and {len(held) - 3} more"] if len(held) > 3 else []
            why = "; ".join([*(each.step for each in held[:3]), *more]) or "The screen was kept, with nothing expected"
            why += "."
        return Outcome(
            "holds" if not wrong else "could-not-run" if wrong[0].result == "could-not-run" else "does-not-hold",
            why,
            check_text(check),
            check.holds_means,
            tuple(self.results),
            tuple(self.shots),
            self._device.name if self._device else "",
            datetime.now(UTC),
            read_build(self._source) if self._source else None,
            caveat,
        )

    def take(self, step: CheckStep) -> Found:
        match step:
            case Action():
                return self._act(step)
            case Visible():
                return self._sees(step.visible, step.identifier, expected=True)
            case NotVisible():
                seen, detail = self._sees(step.not_visible, step.identifier, expected=False)
                return not seen, detail
            case Require():
                if not self._sees(step.require, "", expected=True)[0]:
                    raise WorkbenchError("The device is on another screen.")
                return None, ""
            case ScrollTo():
                return self._scroll_to(step.scroll_to)
            case Responds():
                return self._responds(step)
            case Pick():
                number = reading.picked(self._recorded(step.capture) if step.capture else self._app_tree(), step)
                self._values[step.pick] = arithmetic.value_of(number, self._decimal_mark)
                return None, f"{step.pick} is {self._values[step.pick]}, from “{number[0]}”."
            case Math():
                return arithmetic.evaluate(step.math, self._values)
            case Source():
                return reading.in_source(self._source, step)

    def _recorded(self, name: str) -> Tree:
        for capture in self._run.captures if self._run else ():
            if self._run and capture.id == name and (tree := recorded_tree(self._run, capture)):
                return tree
        raise WorkbenchError(f"The run has no capture “{name}” with a readable tree.")

    def _app_tree(self) -> Tree:
        tree = patiently(self.device, self.device.tree, lambda tree: len(tree.nodes) > 1)
        reading.require_app(tree)
        return tree

    def _act(self, action: Action) -> Found:
        # Unlike a replay, a check never falls back on coordinates: tapping something else would test something else.
        if action.do == "tap" and action.target:
            if not (found := tap_again(self.device, action)):
                self._app_tree()
                raise WorkbenchError("It is not on the screen.")
            action = found
        self.device.perform(action)
        self.device.settle()
        return None, ""

    def _look(self, text: str, identifier: str = "") -> tuple[bool, str]:
        tree = self._app_tree()
        reasons = [hidden(self.device, tree, node) for node in reading.showing(tree, text, identifier)]
        if not reasons:
            return False, "It is not in the screen's tree."
        return (False, f"It is {reasons[0]}.") if all(reasons) else (True, "It is on the screen.")

    def _sees(self, text: str, identifier: str, *, expected: bool) -> tuple[bool, str]:
        return patiently(self.device, lambda: self._look(text, identifier), lambda seen: seen[0] == expected)

    def _scroll_to(self, text: str) -> Found:
        seen, detail = self._look(text)
        if seen:
            return True, detail
        toward = next(iter(reading.showing(self.device.tree(), text)), None)
        for swipes, _ in enumerate(scrolling(self.device, toward, to_the_end=True), 1):
            if self._look(text)[0]:
                return True, f"It came into view after {counted(swipes, 'swipe')}."
        return False, f"The screen was scrolled to both ends. {detail}"

    def _responds(self, step: Responds) -> Found:
        if self._tap_changes(step.responds, step.number):
            return True, "The screen changed."
        self.shoot()
        if not step.control:
            raise WorkbenchError("Nothing happened, and there is no control tap to show that taps arrive at all.")
        control = step.control.text or step.control.identifier
        if not self._tap_changes(step.control, 1):
            raise WorkbenchError(f"Nothing happened, nor for a control tap on “{control}”, so taps may not arrive.")
        return False, f"Nothing happened, although a control tap on “{control}” worked."

    def _tap_changes(self, target: Target, number: int) -> bool:
        device = self.device
        twins = targets.matches(self._app_tree(), target)[number - 1 :]
        if not twins:
            raise WorkbenchError(f"“{target.text or target.identifier}” is not on the screen.")
        if why := hidden(device, device.tree(), twins[0]):
            trees = scrolling(device, twins[0])
            after = ((tree, targets.matches(tree, target)[number - 1 :]) for tree in trees)
            twins = next((each for tree, each in after if each and not hidden(device, tree, each[0])), [])
        if not twins or not twins[0].frame:
            raise WorkbenchError(f"“{target.text or target.identifier}” cannot be tapped: it is {why}.")
        self.shoot()
        earlier = live_view(device)
        device.settle()
        before = live_view(device)
        restless = (idle := compare(earlier, before)) and idle.result != "same"
        x, y = twins[0].frame.centre
        self._act(Action("tap", x=x, y=y))

        def changed() -> bool:
            found = compare(before, live_view(device))
            if found and restless and found.result == "changed":
                raise WorkbenchError("The screen changes by itself, so the tap's effect cannot be told from that.")
            return bool(found and found.result != "same")

        return patiently(device, changed, bool)
