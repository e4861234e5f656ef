"""Two sides against the key: the bugs that labels confirm."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from workbench.scoring.effort import Spend, spend
from workbench.scoring.figures import Count, Figure, bugs, components, findings, grouped
from workbench.scoring.sheet import Contestant, Entry, Sheet

RESAMPLES = 4000
SEED = 0
_DRAWS_AT_ONCE = 1_000_000

Team = tuple[str, Sequence[Contestant]]


class Attempt(Struct, frozen=True):
    """One run."""

    run: str
    finished: bool
    found: Count
    blocking: Count
    unsupported: Count  # Claims labelled not a bug.
    unlabelled: Count  # Claims that no label has decided, which count neither way.
    spend: Spend


class Side(Struct, frozen=True):
    name: str
    attempts: list[Attempt]
    spend: Spend  # Of the runs that finished.

    @property
    def finished(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.finished]

    def mean(self, measure: str) -> float | None:
        """Of one of an attempt's counts, over the runs that finished."""
        return fmean(getattr(attempt, measure).value for attempt in self.finished) if self.finished else None


class Gap(NamedTuple):
    """How much more of the key a run of the first side finds than a run of the second."""

    key: Count
    clusters: int
    share: float | None  # None where the key is empty, or a side has no run that finished.
    interval: Figure | None  # None too where there is only one cluster to resample.


class Comparison(Struct, frozen=True):
    sides: tuple[Side, Side]
    all: Gap
    blocking: Gap

    @property
    def costed(self) -> bool:
        """Whether any run's tokens are known. None are while identities are sealed."""
        return any(attempt.spend.tokens is not None for side in self.sides for attempt in side.attempts)


def compare(sheet: Sheet, first: Team, second: Team, *, batch: bool = False) -> Comparison:
    key = [entry for entry in sheet.entries if entry.truth]
    blocking = {entry.bug for entry in key if entry.blocking}
    claims = grouped((entry for entry in sheet.entries if entry.stance == "claimed"), lambda entry: entry.run)

    def attempt(run: Contestant) -> Attempt:
        own = claims[run.id]
        return Attempt(
            run.id,
            run.finished,
            bugs(entry for entry in own if entry.truth),
            bugs(entry for entry in own if entry.truth and entry.bug in blocking),
            findings(entry for entry in own if entry.truth is False),
            findings(entry for entry in own if entry.truth is None),
            spend([run], batch=batch),
        )

    one, other = (
        Side(name, [*map(attempt, runs)], spend([run for run in runs if run.finished], batch=batch))
        for name, runs in (first, second)
    )
    cluster = _clusters(sheet, key)
    blockers = [entry for entry in key if entry.bug in blocking]
    return Comparison((one, other), _gap(key, cluster, one, other), _gap(blockers, cluster, one, other))


def _clusters(sheet: Sheet, key: Sequence[Entry]) -> dict[str, tuple[str, str]]:
    """Bugs that share a family or a ticket are found or missed together, so they are resampled together."""
    roots = components(
        (("bug", entry.bug), (kind, name))
        for entry in key
        for kind, name in (
            ("bug", entry.bug),
            ("family", sheet.families.get(entry.bug, "")),
            ("ticket", sheet.tickets.get(entry.key, "").casefold()),
        )
        if name
    )
    return {entry.bug: roots["bug", entry.bug] for entry in key}


def _gap(key: Sequence[Entry], cluster: dict[str, tuple[str, str]], one: Side, other: Side) -> Gap:
    finders = {
        bug: {entry.run for entry in entries if entry.stance == "claimed"}
        for bug, entries in grouped(key, lambda entry: entry.bug).items()
    }
    clusters = list(grouped(finders, cluster.__getitem__).values())
    ours, theirs = ({attempt.run for attempt in side.finished} for side in (one, other))
    if not (key and ours and theirs):
        return Gap(bugs(key), len(clusters), None, None)
    # Kept in whole numbers until the last step, so that a gap of nothing is exactly zero.
    leads = [
        sum(len(finders[bug] & ours) * len(theirs) - len(finders[bug] & theirs) * len(ours) for bug in members)
        for members in clusters
    ]
    sizes = [len(members) * len(ours) * len(theirs) for members in clusters]
    interval = bootstrap(leads, sizes) if len(clusters) > 1 else None
    return Gap(bugs(key), len(clusters), sum(leads) / sum(sizes), interval)


def bootstrap(leads: Sequence[int], sizes: Sequence[int]) -> Figure:
    """The percentile interval of total lead over total size, resampling whole clusters."""
    import numpy as np

    lead, size, count = np.array(leads), np.array(sizes), len(leads)
    random, step = np.random.default_rng(SEED), max(1, _DRAWS_AT_ONCE // count)
    gaps = []
    for done in range(0, RESAMPLES, step):
        drawn = random.integers(0, count, (min(step, RESAMPLES - done), count))
        gaps.append(lead[drawn].sum(axis=1) / size[drawn].sum(axis=1))
    low, high = np.percentile(np.concatenate(gaps), [2.5, 97.5])
    return Figure(sum(leads) / sum(sizes), float(low), float(high))
