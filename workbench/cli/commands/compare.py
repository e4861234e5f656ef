from collections.abc import Iterator
from pathlib import Path

import click

from workbench.base.prices import dollars
from workbench.cli.common import columns, db_option, json_option, path_argument, report, warn_of
from workbench.operations import scoring
from workbench.operations.opening import opened
from workbench.scoring import document, wording
from workbench.scoring.comparison import Comparison


@click.command("compare")
@path_argument
@click.argument("first")
@click.argument("second")
@click.option("--unfinished", metavar="RUN", multiple=True, help="Leave out a run that failed to finish.")
@click.option("--batch", is_flag=True, help="Price the tokens at the batch rate.")
@db_option
@json_option
def command(
    path: Path, first: str, second: str, unfinished: tuple[str, ...], batch: bool, db: str | None, as_json: bool
) -> None:
    """Compare two stacks on the bugs that labels confirm.

    FIRST and SECOND are stacks, or runs such as run-1,run-4. Naming a stack unblinds you.
    """
    with opened(path, db) as desk:
        comparison = scoring.compare_named(desk, first, second, unfinished, batch=batch)
        warn_of(desk.review)
    lines = [*columns(_table(comparison)), "", *wording.conclusions(comparison)]
    report(as_json, document.of_comparison(comparison), lines)


def _table(comparison: Comparison) -> Iterator[tuple[object, ...]]:
    costed = comparison.costed
    found, blocking = f"Found of {comparison.all.key.value}", f"Blocking of {comparison.blocking.key.value}"
    yield "Side", "Run", found, blocking, "Unsupported", "Cost" if costed else ""
    for side in comparison.sides:
        for each in side.attempts:
            run = each.run if each.finished else f"{each.run} (unfinished)"
            cost = dollars(each.spend.cost) if costed else ""
            yield side.name, run, each.found.value, each.blocking.value, each.unsupported.value, cost
        if len(side.finished) > 1:
            means = (wording.decimal(side.mean(measure), 1) for measure in ("found", "blocking", "unsupported"))
            yield side.name, "mean", *means, dollars(side.spend.cost_per_run) if costed else ""
