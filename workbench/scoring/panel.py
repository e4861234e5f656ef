"""The panel as a whole: how far its judges agree, and how far its agreement can be trusted."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from workbench.evidence.models import Choice
from workbench.scoring.figures import Count, Share, findings, share
from workbench.scoring.grades import UNANIMOUS, Cast, Grade, Sample, grade, majorities, sample
from workbench.scoring.rankings import Preference, self_preference
from workbench.scoring.sheet import Entry, Sheet


class Agreement(NamedTuple):
    value: float | None
    keys: tuple[str, ...]


class Panel(Struct, frozen=True):
    judges: dict[str, Grade]
    families: dict[str, Grade]
    methods: dict[str, Grade]
    majority: Grade  # The commonest vote, graded as if it were a judge's.
    sample: Sample
    fleiss_kappa: Agreement
    krippendorff_alpha: Agreement
    unanimous: Share  # Right. It includes the spot check.
    spot_check: Share
    split: Share  # The majority was right.
    tied: Count  # Labelled splits that had no majority.
    design_intent: Share  # Real.
    self_preference: list[Preference]  # Empty while identities are sealed.


def panel(sheet: Sheet) -> Panel:
    labelled = [entry for entry in sheet.entries if entry.label]
    decided = [entry for entry in labelled if entry.truth is not None]
    rests_on, majority = sample(sheet.entries), majorities(labelled)
    spelt = {ballot.family.casefold(): ballot.family for ballot in reversed(sheet.ballots)}
    family = {ballot.judge: spelt[ballot.family.casefold()] for ballot in sheet.ballots if ballot.family}
    judges: dict[str, list[Cast]] = {ballot.judge: [] for ballot in sheet.ballots}
    families: dict[str, list[Cast]] = {name: [] for name in family.values()}
    methods: dict[str, list[Cast]] = {}
    for entry in labelled:
        for vote in entry.votes:
            cast = entry, vote.vote
            judges[vote.judge].append(cast)
            methods.setdefault(vote.method or "none", []).append(cast)
            if vote.judge in family:
                families[family[vote.judge]].append(cast)

    def graded(votes: dict[str, list[Cast]]) -> dict[str, Grade]:
        return {name: grade(cast, rests_on, majority) for name, cast in votes.items()}

    def right(*groups: str) -> Share:
        return share((e.key, majority[e.key] == e.truth) for e in decided if e.panel in groups and e.key in majority)

    as_one: list[Cast] = [(entry, _commonest(entry)) for entry in labelled if entry.votes]
    rated = [entry for entry in sheet.entries if len(entry.votes) > 1]
    return Panel(
        graded(judges),
        graded(families),
        graded(dict(sorted(methods.items()))),
        grade(as_one, rests_on, {}),
        rests_on,
        _agreement([entry for entry in rated if len(entry.votes) == len(sheet.ballots)], replacing=True),
        _agreement(rated, replacing=False),
        right(*UNANIMOUS),
        right("spot-check"),
        right("split"),
        findings(entry for entry in decided if entry.panel == "split" and entry.votes and entry.key not in majority),
        share((entry.key, bool(entry.truth)) for entry in decided if entry.panel == "design-intent"),
        self_preference(sheet),
    )


def _commonest(entry: Entry) -> Choice:
    """A panel that is tied has not decided."""
    (vote, count), *others = Counter(vote.vote for vote in entry.votes).most_common(2)
    return "unsure" if others and others[0][1] == count else vote


def _agreement(entries: Sequence[Entry], *, replacing: bool) -> Agreement:
    """Fleiss' kappa and nominal alpha differ only in whether chance draws its two votes with replacement."""
    totals: Counter[Choice] = Counter()
    disagreed = 0.0
    for entry in entries:
        cast = [vote.vote for vote in entry.votes]
        totals.update(cast)
        disagreed += _unlike_pairs(Counter(cast)) / (len(cast) - 1)
    if len(totals) < 2:
        return Agreement(None, findings(entries).keys)
    by_chance = _unlike_pairs(totals) / (totals.total() - (not replacing))
    return Agreement(1 - disagreed / by_chance, findings(entries).keys)


def _unlike_pairs(tally: Counter[Choice]) -> int:
    return tally.total() ** 2 - sum(count * count for count in tally.values())
