from pathlib import Path

import click

from workbench.cli.common import columns, db_option, json_option, path_argument, report, warn_of
from workbench.operations.digging import search
from workbench.operations.opening import opened


# A text such as -$0.00 is not an option.
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@path_argument
@click.argument("text")
@db_option
@json_option
def command(path: Path, text: str, db: str | None, as_json: bool) -> None:
    """Find a text in every tree and log, in order of appearance."""
    with opened(path, db) as desk:
        hits = list(search(desk.review, text))
        warn_of(desk.review)
    value = [{name: getattr(hit, name) for name in ("run", "capture", "text", "log", "line")} for hit in hits]
    rows = ((hit.run, hit.capture or f"{hit.log}:{hit.line}", hit.text[:200]) for hit in hits)
    report(as_json, value, columns(rows) if hits else ["No tree or log holds that."])
