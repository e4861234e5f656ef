from pathlib import Path

import click

from workbench.cli.common import columns, db_option, json_option, path_argument, report, warn_of
from workbench.operations.opening import opened


@click.command("queue")
@path_argument
@db_option
@json_option
def command(path: Path, db: str | None, as_json: bool) -> None:
    """List the findings that have no current label, in the order to review them."""
    with opened(path, db) as desk:
        queue = [item for item in desk.review.queue() if desk.review.in_focus(item.finding.run)]
        warn_of(desk.review)
    rows = [(item.group, item.finding.address, item.finding.title) for item in queue]
    value = [{"finding": address, "group": group} for group, address, _ in rows]
    report(as_json, value, columns(rows) if rows else ["Nothing is left to settle."])
