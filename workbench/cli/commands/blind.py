from pathlib import Path

import click

from workbench.cli.common import db_option, json_option, report
from workbench.operations.judging import blind
from workbench.operations.opening import opened


@click.command("blind")
@click.argument("src", type=click.Path(path_type=Path))
@click.argument("dest", type=click.Path(path_type=Path))
@db_option
@json_option
def command(src: Path, dest: Path, db: str | None, as_json: bool) -> None:
    """Copy the runs into shuffled run-N folders, with names masked. Who is who is written beside DEST."""
    with opened(src, db) as desk:
        done = blind(desk.review.contest, dest)
    report(as_json, done, done.lines())
