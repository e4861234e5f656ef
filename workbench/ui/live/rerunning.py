"""Running checks that are already written: one, or all of them against a new build."""

from collections.abc import Callable, Sequence
from functools import partial

from markupsafe import Markup

from workbench.base.wording import counted
from workbench.operations import proving
from workbench.operations.live import Live
from workbench.operations.proving import Fate, Trial
from workbench.replay.checks import Outcome
from workbench.review.items import Item
from workbench.review.proofs import Proof
from workbench.review.words import shown
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import show_text
from workbench.ui.live import picker
from workbench.ui.live.line import Line
from workbench.ui.live.remote import Remote
from workbench.ui.live.section import RESULTS
from workbench.ui.workspace import Workspace

_COLOURS: dict[Fate, str] = {
    "fixed": "not_a_bug",
    "still-there": "real",
    "appeared": "real",
    "could-not-run": "warning",
}


def keep_outcome(workspace: Workspace, item: Item, outcome: Outcome, answers: str = "") -> Proof | None:
    kept: list[Proof] = []
    if workspace.session.attempt(lambda desk: kept.append(proving.keep(desk, item, outcome, answers))):
        settles = "It is on record, and settles nothing." if outcome.result == "could-not-run" else "Kept as proof."
        workspace.session.said.emit(f"{item.finding.address}: {settles} {RESULTS[outcome.result][0]}: {outcome.why}")
    return next(iter(kept), None)


def rerun(remote: Remote, trial: Trial) -> None:
    keep = partial(keep_outcome, remote.workspace, trial.item, answers=trial.answers)
    if trial.check.needs_device:
        remote.connected(lambda: _on_device(remote, [trial], lambda _, outcome: keep(outcome), lambda: None))
    else:
        remote.session.jobs.wait(lambda: trial.take(None), keep)


def _on_device(
    remote: Remote, trials: Sequence[Trial], each: Callable[[Trial, Outcome], object], after: Callable[[], object]
) -> None:
    """A cancelled run leaves no proof."""
    waiting = list(trials)  # A question of consent interrupts the work, which then goes on from here.

    def work(line: Line, live: Live) -> None:
        def go_on(doing: str) -> bool:
            place = f"{len(trials) - len(waiting) + 1} of {len(trials)}: " * (len(trials) > 1)
            line.tell(remote.progress, f"Checking {place}{doing}")
            return line.goes_on

        while waiting and line.goes_on:
            outcome = live.rerun(waiting[0], go_on)
            if line.goes_on:
                line.tell(partial(each, waiting.pop(0)), outcome)
                line.look(live)

    remote.steered_for = None
    remote.tell("")
    remote.do("Checking…", work, lambda _: after())


def rerun_all(remote: Remote) -> None:
    session = remote.session
    if not session.whole():
        return
    trials, lines = list(proving.every_trial(session.review)), list[tuple[Fate, Markup]]()
    if not trials:
        session.said.emit("No finding has a check yet. Keep a proof first.")
        return

    def note(trial: Trial, outcome: Outcome) -> None:
        if proof := keep_outcome(remote.workspace, trial.item, outcome):
            fate, finding = proving.fate(trial.item, proof), trial.item.finding
            word = markup.tinted(_COLOURS.get(fate, "muted"), markup.strong(shown(fate)))
            line = markup.paragraph(markup.dotted([word, finding.address, finding.title]), "spaced")
            lines.append((fate, line + markup.paragraph(markup.dotted([proof.title, proof.why]), "muted small")))

    def show(device: str) -> None:
        remote.disconnect_device()  # So that the next replay does not take this build for the recorded one.
        remote.reveal(False)
        fixed = sum(fate == "fixed" for fate, _ in lines)
        title = markup.paragraph(f"{fixed} fixed, of {counted(len(lines), 'check')} on {device}", "strong")
        listed = (line for _, line in sorted(lines, key=lambda each: each[0] != "fixed"))
        show_text(remote.workspace, "Checks on this build", markup.page([title, *listed]))

    def start(device: str) -> None:
        remote.connect_device(device)
        _on_device(remote, trials, note, partial(show, device))

    picker.ask_device(remote.workspace, f"Which device has the build for {counted(len(trials), 'check')}?", start)
