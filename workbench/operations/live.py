"""A device in the trustee's hands: replaying on it, steering it, and the check that this writes."""

import copy
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.logs.suggestions import suggest_action
from workbench.evidence.models import Action, Contest, Run
from workbench.evidence.runs import read_run
from workbench.operations.proving import Trial, afresh
from workbench.replay.checks import Draft, Outcome
from workbench.replay.guard import Guard
from workbench.replay.player import Replay, Step

MENDED = "The device was steered by hand during the replay, which the check does not repeat."


class _Trail:
    """A device that remembers what was done to it, so that the next check can start from the same screen."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.actions: list[Action] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._device, name)

    def perform(self, action: Action) -> None:
        self._device.perform(action)
        self.actions.append(replace(action, at=None))


def replayable(run: Run, capture: str | None) -> bool:
    """Whether the action log leads to a capture, or with None to anywhere."""
    moves = any(action.do != "capture" for action in run.actions)
    return moves and (capture is None or any(action.capture == capture for action in run.actions))


def run_to_replay(path: Path, name: str | None) -> tuple[Contest, Run]:
    """One run, and its contest without the other runs."""
    layout = locate(path)
    sources = {source.id: source for source in layout.runs}
    name = name or layout.focus or (layout.runs[0].id if len(sources) == 1 else None)
    if name not in sources:
        known = ", ".join([*sources][:8]) + "…" * (len(sources) > 8)
        raise WorkbenchError(f"{f'{layout.name} has no run “{name}”. ' if name else ''}Choose one with --run: {known}.")
    run = read_run(sources[name])
    return read_contest(layout, [run]), run


class Live:
    """Every call blocks, and all must come from one thread."""

    def __init__(self, device: Device) -> None:
        self.device, self.guard = device, Guard(device)
        self.replay: Replay | None = None  # What brought the device to where the trustee took over.
        self.source: Path | None = None
        self._trail = _Trail(device)
        self._draft: Draft | None = None
        self._run = self._owner = ""  # The run that the device is on, and the key of the draft's finding.
        self._mended = False

    def _start_from(self, replay: Replay | None) -> None:
        self._mended = replay is not None and replay is self.replay and (self._mended or bool(self._trail.actions))
        self.replay, self._trail, self._draft = replay, _Trail(self.device), None
        self._run = replay.run.id if replay else ""

    def play(self, run: Run, to: str | None, *, exact: bool) -> Iterator[Step]:
        """Replay to a capture or to the end: onward if the device is still on the run's path, else from the start."""
        replay = self.replay
        onward = replay and replay.run.actions == run.actions and (replay.run.id, replay.exact) == (run.id, exact)
        if replay and onward and to and replay.diverged_at == to and self._trail.actions:
            self._start_from(replay)
            return replay.go_on_from(to)
        if not (replay and onward and (replay.diverged_at or not self._trail.actions)):
            replay = Replay(self.guard, run, exact=exact)
        for step in replay.play(to):
            self._start_from(replay)
            self._mended = self._mended and step.number > 1
            yield step

    def step(self, run: Run, *, exact: bool) -> Iterator[Step]:
        """One action from wherever the device is, and the captures that follow it."""
        replay = self.replay
        if not replay or replay.finished or (replay.run.id, replay.run.actions) != (run.id, run.actions):
            replay = Replay(self.guard, run)
        replay.exact = exact
        while True:
            step = replay.step()
            self._start_from(replay)
            yield step
            if replay.finished or replay.diverged_at or run.actions[replay.position].do != "capture":
                return

    def hand_over(self, run: Run) -> None:
        """Ready the device for steering by hand. One that holds the user's data is left as it is."""
        self._start_from(afresh(self.guard, run) if self.device.disposable else None)

    def take_suggestion(self, owner: str, prose: str) -> Action | None:
        """Do what a log's `ACTION:` seems to mean on this screen, if anything."""
        self.guard.admit(())  # First, since a backup restarts the app.
        if not (action := suggest_action(prose, self.device.tree())):
            return None
        return self.draft(owner).perform(replace(action, suggested=False))

    def rerun(self, trial: Trial, go_on: Callable[[str], bool]) -> Outcome:
        """All that it does is the way to the next check's first screen."""
        if trial.check.replay_to or trial.launches:
            self._start_from(None)
        self._run, self._draft, self.guard.device = trial.run.id, None, cast(Device, self._trail)
        try:
            return trial.take(self.guard, go_on)
        finally:
            self.guard.device = self.device

    def draft(self, owner: str) -> Draft:
        """The check being written for the finding with this key. Another finding's gives it only its actions."""
        if not self._draft or owner != self._owner:
            after = copy.copy(self.replay)
            if after and after.diverged_at:  # A check cannot start from a capture that the replay does not reach.
                after.position -= 1
            self._draft, self._owner = Draft(cast(Device, self._trail), after, source=self.source), owner
            self._draft.steps += self._trail.actions
        return self._draft

    def forget(self) -> None:
        """Drop the expectations of the check being written."""
        self._draft = None

    def finish(self, owner: str, run: Run, how: Callable[[Draft], Outcome]) -> Outcome:
        """End the check being written. The next one starts from here, without its expectations."""
        if self._run not in ("", run.id):
            raise WorkbenchError(f"The live device is on {self._run}. Replay {run.id} first, with R.")
        try:
            outcome = how(self.draft(owner))
        finally:
            self.forget()
        return replace(outcome, caveat=f"{outcome.caveat} {MENDED}".strip()) if self._mended else outcome

    def written(self, owner: str) -> tuple[object, ...]:
        """The steps of the check being written for a finding. Any thread may ask."""
        return tuple(draft.steps) if (draft := self._draft) and owner == self._owner else ()
