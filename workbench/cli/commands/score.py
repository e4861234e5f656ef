from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.cli.common import columns, db_option, json_option, path_argument, report, say, warn_of
from workbench.operations import scoring
from workbench.operations.opening import opened
from workbench.review.twins import likely_twins
from workbench.scoring import document, wording
from workbench.scoring.board import Board, Row
from workbench.scoring.grades import Grade
from workbench.scoring.panel import Panel
from workbench.scoring.scores import Standings, score
from workbench.scoring.sheet import sheet_of

REVERSALS_SHOWN = 5


@click.command("score")
@path_argument
@click.option("--unblind", is_flag=True, help="Show who made each run. Your later labels record that you have seen it.")
@db_option
@json_option
def command(path: Path, unblind: bool, db: str | None, as_json: bool) -> None:
    """Score the runs and grade the judges."""
    with opened(path, db) as desk:
        review = desk.review
        identities = scoring.identities_of(review) if unblind else {}
        scores = score(sheet_of(review, identities, likely_twins(review.as_read.items())))
        if identities:
            scoring.unblind(desk)
        elif unblind:
            say(scoring.NO_IDENTITIES, aside=True)
        warn_of(review)
    value = document.of_scores(scores) | {"problems": review.problems}
    if unblind:
        value.setdefault("stacks", {})
    report(as_json, value, [*_standings(scores.standings), *_panel(scores.panel)])


def _standings(standings: Standings) -> Iterator[str]:
    unconfirmed = sum(bug.provisional for bug in standings.grid)
    aside = f", {unconfirmed:,} on the panel’s word alone" if unconfirmed else ""
    twins = f" {counted(standings.twins.value, 'pair')} of likely twins to merge." if standings.twins.value else ""
    yield (
        f"{counted(standings.bugs.value, 'real bug')}{aside}. Findings: {standings.labelled.value:,} labelled, "
        f"{standings.provisional.value:,} provisional, {standings.unresolved.value:,} unresolved.{twins}"
    )
    yield from _board("Run", standings.runs)
    if standings.stacks:
        yield from _board("Stack", standings.stacks)
        head = "Tokens", "Cost per run", "Cost per bug"
        runs = [
            (row.name, run.stack, *_spent(row), wording.circumstances(run))
            for row in standings.runs.rows
            for run in row.runs
        ]
        yield from ("", *columns([("Run", "Stack", *head, ""), *runs]))
        stacks = [(row.name, len(row.runs), *_spent(row)) for row in standings.stacks.rows]
        yield from ("", *columns([("Stack", "Runs", *head), *stacks]))


def _spent(row: Row) -> tuple[str, ...]:
    return wording.whole(row.spend.tokens), dollars(row.spend.cost_per_run), wording.cost_per_bug(row)


def _board(kind: str, board: Board) -> Iterator[str]:
    head = "Net", "Verified", "Could be", "Real", "Blocking", "False alarms", "Dismissals", "Provisional", "Unresolved"
    rows = [
        (
            row.name + " (unfinished)" * (not row.finished),
            *(wording.signed(row.net.value), wording.signed(row.verified_net.value), wording.span(row.span)),
            *(row.real.value, row.blocking.value, row.false_alarms.value),
            f"{row.honest_dismissals.value} honest, {row.wrong_dismissals.value} wrong",
            *(row.provisional.value, row.unresolved.value),
            *(row.coverage, wording.whole(board.panel_ranks.get(row.name))),
        )
        for row in board.rows
    ]
    yield from ("", *columns([(kind, *head, "Coverage", "Panel"), *rows]))
    if len(rows) > 1:
        yield wording.settled(board)
    yield from (wording.reversal(board, each) for each in board.reversals[:REVERSALS_SHOWN])
    if len(board.reversals) > REVERSALS_SHOWN:
        yield f"--json lists all {len(board.reversals):,} reversals."


def _panel(panel: Panel) -> Iterator[str]:
    if not panel.judges:
        return
    yield from ("", wording.rests_on(panel.sample))
    if any(stratum.labelled.value for stratum in panel.sample):
        yield from _grades("Judge", panel.judges | {"The majority": panel.majority})
        yield from _grades("Family", panel.families)
        yield from _grades("Method", panel.methods)
    yield ""
    yield from columns(
        [
            ("Unanimous and right", wording.out_of(panel.unanimous)),
            ("Split, majority right", wording.out_of(panel.split)),
            ("Design intent and real", wording.out_of(panel.design_intent)),
            ("Fleiss’ kappa", wording.decimal(panel.fleiss_kappa.value)),
            ("Krippendorff’s alpha", wording.decimal(panel.krippendorff_alpha.value)),
        ]
    )
    yield from map(wording.preference, panel.self_preference)


def _grades(kind: str, grades: Mapping[str, Grade]) -> Iterator[str]:
    def told(value: str, interval: str) -> str:
        return f"{value} ({interval})" if interval else value

    head = kind, "Graded", "Accuracy", "Precision", "Recall", "Kappa", "All findings", "Deferred", "Right outvoted"
    rows = [
        (
            *(name, len(grade.accuracy.keys)),
            *(told(*wording.percent(share.figure)) for share in (grade.accuracy, grade.precision, grade.recall)),
            *(told(*wording.kappa(grade.kappa)), told(*wording.percent(grade.overall))),
            *(f"{grade.deferred.value} ({grade.deferred_real.value} real)", wording.out_of(grade.minority)),
        )
        for name, grade in grades.items()
    ]
    yield from ("", *columns([head, *rows])) if rows else ()
