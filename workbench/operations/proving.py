"""Running the checks of findings, and keeping what came of them as proofs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import convert
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Action, Run
from workbench.operations.desk import Desk
from workbench.operations.source import source_folder
from workbench.replay.checks import Check, Outcome, parse_check, run_check
from workbench.replay.checks.script import Source
from workbench.replay.guard import Guard
from workbench.replay.player import Replay
from workbench.review.items import Item
from workbench.review.proofs import Proof, Shot, Step
from workbench.review.review import Review
from workbench.review.store.database import blob_name
from workbench.review.words import shown

Fate = Literal["fixed", "still-there", "appeared", "no-bug", "as-recorded", "differs", "could-not-run"]


class Trial(NamedTuple):
    """A check with all that running it takes, so that another thread can do so without the review."""

    item: Item
    run: Run
    check: Check
    source: Path | None
    answers: str = ""  # The id of the challenge that brought it.

    @property
    def launches(self) -> bool:
        """Whether it starts by opening the app, which a practice device or a browser then does afresh."""
        return not self.check.replay_to and any(
            isinstance(step, Action) and step.do == "launch" for step in self.check.steps[:1]
        )

    def take(self, guard: Guard | None, go_on: Callable[[str], bool] = lambda _: True) -> Outcome:
        caveat = afresh(guard, self.run) if guard and guard.device.disposable and self.launches else ""
        outcome = run_check(self.check, guard, self.run, source=self.source, go_on=go_on)
        return replace(outcome, caveat=outcome.caveat or caveat)


def afresh(guard: Guard, run: Run) -> str:
    """Open the app as it was at the run's start, as near as that is known. Returns the caveat, if any."""
    replay = Replay(guard, replace(run, actions=(Action("launch"),)))
    replay.step()
    return replay.caveat


def trial(review: Review, item: Item, check: Check, answers: str = "") -> Trial:
    return Trial(item, review.runs[item.finding.run], check, source_folder(review.contest), answers)


def latest_check(item: Item) -> Check:
    if checks := _kept_checks(item):
        return parse_check(checks[-1])
    raise WorkbenchError(f"{item.finding.address} has no check yet. Name a check's file, or make one in the window.")


def _kept_checks(item: Item) -> list[str]:
    """Those that have run before, the last used last."""
    proofs = [proof for event in item.proofs if (proof := event.read(Proof)).check]
    ran = [proof for proof in proofs if proof.result != "could-not-run"]
    return [*reversed(dict.fromkeys(proof.check for proof in reversed(ran or proofs)))]


def every_trial(review: Review) -> Iterator[Trial]:
    """Each check that a new build could change. Sums over recorded captures come out the same on any."""
    for item in review.items.values():
        for check in map(parse_check, _kept_checks(item) if review.in_focus(item.finding.run) else ()):
            if check.needs_device or any(isinstance(step, Source) for step in check.steps):
                yield trial(review, item, check)


def keep(desk: Desk, item: Item, outcome: Outcome, answers: str = "") -> Proof:
    """Store an outcome as a proof of `item` as it stood when the check began."""
    proof = Proof(
        item.finding.fingerprint,
        outcome.device,
        tuple(Shot(shot.name, blob_name(shot.image), blob_name(shot.tree)) for shot in outcome.shots),
        title=parse_check(outcome.check).title,
        check=outcome.check,
        result=outcome.result,
        why=outcome.why,
        shows=outcome.shows,
        steps=convert(outcome.steps, tuple[Step, ...], from_attributes=True),
        commit=outcome.build.commit if outcome.build else "",
        changed=bool(outcome.build and outcome.build.changed),
        caveat=outcome.caveat,
        answers=answers,
    )
    blobs = [blob for shot in outcome.shots for blob in (shot.image, shot.tree)]
    name = f"Keep a proof of {item.finding.address} ({proof.title or 'a check'}: {shown(proof.result).lower()})"
    desk.write(name, lambda pen: [pen.add("proof", item.key, proof)], blobs)
    return proof


def fate(item: Item, proof: Proof) -> Fate:
    """What a rerun says of the bug, beside the proofs that `item` had before it."""
    if proof.result == "could-not-run":
        return "could-not-run"
    if not proof.shows:
        return "as-recorded" if proof.result == "holds" else "differs"
    earlier = (event.read(Proof) for event in item.proofs)
    was_there = any(each.shows == "bug" and each.check == proof.check for each in earlier)
    if proof.shows == "bug":
        return "still-there" if was_there else "appeared"
    return "fixed" if was_there else "no-bug"
