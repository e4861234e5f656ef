"""Every figure of a contest: `score(sheet_of(review, identities))`."""

from msgspec import Struct

from workbench.scoring.board import Board, Bug, board, real_bugs, unmerged_twins
from workbench.scoring.effort import coverages
from workbench.scoring.figures import Count, bugs, findings
from workbench.scoring.panel import Panel, panel
from workbench.scoring.sheet import Sheet


class Standings(Struct, frozen=True):
    runs: Board
    stacks: Board | None  # None while identities are sealed.
    grid: list[Bug]
    bugs: Count  # Distinct bugs that stand as real, whoever found them.
    labelled: Count
    provisional: Count
    unresolved: Count
    twins: Count  # Pairs of likely twins that are not merged.


class Scores(Struct, frozen=True):
    standings: Standings
    panel: Panel


def standings(sheet: Sheet) -> Standings:
    twins, covered = unmerged_twins(sheet), coverages(sheet)
    return Standings(
        board(sheet, {run.id: [run] for run in sheet.runs}, covered),
        board(sheet, sheet.stacks, covered) if sheet.unblinded else None,
        real_bugs(sheet),
        bugs(entry for entry in sheet.entries if entry.stands),
        findings(entry for entry in sheet.entries if entry.truth is not None),
        findings(entry for entry in sheet.entries if entry.provisional is not None),
        findings(entry for entry in sheet.entries if entry.stands is None),
        Count(len(twins), tuple(entry.key for pair in twins for entry in pair)),
    )


def score(sheet: Sheet) -> Scores:
    return Scores(standings(sheet), panel(sheet))
