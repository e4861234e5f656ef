"""What the commands that spend money share: their options, the quote, consent and progress."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
import msgspec

from workbench.base import prices
from workbench.base.errors import WorkbenchError
from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.cli.common import columns, db_option, json_option, report, say
from workbench.judging.credentials import require_key
from workbench.judging.runner import Outcome, Progress, perform
from workbench.judging.seats import DEFAULT_EFFORT, Effort
from workbench.judging.task import LARGE_JOB, Quote, Task, quote, read_cap

F = TypeVar("F", bound=Callable[..., Any])
source_option = click.option(
    "--source", type=click.Path(path_type=Path), metavar="DIR", help="The app's source, for the models to read."
)
batch_option = click.option(
    "--batch/--no-batch", default=None, help=f"Half price, within a day. The default from {LARGE_JOB} calls up."
)


class Consent(msgspec.Struct, frozen=True):
    cap: str | None
    yes: bool
    dry_run: bool
    as_json: bool


def spending_options(command: F) -> F:
    """Gives a command `models`, `effort`, `retry`, `db` and the fields of `Consent`."""
    options = [
        click.option("--model", "models", multiple=True, metavar="ID", help="A pinned model, or an agent of yours."),
        click.option("--effort", type=click.Choice(get_args(Effort)), default=DEFAULT_EFFORT, show_default=True),
        click.option("--cap", metavar="DOLLARS", help="The most to spend this time."),
        click.option("--yes", is_flag=True, help="Send without asking. It needs --cap."),
        click.option("--dry-run", is_flag=True, help="Only show what would be sent, and the estimate."),
        click.option("--retry", is_flag=True, help="Ask again, and pay again, where a reply gave no answer."),
        db_option,
        json_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _quoted(offer: Quote) -> Iterator[str]:
    if offer.calls:
        rows = [
            (
                each.seat,
                f"effort {each.effort}" if each.effort else "",
                counted(each.calls, "call"),
                dollars(each.estimate),
                f"to {each.to}",
            )
            for each in offer.seats
        ]
        yield from columns(rows)
        yield "\nWhat leaves this machine:"
        yield from (f"  {line}" for line in offer.leaving())
        yield f"\nEstimated cost: {offer.estimated}. Prices are of {offer.prices}; change them in {prices.own_file()}."
        if offer.least_cap:
            yield offer.cap_advice
    else:
        yield "There is nothing new to ask."
    yield from offer.remarks()


def _at_terminal() -> bool:
    return sys.stdin.isatty()


def _agree(offer: Quote, consent: Consent) -> Decimal | None:
    typed = consent.cap
    if not offer.calls:
        return read_cap(typed) if consent.yes and typed else Decimal(0)
    if offer.needs_key:
        require_key()
    if not (consent.yes and typed) and not _at_terminal():
        raise WorkbenchError("Nothing was sent. To agree without a terminal, give --yes and --cap DOLLARS.")
    typed = typed or click.prompt("Spend at most, in dollars", str(offer.suggested_cap), err=True)
    offer.check(cap := read_cap(str(typed)))
    limit = "with no cap" if cap is None else f"for at most {dollars(cap)}"
    if not consent.yes and not click.confirm(f"Send this, {limit}?", err=True):
        raise WorkbenchError("Nothing was sent.")
    return cap


def carry_out(task: Task, consent: Consent, before_sending: Callable[[], object] = lambda: None) -> Outcome | None:
    """Quote, ask, and send. A dry run prints the quote as the command's result, and returns None."""
    offer = quote(task)
    if consent.dry_run:
        report(consent.as_json, offer, [*_quoted(offer), "This was a dry run: nothing was sent."])
        return None
    say("\n".join(_quoted(offer)), aside=True)
    cap = _agree(offer, consent)
    before_sending()
    cancelled = threading.Event()

    def cancel(*_: object) -> None:
        cancelled.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl+C ends it at once.

    handler, last = signal.signal(signal.SIGINT, cancel), None
    try:
        *_, outcome = (last := _tell(step, last) for step in perform(task, offer, cap, cancelled.is_set))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert isinstance(outcome, Outcome)
    return outcome


def _tell(step: Progress | Outcome, last: object) -> Progress | Outcome:
    if isinstance(step, Progress) and step != last:
        # At a terminal, each line takes the place of the one before.
        click.echo(f"\x1b[F\x1b[K{step}" if last and sys.stderr.isatty() else str(step), err=True)
    return step


def conclude(outcome: Outcome, consent: Consent, value: dict[str, Any], lines: list[str]) -> None:
    """Print the result. The status is 1 unless every call has its answer."""
    faults = [f"No answer from {each.seat} on {each.about}. {each.cause}" for each in outcome.failed]
    report(consent.as_json, msgspec.to_builtins(outcome) | value, [*lines, *faults, str(outcome)])
    again = ["Run the same command to go on."] * bool(outcome.left)
    again += ["Add --retry to ask again where there is no answer."] * bool(outcome.failed)
    if again:
        raise WorkbenchError(" ".join([outcome.stopped, *again]).strip())
