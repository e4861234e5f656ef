from pathlib import Path
from typing import Literal

import click

from workbench.base.wording import counted
from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.operations.ballots import blank_ballot_for, write_blank_ballot
from workbench.operations.opening import opened


@click.command("ballot")
@path_argument
@click.option("-o", "--output", "out", type=click.Path(path_type=Path), metavar="OUT", help="Else standard output.")
@click.option("--format", "form", type=click.Choice(["json", "csv"]), help="By default, from OUT's ending.")
@db_option
@json_option
def command(path: Path, out: Path | None, form: Literal["json", "csv"] | None, db: str | None, as_json: bool) -> None:
    """Write a blank ballot, with ids and instructions, to hand to an outside judge.

    Put it in the contest's judges folder when it comes back.
    """
    with opened(path, db) as desk:
        if out is None:
            click.echo(blank_ballot_for(desk.review, "json" if as_json else form or "json"), nl=False)
            return
        count = write_blank_ballot(desk.review, out, form)
    report(as_json, {"findings": count, "path": str(out)}, [f"Wrote a ballot of {counted(count, 'finding')} to {out}"])
