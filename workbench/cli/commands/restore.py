from pathlib import Path

import click

from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.operations.opening import restore_backup


@click.command("restore")
@path_argument
@db_option
@json_option
def command(path: Path, db: str | None, as_json: bool) -> None:
    """Replace a contest's damaged database with its newest backup. The damaged one is kept beside it."""
    aside = restore_backup(path, db)
    report(as_json, {"damaged": str(aside)}, [f"The backup is in place. The damaged database is kept as {aside}"])
