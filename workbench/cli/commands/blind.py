from pathlib import Path

import click

from workbench.base.wording import counted
from workbench.cli.common import json_option, report
from workbench.operations.judging import blind


@click.command("blind")
@click.argument("src", type=click.Path(path_type=Path))
@click.argument("dest", type=click.Path(path_type=Path))
@json_option
def command(src: Path, dest: Path, as_json: bool) -> None:
    """Copy the runs into shuffled run-N folders, with names masked. Who is who is written beside DEST."""
    done = blind(src, dest)
    report(as_json, done, done.lines(f"Copied {counted(len(done.runs), 'run')} to {dest}."))
