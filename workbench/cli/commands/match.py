from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from workbench.base.errors import WorkbenchError
from workbench.cli.common import columns, db_option, json_option, path_argument, report
from workbench.operations import ballots
from workbench.operations.opening import opened
from workbench.review.review import Review


@click.command("match")
@path_argument
@click.option("--accept-clear", is_flag=True, help="Count every verdict whose finding is clear.")
@click.option(
    "--confirms",
    type=(str, click.Choice(["dismissal", "bug"])),
    multiple=True,
    metavar="JUDGE dismissal|bug",
    help="What this judge's “confirmed” means on a dismissed finding.",
)
@db_option
@json_option
def command(path: Path, accept_clear: bool, confirms: list[tuple[str, str]], db: str | None, as_json: bool) -> None:
    """List the verdicts of ballots in prose, with the finding proposed for each. Unclear ones need the window."""
    with opened(path, db) as desk:
        if unknown := {judge for judge, _ in confirms} - {paper.judge for paper in desk.review.papers}:
            raise WorkbenchError(f"There is no ballot in prose by {', '.join(sorted(unknown))}.")
        for judge, meaning in confirms:
            ballots.answer(desk, judge, meaning)
        if accept_clear:
            ballots.accept_clear(desk)
        rows = list(_rows(desk.review))
    lines = columns((r["judge"], r["state"], r["finding"] or "", r["vote"] or "", r["words"][:80]) for r in rows)
    report(as_json, rows, lines if rows else ["There are no verdicts in prose."])


def _rows(review: Review) -> Iterator[dict[str, Any]]:
    for paper in review.papers:
        for match in paper.matches:
            key, remark = paper.meant(match), match.proposal.remark
            vote = paper.vote(match, key) if key else None
            yield {
                "judge": paper.judge,
                "line": remark.line,
                "words": remark.words,
                "state": paper.state(match),
                "finding": review.items[key].finding.address if key else None,
                "vote": vote.vote if vote else None,
            }
