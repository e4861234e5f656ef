from pathlib import Path

import click

from workbench.cli.common import db_option, json_option, path_argument, report, say, warn_of
from workbench.operations.exporting import FORMATS, Order, Written, export
from workbench.operations.opening import opened
from workbench.operations.scoring import NO_IDENTITIES


@click.command("export")
@path_argument
@click.option("--format", "form", type=click.Choice(list(FORMATS)), help="By default, from OUT's ending.")
@click.option("-o", "--output", "out", type=click.Path(path_type=Path), metavar="OUT", required=True)
@click.option("--include-provisional", "votes", is_flag=True, help="Add the unanimous votes on findings with no label.")
@click.option(
    "--include-identities",
    "identities",
    is_flag=True,
    help="Say who made each run. Your later labels record that you have seen it.",
)
@db_option
@json_option
def command(
    path: Path, form: str | None, out: Path, votes: bool, identities: bool, db: str | None, as_json: bool
) -> None:
    """Write the ground truth to a file or a folder.

    jsonl and csv hold every label, and can be imported again. inspect and imagefolder are data sets for testing a
    judge, bugs is a folder of Markdown tickets, and report is one HTML file.
    """
    form = form or next((name for name, each in FORMATS.items() if each.ending == out.suffix.lower() != ""), "jsonl")
    if votes and not FORMATS[form].every_label:
        raise click.UsageError("--include-provisional is for jsonl and csv. A panel's vote is not ground truth.")
    with opened(path, db) as desk:
        *_, written = export(desk, Order(path, form, out, votes, identities))
        warn_of(desk.review)
    if identities and isinstance(written, Written) and not written.identities:
        say(NO_IDENTITIES, aside=True)
    report(as_json, written, [str(written)])
