"""Arguments and output that the commands share."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

if TYPE_CHECKING:
    from workbench.review.review import Review

path_argument = click.argument("path", type=click.Path(path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
db_option = click.option("--db", metavar="URL", help="Keep the labels in this database.")

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Evidence may hold escape codes, which must not reach the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def say(text: str, *, aside: bool = False) -> None:
    click.echo(printable(text), err=aside)


def report(as_json: bool, value: object, lines: Iterable[str]) -> None:
    """Print `value` for a program or `lines` for a person."""
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(value)))
    elif text := "\n".join(lines):
        say(text)


def columns(rows: Iterable[Sequence[object]]) -> Iterable[str]:
    """Rows as lines, with their cells aligned."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def warn_of(review: "Review") -> None:
    """Say, apart from the result, what could not be read and which labels have lost their finding."""
    for problem in review.problems:
        say(f"Problem in {problem.path}: {problem.message}", aside=True)
    for orphan in review.orphans():
        was = orphan.finding
        say(f"Orphan: the label on “{was.title}” ({was.address}) is kept, but its finding is gone.", aside=True)
