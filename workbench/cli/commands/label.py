from pathlib import Path
from typing import get_args

import click

from workbench.base.errors import WorkbenchError
from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.evidence.models import Verdict
from workbench.operations.opening import opened
from workbench.review import words
from workbench.review.statements import Reason, Ruling, Severity


def _verdict(_context: click.Context, _parameter: click.Parameter, word: str) -> Verdict:
    try:
        return words.verdict(word)
    except WorkbenchError as error:
        raise click.BadParameter(str(error)) from error


@click.command("label")
@path_argument
@click.argument("finding")
@click.argument("verdict", callback=_verdict)
@click.option("--note", default="", help="Why.")
@click.option("--severity", type=click.Choice(get_args(Severity)), help="For a real bug.")
@click.option("--reason", type=click.Choice(get_args(Reason)), help="For one that is not a bug.")
@db_option
@json_option
def command(
    path: Path,
    finding: str,
    verdict: Verdict,
    note: str,
    severity: Severity | None,
    reason: Reason | None,
    db: str | None,
    as_json: bool,
) -> None:
    """Write one label. FINDING is like run-5/F2; VERDICT is real, not-a-bug or unsure."""
    if (severity and verdict != "real") or (reason and verdict != "not-a-bug"):
        raise click.UsageError("--severity goes with real, and --reason with not-a-bug.")
    with opened(path, db) as desk:
        key = desk.review.find(finding).key
        desk.label(key, Ruling(verdict, note, severity, reason))
        item = desk.review.items[key]
        disputed = item.group == "disputed"
        remark = ", disputed" if disputed else ", unproven" if item.basis == "unproven" else ""
        value = {"finding": item.finding.address, "verdict": verdict, "basis": item.basis, "disputed": disputed}
        report(as_json, value, [f"{item.finding.address}: {verdict}{remark}. Saved in {desk.database}"])
