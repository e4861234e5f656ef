"""Grades votes against labels. `real` is the positive class."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from workbench.evidence.models import Choice
from workbench.review.queue import lead
from workbench.scoring.figures import Count, Figure, Share, findings, share
from workbench.scoring.sheet import Entry

UNANIMOUS = ("spot-check", "unanimous")
Cast = tuple[Entry, Choice]


class Stratum(NamedTuple):
    """Findings that are alike in how hard they are to judge."""

    size: int
    labelled: Count
    sampled: frozenset[str]  # The labelled ones that speak for those with no label.

    @property
    def unlabelled(self) -> int:
        return self.size - self.labelled.value


class Sample(NamedTuple):
    """Which findings the grades rest on."""

    contested: Stratum
    unanimous: Stratum


class Grade(Struct, frozen=True):
    accuracy: Share
    precision: Share
    recall: Share
    kappa: Figure | None
    deferred: Count  # Design-intent and unsure votes on labelled findings.
    deferred_real: Count
    minority: Share  # Right, when outvoted.
    overall: Figure | None  # Accuracy, estimated for all findings.


def sample(entries: Iterable[Entry]) -> Sample:
    """Unanimous findings that the trustee chose to label are no fair sample of the rest. The spot check is."""
    judged = [entry for entry in entries if entry.panel != "unjudged"]

    def stratum(unanimous: bool) -> Stratum:
        members = [entry for entry in judged if (entry.panel in UNANIMOUS) == unanimous]
        labelled = [entry for entry in members if entry.label]
        sampled = (entry.key for entry in labelled if entry.panel != "unanimous" and entry.truth is not None)
        return Stratum(len(members), findings(labelled), frozenset(sampled))

    return Sample(stratum(False), stratum(True))


def majorities(entries: Iterable[Entry]) -> dict[str, bool]:
    """Whether more judges said `real` than `not-a-bug`, by key. A tie has no majority."""
    return {entry.key: ahead > 0 for entry in entries if (ahead := lead(entry.votes))}


def grade(votes: Sequence[Cast], rests_on: Sample, majority: dict[str, bool]) -> Grade:
    """`votes` are on labelled findings."""
    deferred = [entry for entry, vote in votes if vote in ("design-intent", "unsure")]
    graded = [
        (entry.key, vote == "real", truth)
        for entry, vote in votes
        if vote in ("real", "not-a-bug") and (truth := entry.truth) is not None
    ]
    accuracy = share((key, said == truth) for key, said, truth in graded)
    precision = share((key, truth) for key, said, truth in graded if said)
    recall = share((key, said) for key, said, truth in graded if truth)
    return Grade(
        accuracy,
        precision,
        recall,
        _kappa(accuracy, len(precision.keys), len(recall.keys)),
        findings(deferred),
        findings(entry for entry in deferred if entry.truth),
        share((key, said == truth) for key, said, truth in graded if majority.get(key, said) != said),
        _overall(accuracy, rests_on),
    )


def _kappa(accuracy: Share, said_real: int, were_real: int) -> Figure | None:
    """The interval is accuracy's, on kappa's scale. The usual one has no width for a judge not yet caught out."""
    size, agreed = len(accuracy.keys), accuracy.figure
    by_chance = said_real * were_real + (size - said_real) * (size - were_real)
    if agreed is None or by_chance == size * size:
        return None
    chance = by_chance / (size * size)
    return Figure(*(max(-1.0, (rate - chance) / (1 - chance)) for rate in agreed))


def _overall(accuracy: Share, rests_on: Sample) -> Figure | None:
    """What is known, plus each stratum's unlabelled findings at the rate of its sample."""
    right, size, below, above = float(len(accuracy.held)), float(len(accuracy.keys)), 0.0, 0.0
    for stratum in (each for each in rests_on if each.unlabelled):
        seen = Share(*(tuple(key for key in keys if key in stratum.sampled) for keys in accuracy))
        if (rate := seen.figure) is None:
            return None
        unseen = len(seen.keys) * stratum.unlabelled / len(stratum.sampled)
        right, size = right + unseen * rate.value, size + unseen
        below = math.hypot(below, unseen * (rate.value - rate.low))
        above = math.hypot(above, unseen * (rate.high - rate.value))
    return Figure(right / size, (right - below) / size, (right + above) / size) if size else None
