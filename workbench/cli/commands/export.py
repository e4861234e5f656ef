from pathlib import Path

import click

from workbench.base.wording import counted
from workbench.cli.common import db_option, json_option, path_argument, report, warn_of
from workbench.operations.exporting import FORMATS, export
from workbench.operations.opening import opened


@click.command("export")
@path_argument
@click.option("--format", "form", type=click.Choice(list(FORMATS)), help="By default, from OUT's ending.")
@click.option("-o", "--output", "out", type=click.Path(path_type=Path), metavar="OUT", required=True)
@click.option("--include-provisional", is_flag=True, help="Add the unanimous votes on findings that have no label.")
@db_option
@json_option
def command(path: Path, form: str | None, out: Path, include_provisional: bool, db: str | None, as_json: bool) -> None:
    """Write the ground truth to a file."""
    with opened(path, db) as desk:
        form = form or ("csv" if out.suffix.lower() == ".csv" else "jsonl")
        count = export(desk, form, out, provisional=include_provisional)
        warn_of(desk.review)
    report(as_json, {"records": count, "path": str(out)}, [f"Wrote {counted(count, 'record')} to {out}"])
