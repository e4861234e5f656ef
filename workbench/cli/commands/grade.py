from pathlib import Path
from typing import Any

import click

from workbench.cli.common import columns, path_argument, report, warn_of
from workbench.cli.spending import Consent, batch_option, carry_out, conclude, spending_options
from workbench.judging.answer_key import proposal
from workbench.judging.seats import Effort
from workbench.operations.judging import Terms, accept_match, plan_grading, propose_matches
from workbench.operations.opening import opened
from workbench.review.review import Review


def _proposals(review: Review) -> tuple[dict[str, Any], list[str]]:
    waiting = [(item.finding, match) for item in review.items.values() if (match := proposal(review, item))]
    value = [
        {"finding": finding.address, "bug": match.bug.name, "reason": match.reason, "given_away": match.given_away}
        for finding, match in waiting
    ]
    rows = [(finding.address, finding.title, f"matches “{match.bug.title}”") for finding, match in waiting]
    lines = [*columns(rows), "Accept one with --accept FINDING."] if rows else ["No match is waiting."]
    return {"proposals": value}, lines


@click.command("grade")
@path_argument
@click.option("--run", "runs", multiple=True, metavar="ID", help="A run to grade. By default, each with no label.")
@click.option("--key", type=click.Path(path_type=Path), metavar="CONTEST", help="Take the key from another contest.")
@click.option("--prompt", type=click.Path(path_type=Path), metavar="FILE", help="The task prompt that the runs had.")
@click.option("--accept", multiple=True, metavar="FINDING", help="Label it real, as the bug that it was matched to.")
@batch_option
@spending_options
def command(
    path: Path,
    runs: tuple[str, ...],
    key: Path | None,
    prompt: Path | None,
    accept: tuple[str, ...],
    batch: bool | None,
    models: tuple[str, ...],
    effort: Effort,
    retry: bool,
    db: str | None,
    **agreeing: Any,
) -> None:
    """Have a model match a new run's findings to the confirmed bugs. Without --model, list the matches that wait."""
    consent = Consent(**agreeing)
    if accept and (models or consent.dry_run):
        raise click.UsageError("--accept goes alone: read the matches first.")
    if not models and (runs or key or prompt or consent.dry_run):
        raise click.UsageError("Give --model, for the judge who grades.")
    with opened(path, db) as desk:
        warn_of(desk.review)
        if not models:
            for finding in accept:
                accept_match(desk, desk.review.find(finding).key)
            report(consent.as_json, *_proposals(desk.review))
            return
        task = plan_grading(desk.review, Terms(models, effort, None, batch, retry), runs, key, prompt, db)
        if outcome := carry_out(task, consent):
            propose_matches(desk, task)
            (value, lines), warnings = _proposals(desk.review), task.warnings()
            conclude(outcome, consent, value | {"warnings": warnings}, [*lines, *warnings])
