"""Opening a device from the command line, with the questions that a real one calls for."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.cli.common import columns, say
from workbench.devices import open_device
from workbench.evidence.models import Contest
from workbench.operations.desk import Desk
from workbench.operations.proving import Trial, keep
from workbench.replay.guard import ConsentNeeded, Guard, command_to_give_back
from workbench.review.proofs import Proof
from workbench.review.words import shown

T = TypeVar("T")

device_option = click.option("--device", metavar="D", help="practice, idb:UDID, idb:HOST:PORT or web:URL.")
yes_option = click.option(
    "--yes", is_flag=True, help="Agree to act on a real device, and put its data back afterwards."
)


@contextlib.contextmanager
def driving(name: str | None, contest: Contest, yes: bool) -> Iterator[Guard]:
    if not name:
        raise click.UsageError("This needs a device: --device practice, idb:UDID, idb:HOST:PORT or web:URL.")
    with contextlib.closing(open_device(name, contest.rules.bundle_id)) as device:
        guard = Guard(device)
        try:
            yield guard
        finally:
            _offer_back(guard, yes)


def _offer_back(guard: Guard, yes: bool) -> None:
    try:
        if guard.backup and (yes or click.confirm("Put the app’s own data back?", default=True, err=True)):
            guard.give_back()
    except WorkbenchError as error:
        say(str(error), aside=True)
    if guard.backup:
        say(f"The app’s own data is kept. To put it back: {command_to_give_back(guard.backup)}", aside=True)


def agreeing(guard: Guard | None, yes: bool, work: Callable[[], T]) -> T:
    """Do `work`, once the user has seen and agreed to whatever it asks."""
    try:
        return work()
    except ConsentNeeded as needed:
        assert guard
        if not (yes or sys.stdin.isatty()):
            raise WorkbenchError(f"{needed}\nNothing was done. Add --yes to agree.") from None
        say(str(needed), aside=True)
        if not (yes or click.confirm("Go ahead?", err=True)):
            raise WorkbenchError("Nothing was done.") from None
        guard.agree(needed.requests)
        return agreeing(guard, yes, work)


def prove(desk: Desk, trials: Sequence[Trial], device: str | None, yes: bool) -> list[Proof]:
    """Run the checks and keep their proofs. A device is opened only if one of them needs it."""
    needed = any(each.check.needs_device for each in trials)
    with driving(device, desk.review.contest, yes) if needed else contextlib.nullcontext() as guard:
        return [keep(desk, each.item, agreeing(guard, yes, partial(each.take, guard)), each.answers) for each in trials]


def told(proof: Proof) -> list[str]:
    shows = {"bug": " That shows the bug.", "no-bug": " That shows no bug.", None: ""}[proof.shows]
    about = ", ".join(filter(None, (proof.device, proof.build and f"build {proof.build}")))
    steps = columns((shown(each.result), each.step, each.detail) for each in proof.steps)
    ending = f"{shown(proof.result)}{about and f' on {about}'}.{shows}"
    return [*steps, *filter(None, [proof.caveat]), ending]


def leave(proofs: Sequence[Proof]) -> None:
    """End with the exit status that these results call for."""
    if any(each.result == "does-not-hold" for each in proofs):
        raise click.exceptions.Exit(3)
    if stuck := [each for each in proofs if each.result == "could-not-run"]:
        raise WorkbenchError(f"{counted(len(stuck), 'check')} could not run, which settles nothing. {stuck[0].why}")
