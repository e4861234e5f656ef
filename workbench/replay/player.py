"""Replaying a run on a live device, one action at a time."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.evidence.models import Action, Point, Run
from workbench.evidence.recorded import recorded_tree
from workbench.evidence.screen import Tree
from workbench.replay import targets
from workbench.replay.comparison import Comparison, Result, compare, live_view, recorded_view
from workbench.replay.guard import Guard, snapshot_of
from workbench.replay.looking import hidden, patiently, scrolling

UNKNOWN_START = "The app's starting state is unknown, because {}. A divergence is then no evidence against the finding."


class Step(Struct, frozen=True):
    """One line of the action log, replayed."""

    number: int  # From 1, for showing progress.
    total: int  # The number of the last step on the way to where the replay is going.
    action: Action  # As it was really done, at its live coordinates.
    note: str = ""  # Anything unusual, such as a target that was not found.
    comparison: Comparison | None = None  # For a capture.


class Reached(Struct, frozen=True):
    id: str
    result: Result
    differences: tuple[str, ...] = ()


class Report(Struct, frozen=True):
    """What `workbench replay --json` prints."""

    captures: tuple[Reached, ...]
    diverged_at: str | None
    caveat: str


def tap_again(device: Device, tap: Action, before: Tree | None = None) -> Action | None:
    """A recorded tap moved to where its element now is, which is scrolled into view if need be. None if it is gone."""
    if not (tap.target or before):
        return None

    def look() -> tuple[Tree, targets.Aim | None]:
        tree = device.tree()
        return tree, targets.aim(tap, tree, before)

    tree, aim = patiently(device, look, lambda seen: seen[1])
    if aim and aim.node and not _lands(device, tree, aim, tap):
        tries = ((tree, targets.aim(tap, tree, before)) for tree in scrolling(device, aim.node))
        aim = next((each for tree, each in tries if each and _lands(device, tree, each, tap)), None)
    return replace(tap, x=aim.x, y=aim.y) if aim else None


def _lands(device: Device, tree: Tree, aim: targets.Aim, tap: Action) -> bool:
    width, height = tree.screen or (aim.x, aim.y)
    if not (aim.node and 0 <= aim.x <= width and 0 <= aim.y <= height):
        return False
    if not hidden(device, tree, aim.node):
        return True
    # Partly hidden will do, as it did when the tap was recorded.
    unmoved = tap.x is not None and tap.y is not None and abs(aim.x - tap.x) + abs(aim.y - tap.y) < 1
    return unmoved and targets.control_at(tree, aim.x, aim.y) in (aim.node, None)


class Replay:
    """A run being replayed on a guarded device.

    `exact` taps the recorded coordinates and never looks for the element. Calls may raise `ConsentNeeded` before
    anything is done, and `DeviceError` at any time; after either, the same call can be made again.
    """

    def __init__(self, guard: Guard, run: Run, *, exact: bool = False) -> None:
        self.guard, self.run, self.exact = guard, run, exact
        self.position = 0  # How many lines of the action log have been replayed.
        self.diverged_at: str | None = None
        self._started = False
        self._results: dict[str, Reached] = {}
        self._captures = {capture.id: capture for capture in run.captures}
        self._marks = {each.capture: at for at, each in enumerate(run.actions) if each.do == "capture"}
        self._size: Point | None = None

    @property
    def finished(self) -> bool:
        return self.position >= len(self.run.actions)

    @property
    def caveat(self) -> str:
        """What to tell the trustee when the starting state cannot be restored; else empty."""
        if not self.run.snapshot:
            return UNKNOWN_START.format("the run has no snapshot")
        return "" if self.guard.device.app else UNKNOWN_START.format("the app's bundle id is not known")

    def play(self, to: str | None = None) -> Iterator[Step]:
        """Replay up to a capture or to the end, yielding each step. Stop iterating to cancel.

        It stops at a divergence. The trustee may then steer the device; playing again compares that capture once
        more and goes on whatever it finds. A capture that has been passed is reached by starting again.
        """
        end = self._end(to)
        if self.position >= end:
            self.position, self._started, self.diverged_at = 0, False, None
            self._results.clear()
        while self.position < end:
            yield replace(self.step(), total=end)
            if self.diverged_at:
                return

    def step(self) -> Step:
        """Replay the next action, or compare the next capture. The first step also restores the snapshot."""
        total = self._end(None)
        if self.finished:
            raise WorkbenchError(f"{self.run.id} has been replayed to its end.")
        self._admit()
        if not self._started:
            self._start()
        if self.diverged_at:
            self._compare(self.diverged_at)
            self.diverged_at = None
        action, note, comparison = self.run.actions[self.position], "", None
        if action.do != "capture":
            action, note = self._place(action)
            # A check that is drafted from this must not look for an element that the tap was not aimed at.
            self.guard.device.perform(replace(action, target=None) if self.exact or note else action)
            self.guard.device.settle()
        elif not (comparison := self._compare(action.capture or "")):
            note = "The recorded capture cannot be read, so nothing was compared."
        elif comparison.result == "not-reached":
            self.diverged_at = action.capture
        self.position += 1
        return Step(self.position, total, action, note, comparison)

    def go_on_from(self, capture: str) -> None:
        """The trustee has steered the device to this capture by hand: the next step is the one after it."""
        self.position, self._started, self.diverged_at = self._end(capture), True, None
        self._compare(capture)

    def report(self, to: str | None = None) -> Report:
        """The result for each capture in the action log up to `to`. Those after a divergence are not reached."""
        end = self._end(to)
        ids = [each for each, at in self._marks.items() if each in self._captures and at < end]
        reached = (self._results.get(each, Reached(each, "not-reached")) for each in ids if each)
        return Report(tuple(reached), self.diverged_at, self.caveat)

    def _end(self, capture: str | None) -> int:
        if capture is not None and capture not in self._captures:
            raise WorkbenchError(f"{self.run.id} has no capture “{capture}”.")
        if not self.run.actions:
            raise WorkbenchError(f"{self.run.id} has no action log to replay. Steer the live device by hand.")
        if capture is not None and capture not in self._marks:
            raise WorkbenchError(f"The action log of {self.run.id} does not say when “{capture}” was taken.")
        return len(self.run.actions) if capture is None else self._marks[capture] + 1

    def _admit(self) -> None:
        # The whole run is asked about before its first step, so that nobody is interrupted half way.
        actions = self.run.actions[self.position : self.position + 1] if self._started else self.run.actions
        self.guard.admit(actions, restores=not (self._started or self.caveat), restarts=not self._started)

    def _start(self) -> None:
        device = self.guard.device
        if device.app:
            if snapshot := snapshot_of(self.run):
                device.restore_data(snapshot)
            elif device.disposable:
                with tempfile.TemporaryDirectory() as nothing:
                    device.restore_data(Path(nothing))
            else:
                device.perform(Action("terminate"))
            if self.run.actions[0].do != "launch":
                device.perform(Action("launch"))
                device.settle()
        self._started = True

    def _place(self, action: Action) -> tuple[Action, str]:
        device = self.guard.device
        if action.do not in ("tap", "swipe") or (self.exact and (action.x is not None or action.start)):
            return action, ""
        note = ""
        if action.do == "tap":
            previous = self.run.actions[self.position - 1] if self.position else action
            capture = self._captures.get(previous.capture or "") if previous.do == "capture" else None
            if found := tap_again(device, action, recorded_tree(self.run, capture) if capture else None):
                return found, ""
            if action.x is None:
                raise WorkbenchError(f"Cannot {action}: it is not on the screen. Steer the live device by hand.")
            note = "Its target was not found, so its recorded place was tapped." if action.target else ""
        if not self._size:
            trees = (recorded_tree(self.run, capture) for capture in self.run.captures)
            self._size = next((tree.screen for tree in trees if tree and tree.screen), (0, 0))
        return targets.scaled(action, self._size, device.tree().screen), note

    def _compare(self, capture: str) -> Comparison | None:
        if capture not in self._captures:
            return None
        device, recorded = self.guard.device, recorded_view(self.run, self._captures[capture])
        comparison = patiently(
            device, lambda: compare(recorded, live_view(device)), lambda each: not each or each.result != "not-reached"
        )
        unreadable = Comparison("not-reached", ("The recorded capture cannot be read",))
        self._results[capture] = Reached(capture, (comparison or unreadable).result, (comparison or unreadable).words)
        return comparison
