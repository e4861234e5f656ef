from pathlib import Path

import click
from msgspec.structs import asdict

from workbench.base.errors import WorkbenchError
from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.cli.driving import device_option, leave, prove, yes_option
from workbench.operations import challenging
from workbench.operations.desk import Desk
from workbench.operations.opening import opened
from workbench.review.challenges import Standing, standings
from workbench.review.items import Item


def _listed(desk: Desk, about: Item | None) -> list[tuple[Item, Standing]]:
    items = [desk.review.items[about.key]] if about else desk.review.items.values()
    return [(item, each) for item in items for each in standings(desk.review.ledger, item, desk.reviewer)]


@click.command("challenge")
@path_argument
@click.argument("finding", required=False)
@click.option("--file", type=click.Path(path_type=Path), help="Record the challenges, or the check, in this file.")
@click.option("--reason", help="Record a challenge in prose.")
@click.option("--by", default="", help="Who makes that challenge.")
@click.option("--rerun", is_flag=True, help="Rerun the checks of the open challenges.")
@click.option("--uphold", is_flag=True, help="Withdraw FINDING, or change its label, if the rule allows it.")
@device_option
@yes_option
@db_option
@json_option
def command(
    path: Path,
    finding: str | None,
    file: Path | None,
    reason: str | None,
    by: str,
    rerun: bool,
    uphold: bool,
    device: str | None,
    yes: bool,
    db: str | None,
    as_json: bool,
) -> None:
    """List, record, rerun or uphold challenges. Only a check that you have rerun can withdraw a finding."""
    if (not finding and (uphold or reason is not None)) or (file and reason is not None) or (by and reason is None):
        raise click.UsageError(
            "--reason and --uphold need a FINDING. --by goes with --reason, and --file with neither."
        )
    with opened(path, db) as desk:
        item = desk.review.find(finding) if finding else None
        if file:
            challenging.enter(desk, challenging.read_challenges(desk.review, file, item))
        elif item and reason is not None:
            challenging.enter(desk, [(item, challenging.made(by, reason, "", challenging.opposite(item)))])
        waiting = [pair for pair in _listed(desk, item) if pair[1].state != "upheld" and pair[1].challenge.check]
        if rerun and not waiting:
            raise WorkbenchError("No open challenge has a check to rerun.")
        proofs = prove(desk, [challenging.trial_of(desk.review, *each) for each in waiting if rerun], device, yes)
        if item and uphold:
            unsettled = [each for _, each in _listed(desk, item) if each.state != "upheld"]
            if not unsettled:
                raise WorkbenchError(f"{item.finding.address} has no open challenge.")
            challenging.uphold(desk, item.key, max(reversed(unsettled), key=lambda each: each.can_be_upheld).event.id)
        listed = _listed(desk, item)
    values = [{"finding": item.finding.address, "state": each.state, **asdict(each.challenge)} for item, each in listed]
    lines = [
        f"{item.finding.address}, by {each.challenge.by}: {each.challenge.reason}\n  {each}" for item, each in listed
    ]
    report(as_json, values, lines or ["There are no challenges."])
    leave([each for each in proofs if each.result == "could-not-run"])
