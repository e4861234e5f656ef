from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from workbench.base.wording import counted
from workbench.cli.common import columns, db_option, json_option, path_argument, report
from workbench.operations.inspecting import inspect
from workbench.operations.opening import opened


@click.command("inspect")
@path_argument
@db_option
@json_option
def command(path: Path, db: str | None, as_json: bool) -> None:
    """List a contest's runs, captures, findings and problems."""
    with opened(path, db) as desk:
        contents = inspect(desk.review)
    report(as_json, contents, _lines(contents))


def _lines(contents: dict[str, Any]) -> Iterator[str]:
    for run in contents["runs"]:
        sizes = ((len(run["captures"]), "capture"), (run["actions"], "action"), (len(run["findings"]), "finding"))
        yield f"{run['id']}: " + ", ".join(counted(*size) for size in sizes)
        yield from columns(("", f["id"], f["stance"], f["method"] or "no method", f["title"]) for f in run["findings"])
    if contents["problems"]:
        yield f"\n{counted(len(contents['problems']), 'problem')}:"
        yield from (f"  {problem.path}: {problem.message}" for problem in contents["problems"])
