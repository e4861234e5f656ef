from pathlib import Path
from typing import Any

import click

from workbench.base.errors import WorkbenchError
from workbench.cli.common import path_argument, warn_of
from workbench.cli.spending import Consent, batch_option, carry_out, conclude, source_option, spending_options
from workbench.judging.seats import Effort
from workbench.operations.judging import Terms, ballot_obstacle, plan_panel
from workbench.operations.opening import opened
from workbench.operations.source import source_folder


@click.command("judge")
@path_argument
@click.argument("more", nargs=-1, metavar="--model ID…")
@source_option
@batch_option
@spending_options
def command(
    path: Path,
    more: tuple[str, ...],
    source: Path | None,
    batch: bool | None,
    models: tuple[str, ...],
    effort: Effort,
    retry: bool,
    db: str | None,
    **agreeing: Any,
) -> None:
    """Have a blind panel of models vote on every finding and rank the runs. Name a model for each seat."""
    if not models:
        raise click.UsageError("Give --model, with an id for each seat.")
    consent = Consent(**agreeing)
    with opened(path, db) as desk:
        review = desk.review
    warn_of(review)
    task = plan_panel(review, Terms(models + more, effort, source or source_folder(review.contest), batch, retry))
    if obstacle := ballot_obstacle(review):
        if not consent.dry_run:
            raise WorkbenchError(f"Nothing was sent. {obstacle}")
        task.notes.append(obstacle)
    if outcome := carry_out(task, consent):
        conclude(outcome, consent, {}, [f"Wrote {file}" for file in outcome.written])
