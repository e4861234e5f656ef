from collections.abc import Iterator
from pathlib import Path

import click

from workbench.base.wording import counted
from workbench.cli.common import db_option, json_option, path_argument, report, warn_of
from workbench.operations.auditing import audit
from workbench.operations.opening import opened
from workbench.operations.source import source_folder
from workbench.operations.warnings import Entry, entries, order_for


@click.command("audit")
@path_argument
@click.option(
    "--source", type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="DIR", help="The app's source."
)
@db_option
@json_option
def command(path: Path, source: Path | None, db: str | None, as_json: bool) -> None:
    """List what the agents and the judges may have missed. Dismissed warnings are left out."""
    with opened(path, db) as desk:
        review = desk.review
        order = order_for(review, [*filter(review.in_focus, review.runs)], source or source_folder(review.contest))
        found = [each for each in entries(review, audit(order, review.contest.runs)) if not each.is_dismissed(review)]
        warn_of(review)
    report(as_json, [*map(_record, found)], _lines(found))


def _record(entry: Entry) -> dict[str, object]:
    record = {name: getattr(entry.warning, name) for name in ("code", "run", "finding", "capture")}
    on_screen = {"reported_by": entry.reported_by, "runs": [each.run for each in entry.sightings]}
    return record | {"message": entry.message} | (on_screen if entry.warning.on_screen else {})


def _lines(found: list[Entry]) -> Iterator[str]:
    for entry in found:
        warning = entry.warning
        place = warning.finding or " ".join(filter(None, (warning.run, warning.capture)))
        yield f"{place}: {warning.headline} [{warning.code}]\n  {entry.message}"
    yield f"\n{counted(len(found), 'warning')}." if found else "No warnings."
