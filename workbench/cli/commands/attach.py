from pathlib import Path

import click

from workbench.base.errors import WorkbenchError
from workbench.cli.common import db_option, json_option, path_argument, report
from workbench.operations import transcripts
from workbench.operations.opening import opened


@click.command("attach")
@path_argument
@click.argument("transcript", type=click.Path(path_type=Path))
@click.option("--run", help="Which run, if PATH holds several.")
@db_option
@json_option
def command(path: Path, transcript: Path, run: str | None, db: str | None, as_json: bool) -> None:
    """Give a run the actions, times and log in its agent's transcript: Claude Code's or Codex CLI's JSONL."""
    with opened(path, db) as desk:
        runs = [each for each in desk.review.runs if each == run or (run is None and desk.review.in_focus(each))]
        if len(runs) != 1:
            raise WorkbenchError(f"Name one of these with --run: {', '.join(desk.review.runs)}.")
        told = transcripts.attach(desk, runs[0], transcripts.read(transcript, desk.review.runs[runs[0]].captures))
    report(as_json, {"run": runs[0], "message": told}, [told])
