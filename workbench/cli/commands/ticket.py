from pathlib import Path

import click

from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.operations.opening import opened
from workbench.operations.scoring import set_ticket


@click.command("ticket")
@path_argument
@click.argument("finding")
@click.argument("ticket")
@db_option
@json_option
def command(path: Path, finding: str, ticket: str, db: str | None, as_json: bool) -> None:
    """Give a finding its ticket. `compare` resamples the bugs of one ticket together. "" takes it away."""
    with opened(path, db) as desk:
        item = desk.review.find(finding)
        set_ticket(desk, item, ticket)
        saved, address = desk.review.ledger.latest("ticket", item.key, str), item.finding.address
    report(as_json, {"finding": address, "ticket": saved}, [f"{address}: {saved or 'no ticket'}. Saved."])
