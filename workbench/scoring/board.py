"""The scoreboard: what each run or stack has earned, and how far that can still move."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from workbench.scoring.effort import Coverage, Spend, spend, together
from workbench.scoring.figures import Count, bugs, components, findings, grouped
from workbench.scoring.rankings import places
from workbench.scoring.sheet import Contestant, Entry, Sheet


class Span(NamedTuple):
    worst: int
    best: int


class Row(Struct, frozen=True):
    name: str
    runs: tuple[Contestant, ...]
    keys: tuple[str, ...]  # All its findings.
    real: Count
    false_alarms: Count
    net: Count
    verified_net: Count
    honest_dismissals: Count
    wrong_dismissals: Count
    unresolved: Count  # Findings for which nothing stands.
    provisional: Count  # Findings that stand on the panel's vote alone.
    blocking: Count
    undecided: Count  # The claims that make `span` wider than one number.
    span: Span  # The net, however the unresolved claims and the likely twins turn out.
    widest: Span  # The same, if provisional votes may be overturned too.
    coverage: Coverage
    spend: Spend
    panel_place: float | None  # Its mean place in the judges' rankings of the runs.

    @property
    def finished(self) -> bool:
        return any(run.finished for run in self.runs)

    @property
    def cost_per_bug(self) -> Decimal | None:
        return self.spend.cost / self.real.value if self.spend.cost is not None and self.real.value else None


class Reversal(NamedTuple):
    """The panel put `favoured` above `ahead`, whose net is higher."""

    favoured: str
    ahead: str
    certain: bool  # No unresolved claim can undo it.


class Board(Struct, frozen=True):
    rows: list[Row]  # The best first.
    ranks: dict[str, int]  # By net. Equals share one.
    panel_ranks: dict[str, int]
    reversals: list[Reversal]  # The widest first.
    settled: bool  # No unresolved claim or likely twin can change the order.
    final: bool  # Nor can overturning a provisional vote.


class Bug(Struct, frozen=True):
    """A line of the grid of bugs against runs."""

    title: str
    family: str
    blocking: bool
    provisional: bool  # No label says yet that it is real.
    keys: tuple[str, ...]
    by_run: dict[str, list[Entry]]  # The findings that stand as real, whether claimed, dismissed or left open.


def real_bugs(sheet: Sheet) -> list[Bug]:
    """Families first, each kept together."""
    found = [
        Bug(
            entries[0].title,
            sheet.families.get(bug, ""),
            any(entry.blocking for entry in entries),
            not any(entry.truth for entry in entries),
            findings(entries).keys,
            dict(grouped((entry for entry in entries if entry.stance), lambda entry: entry.run)),
        )
        for bug, entries in grouped((entry for entry in sheet.entries if entry.stands), lambda entry: entry.bug).items()
    ]
    return sorted(found, key=lambda bug: (not bug.family, bug.family, not bug.blocking, -len(bug.by_run)))


def unmerged_twins(sheet: Sheet) -> list[tuple[Entry, Entry]]:
    """Likely twins that count, or may yet count, as two bugs."""
    live = {entry.key: entry for entry in sheet.entries if entry.truth is not False}
    pairs = sorted({(min(pair), max(pair)) for pair in sheet.twins if pair[0] in live and pair[1] in live})
    sizes = Counter(entry.bug for entry in sheet.entries)

    def told_apart(one: Entry, other: Entry) -> bool:
        """The trustee made them two bugs of one family, or named both. A name that merging gave does not say so."""
        family, named = sheet.families.get(one.bug), one.bug != one.key and other.bug != other.key
        return bool(family and family == sheet.families.get(other.bug)) or (
            named and 1 in (sizes[one.bug], sizes[other.bug])
        )

    twins = ((live[one], live[other]) for one, other in pairs)
    return [(one, other) for one, other in twins if one.bug != other.bug and not told_apart(one, other)]


def board(sheet: Sheet, sides: Mapping[str, Sequence[Contestant]], covered: Mapping[str, Coverage]) -> Board:
    by_run = grouped((entry for entry in sheet.entries if entry.stance), lambda entry: entry.run)
    blocking = {entry.bug for entry in sheet.entries if entry.blocking}
    merged = components((one.bug, other.bug) for one, other in unmerged_twins(sheet))
    placed = places(sheet.ballots)

    def row(name: str, runs: Sequence[Contestant]) -> Row:
        entries = [entry for run in runs for entry in by_run[run.id]]
        claims, dismissals = ([e for e in entries if e.stance == stance] for stance in ("claimed", "dismissed"))
        real, false = [e for e in claims if e.stands], findings(e for e in claims if e.stands is False)
        own_places = [placed[run.id] for run in runs if run.id in placed]
        return Row(
            name,
            tuple(runs),
            findings(entries).keys,
            real=bugs(real),
            false_alarms=false,
            net=_less(bugs(real), false),
            verified_net=_less(bugs(entry for entry in real if entry.verified), false),
            honest_dismissals=findings(entry for entry in dismissals if entry.stands is False),
            wrong_dismissals=findings(entry for entry in dismissals if entry.stands),
            unresolved=findings(entry for entry in entries if entry.stands is None),
            provisional=findings(entry for entry in entries if entry.provisional is not None),
            blocking=bugs(entry for entry in real if entry.bug in blocking),
            undecided=findings(e for e in claims if e.stands is None or (e.stands and e.bug in merged)),
            span=_span([(entry.bug, entry.stands) for entry in claims], merged),
            widest=_span([(entry.bug, entry.truth) for entry in claims], merged),
            coverage=together([covered[run.id] for run in runs]),
            spend=spend(runs),
            panel_place=fmean(own_places) if own_places else None,
        )

    rows = sorted(itertools.starmap(row, sides.items()), key=lambda row: (-row.net.value, -row.verified_net.value))
    panel_ranks = _ranks({row.name: round(row.panel_place, 9) for row in rows if row.panel_place is not None})
    return Board(
        rows,
        _ranks({row.name: -row.net.value for row in rows}),
        panel_ranks,
        _reversals([row for row in rows if row.name in panel_ranks], panel_ranks),
        _apart([row.span for row in rows]),
        _apart([row.widest for row in rows]),
    )


def _less(real: Count, false: Count) -> Count:
    return Count(real.value - false.value, real.keys + false.keys)


def _span(claims: Sequence[tuple[str, bool | None]], merged: Mapping[str, str]) -> Span:
    worst = len({merged.get(bug, bug) for bug, real in claims if real}) - sum(not real for _, real in claims)
    best = len({bug for bug, real in claims if real is not False}) - sum(real is False for _, real in claims)
    return Span(worst, best)


def _ranks(scores: Mapping[str, float]) -> dict[str, int]:
    order = sorted(scores.values())
    return {name: order.index(score) + 1 for name, score in scores.items()}


def _apart(spans: Sequence[Span]) -> bool:
    """Whether each stays above the next, or exactly level with it."""
    return all(a.worst > b.best or a.worst == a.best == b.worst == b.best for a, b in itertools.pairwise(spans))


def _reversals(rows: Sequence[Row], panel: Mapping[str, int]) -> list[Reversal]:
    pairs = itertools.combinations(rows, 2)
    found = [(a, b) for a, b in pairs if a.net.value > b.net.value and panel[a.name] > panel[b.name]]
    found.sort(key=lambda pair: pair[1].net.value - pair[0].net.value)
    return [Reversal(behind.name, ahead.name, ahead.span.worst > behind.span.best) for ahead, behind in found]
