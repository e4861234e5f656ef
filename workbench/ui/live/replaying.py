"""Replaying from the window: to a capture, one action at a time, or by hand along suggested steps."""

from collections.abc import Callable, Iterator
from functools import partial

from workbench.base.wording import counted
from workbench.evidence.models import Run
from workbench.operations.live import Live, replayable
from workbench.replay.comparison import Result
from workbench.replay.player import Step
from workbench.ui.kit.markup import dotted, link, page, paragraph, strong
from workbench.ui.live.guide import Guide
from workbench.ui.live.line import Line
from workbench.ui.live.remote import Remote


class Replayer:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._selection = remote, remote.selection
        self.exact = False
        self.guide = Guide(remote)
        self._results: dict[tuple[str, str], Result] = {}
        self._stopped: tuple[str, str | None, str | None] | None = None  # The run, where it diverged, and its goal.
        remote.panel.track.results = self._results
        remote.disconnected.connect(self._forget)

    def _forget(self) -> None:
        self._results.clear()
        self._stopped = None
        self._remote.panel.track.update()

    def replay(self, then: Callable[[], object] | None = None, *, whole: bool = False) -> None:
        """To the capture in sight, or after a divergence there, onward. `then` is called only if it gets there."""
        run, capture = self._selection.run, self._selection.capture
        to = None if whole or not capture else capture.id
        if self._stopped and self._stopped[:2] == (run.id, to) and not then:
            to = self._stopped[2]
            self._selection.go(run.id, to or self._stopped[1])
        if replayable(run, to):
            self._remote.connected(lambda: self._play(run, lambda live: live.play(run, to, exact=self.exact), to, then))
        else:
            self._remote.connected(lambda: self.guide.begin(run))

    def go_on(self) -> None:
        if self._stopped and self._stopped[0] in self._remote.session.review.runs:
            self._selection.go(*self._stopped[:2])
            self.replay()

    def step(self) -> None:
        run = self._selection.run
        if replayable(run, None):
            steps = lambda live: live.step(run, exact=self.exact)  # noqa: E731
            self._remote.connected(lambda: self._play(run, steps, None, None, follow=True))
        else:
            self._remote.connected(lambda: self.guide.take(run))

    def _play(
        self,
        run: Run,
        steps: Callable[[Live], Iterator[Step]],
        goal: str | None,
        then: Callable[[], object] | None,
        *,
        follow: bool = False,
    ) -> None:
        remote = self._remote
        self.guide.forget()

        def work(line: Line, live: Live) -> tuple[list[Step], str, bool]:
            taken = []
            for step in steps(live):
                taken.append(step)
                line.tell(partial(self._passed, run), step)
                if not line.goes_on:
                    break
                if step.comparison and step.number < step.total:
                    line.look(live)
            return taken, live.replay.caveat if live.replay else "", line.goes_on

        def done(ending: tuple[list[Step], str, bool]) -> None:
            taken, caveat, whole = ending
            compared = [(step.action.capture, step.comparison) for step in taken if step.comparison]
            at, found = compared[-1] if compared else (None, None)
            diverged = bool(found and found.result == "not-reached")
            self._stopped = (run.id, at, goal) if diverged else None
            notes = [paragraph(each, "small") for each in dict.fromkeys([*(s.note for s in taken), caveat]) if each]
            if at and (diverged or follow) and self._selection.run.id == run.id:
                self._selection.go(run.id, at)
            if found and diverged:
                offers = dotted(
                    [link("Go on (R)", "command", "go-on"), link("Show the difference", "command", "difference")]
                )
                stop = strong(f"The replay stopped at {at}. ") + f"{found.words[0][:160]}. Steer there by hand."
                notes[:0] = paragraph(stop, "small"), paragraph(offers, "small")
            remote.steered_for = None
            remote.tell(page(notes))
            unsure = bool(then and found and found.by_look)
            if unsure:
                remote.session.said.emit(f"The live screen only looks like {at}. If it is, press the key again.")
                remote.steered_for = self._selection.key or ""
            elif follow:
                remote.session.said.emit(f"Step {taken[0].number} of {taken[0].total}: {taken[0].action}")
            elif whole and not diverged:
                changed = sum(each.result == "changed" for _, each in compared)
                remote.session.said.emit(
                    f"Replayed {counted(len(compared), 'capture')} of {run.id}: {changed or 'none'} changed."
                )
            if then and whole and not (diverged or unsure):
                then()

        remote.do("Replaying…", work, done)

    def _passed(self, run: Run, step: Step) -> None:
        if step.number == 1:
            self._results.clear()
        if step.comparison and step.action.capture:
            self._results[run.id, step.action.capture] = step.comparison.result
        self._remote.panel.track.update()
        self._remote.progress(f"Replaying {step.number} of {step.total}…")

    def arrive(self, then: Callable[[], object]) -> None:
        """Go on from wherever the trustee has steered for this finding. Otherwise, get to the capture in sight."""
        remote, run, capture = self._remote, self._selection.run, self._selection.capture
        steered = remote.steered_for == (self._selection.key or "")
        by_hand = not replayable(run, capture.id if capture else None)
        if not (remote.line and (steered or (by_hand and self.guide.run == run.id))):
            return self.replay(then)
        remote.reveal()
        # A real simulator may have been steered in its own window.
        if steered or remote.likeness.arrived or not (remote.line.live and remote.line.live.device.disposable):
            then()
            return None
        return remote.session.said.emit("Steer the live device to the finding’s screen first.")
