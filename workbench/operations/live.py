"""A device in the trustee's hands: replaying on it, steering it, and the check that this writes."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.logs.suggestions import suggest_action
from workbench.evidence.models import Action, Contest, Point, Run
from workbench.evidence.runs import read_run
from workbench.operations.proving import Trial, afresh
from workbench.replay.checks import Draft, Outcome
from workbench.replay.guard import Guard
from workbench.replay.player import Replay, Step
from workbench.replay.trail import Trail, Way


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
    """Every call blocks, and all must come from one thread. Work stops at its next action once `goes_on` says no."""

    def __init__(self, device: Device, goes_on: Callable[[], bool] = lambda: True) -> None:
        self._trail = Trail(device)
        self._trail.goes_on = goes_on
        self.device = cast(Device, self._trail)
        self.guard = Guard(self.device)
        self.replay: Replay | None = None  # What brought the device to where the trustee took over.
        self.source: Path | None = None
        self._draft: Draft | None = None
        self._run = self._owner = ""  # The run that the device is on, and the key of the draft's finding.
        self._replayed = 0  # The trail's moves at the replay's last step.
        self._strayed = False  # From the run's path, so that replaying alone would not get here.

    @property
    def _steered(self) -> bool:
        return self._trail.moves > self._replayed

    def _step(self, replay: Replay, take: Callable[[], Step]) -> Step:
        """Take a replay's next step, and keep the way to where it leaves the device."""
        trail, moves, strays = self._trail, self._trail.moves, self._steered or bool(replay.diverged_at)
        step = take()
        if step.number == 1:
            own = trail.moves - moves
            trail.way = Way("", trail.way.actions[-own:] if own else (), replay.caveat)
        self._strayed = step.number > 1 and (self._strayed or strays)
        if step.comparison and step.comparison.arrived and not self._strayed:
            trail.way = Way(step.action.capture or "", (), replay.caveat, replay.exact)
        self.replay, self._run, self._draft, self._replayed = replay, replay.run.id, None, trail.moves
        return step

    def play(self, run: Run, to: str | None, *, exact: bool) -> Iterator[Step]:
        """Replay to a capture or to the end: onward if the device is still on the run's path, else from the start."""
        replay = self.replay
        onward = replay and replay.run.actions == run.actions and (replay.run.id, replay.exact) == (run.id, exact)
        if replay and onward and to and replay.diverged_at == to and self._steered:
            self._replayed, self._strayed = self._trail.moves, True
            replay.go_on_from(to)
            return
        if not (replay and onward and (replay.diverged_at or not self._steered)):
            replay = Replay(self.guard, run, exact=exact)
        steps = replay.play(to)
        while (step := self._step(replay, steps.__next__)).number < step.total and not replay.diverged_at:
            yield step
        yield step

    def step(self, run: Run, *, exact: bool) -> Iterator[Step]:
        """One action from wherever the device is, and the captures that follow it."""
        replay = self.replay
        if not replay or replay.finished or (replay.run.id, replay.run.actions) != (run.id, run.actions):
            replay = Replay(self.guard, run)
        self._strayed |= replay.exact != exact  # No one replay would make the taps of both kinds.
        replay.exact = exact
        while True:
            yield self._step(replay, replay.step)
            if replay.finished or replay.diverged_at or run.actions[replay.position].do != "capture":
                return

    def hand_over(self, run: Run) -> None:
        """Ready the device for steering by hand. One that holds the user's data is left as it is."""
        self.replay, self._run, self._draft, self._trail.way = None, run.id, None, Way()
        if self.device.disposable:
            caveat = afresh(self.guard, run)
            self._trail.way = self._trail.way._replace(caveat=caveat)

    def take_suggestion(self, owner: str, prose: str) -> Action | None:
        """Do what a log's `ACTION:` seems to mean on this screen, if anything."""
        if not (action := suggest_action(prose, self.device.tree())):
            return None
        self.guard.admit([action])
        return self.draft(owner).perform(replace(action, suggested=False))

    def drag(self, owner: str, start: Point, to: Point) -> None:
        self.draft(owner)  # It must see the screen before that moves.
        self.device.drag(start, to)

    def rerun(self, trial: Trial, go_on: Callable[[str], bool]) -> Outcome:
        """All that it does is the way to the next check's first screen."""
        if trial.check.replay_to or trial.launches:
            self.replay, self._trail.way = None, Way()
        self._run, self._draft = trial.run.id, None
        return trial.take(self.guard, go_on)

    def draft(self, owner: str) -> Draft:
        """The check being written for the finding with this key. Another finding's gives it only its actions."""
        if not self._draft or owner != self._owner:
            self._draft, self._owner = Draft(self.device, self._trail.way, source=self.source), owner
        return self._draft

    def forget(self) -> None:
        """Drop the expectations of the check being written."""
        self._draft = None

    def finish(self, owner: str, run: Run, how: Callable[[Draft], Outcome], *, acts: bool) -> Outcome:
        """End the check being written. The next one starts from here, without its expectations.

        Where `how` `acts` on a real device, the user is asked and the app's data is backed up first.
        """
        if self._run not in ("", run.id):
            raise WorkbenchError(f"The live device is on {self._run}. Replay {run.id} first, with R.")
        if acts:
            self.guard.admit()
        try:
            return how(self.draft(owner))
        finally:
            self.forget()

    def written(self, owner: str) -> tuple[object, ...]:
        """The steps of the check being written for a finding. Any thread may ask."""
        return tuple(draft.steps) if (draft := self._draft) and owner == self._owner else ()
