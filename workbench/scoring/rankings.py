"""The judges' rankings of the runs, and whether a family favours its own."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from workbench.evidence.models import Ballot
from workbench.scoring.figures import grouped
from workbench.scoring.sheet import Sheet


class Preference(NamedTuple):
    """The mean place of a family's runs, where 1 is the best."""

    family: str
    runs: tuple[str, ...]
    own: float  # As its own judges rank them.
    others: float
    own_judges: int
    other_judges: int


def places(ballots: Iterable[Ballot]) -> dict[str, float]:
    """Each run's mean place among the judges that ranked it. A ranking says nothing of a run that it leaves out."""
    given: dict[str, list[float]] = defaultdict(list)
    for ballot in ballots:
        for place, run in enumerate(ballot.ranking, 1):
            given[run].append(place)
    return {run: fmean(each) for run, each in given.items()}


def self_preference(sheet: Sheet) -> list[Preference]:
    judges = [ballot for ballot in sheet.ballots if ballot.ranking and ballot.family]
    found = []
    for family, own in grouped(judges, lambda ballot: ballot.family.strip().casefold()).items():
        others = [ballot for ballot in judges if ballot not in own]
        by_own, by_others = places(own), places(others)
        kin = (run.id for run in sheet.runs if run.identity and run.identity.family.strip().casefold() == family)
        if runs := tuple(run for run in kin if run in by_own and run in by_others):
            mine, theirs = (fmean(placed[run] for run in runs) for placed in (by_own, by_others))
            found.append(Preference(own[0].family, runs, mine, theirs, len(own), len(others)))
    return found
