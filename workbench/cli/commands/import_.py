from pathlib import Path

import click

from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.operations.importing import import_labels
from workbench.operations.opening import opened


@click.command("import")
@path_argument
@click.argument("file", type=click.Path(path_type=Path))
@db_option
@json_option
def command(path: Path, file: Path, db: str | None, as_json: bool) -> None:
    """Take in labels from an export or a spreadsheet, all or none.

    A spreadsheet has the columns finding and verdict, and may have bug, family, severity, note and reviewer.
    """
    with opened(path, db) as desk:
        tally = import_labels(desk, file)
    report(as_json, tally, [f"{tally}."])
