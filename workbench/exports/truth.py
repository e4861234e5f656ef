"""What the data sets, the tickets and the report are made from."""

import copy
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from workbench.evidence.leaks import Mask
from workbench.evidence.masking import MASK
from workbench.evidence.models import FIELDS, Capture, Finding, Identity
from workbench.evidence.vocabulary import renamed_runs
from workbench.review.items import Item, Label
from workbench.review.records import Record, Records
from workbench.review.review import Review

T = TypeVar("T")
R = TypeVar("R")
MOST_THREADS, AT_ONCE = 8, 64


class Progress(NamedTuple):
    done: int
    total: int


class Settled(NamedTuple):
    item: Item
    label: Label


@dataclass(frozen=True)
class Truth:
    review: Review
    blob: Callable[[str], bytes | None]
    source: Path | None  # The folder of the app's source.
    identities: dict[str, Identity] | None  # By run. None unless they were asked for.
    mask: Mask  # Hides who made a run.
    sealed: bool  # The contest has identities, and they were not asked for.
    provisional: bool

    @property
    def app(self) -> str:
        return self.review.contest.rules.app

    def hide(self, text: str) -> str:
        """For what anybody wrote about a finding: a judge or a trustee may name its maker too."""
        return self.mask.apply(text) if self.sealed else text

    def identity(self, finding: Finding) -> Identity | None:
        """Empty for a run that the identities do not name, so that every row has the same fields."""
        return None if self.identities is None else self.identities.get(finding.run, Identity())

    def records(self, blob: Callable[[str], bytes | None]) -> Iterator[tuple[Progress, Record]]:
        """One at a time, since the captures of all the proofs need not fit in memory."""
        records = Records(self.review, blob)
        items = [*self.review.items.values(), *self.review.orphans()]
        for progress, item in counting([item for item in items if item.labels or self.provisional]):
            for record in records.of(item, self.identity(item.finding)):
                yield progress, record

    def pictured(self, item: Item, most: int) -> list[Capture]:
        """The captures to show for a finding, in the run's order: the one that the trustee marked, and those cited."""
        run, spot = self.review.runs[item.finding.run], item.label.ruling.spot if item.label else None
        wanted = dict.fromkeys([*([spot.capture] if spot else []), *item.finding.captures])
        places = [at for name in wanted if (at := self.review.position(run.id, name)) is not None]
        return [run.captures[at] for at in sorted(places[:most])]

    def settled(self) -> list[Settled]:
        """The findings known to be real or not. `unsure` is no answer to grade a judge on, and confirms no bug."""
        labelled = (Settled(item, label) for item in self.review.items.values() if (label := item.label))
        return [each for each in labelled if each.label.ruling.verdict != "unsure"]

    def unsettled(self) -> Counter[str]:
        """How many findings have a label and are not settled, by the reason."""
        settled = {item.key for item, _ in self.settled()}
        left = (item for item in self.review.items.values() if item.labels and item.key not in settled)
        reasons = ["unsure" if item.label else item.group for item in left]
        return Counter([*reasons, *("orphaned" for _ in self.review.orphans())])


def counting(things: Sequence[T]) -> Iterator[tuple[Progress, T]]:
    return ((Progress(done, len(things)), thing) for done, thing in enumerate(things, 1))


def made(make: Callable[[T], R], things: Sequence[T]) -> Iterator[tuple[Progress, R]]:
    """In order, on all cores: pictures take nearly all of the time, and Pillow lets other threads run."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads:
        for start in range(0, len(things), AT_ONCE):
            for done, result in enumerate(threads.map(make, things[start : start + AT_ONCE]), start + 1):
                yield Progress(done, len(things)), result


def entries(finding: Finding) -> dict[str, str]:
    """What the agent wrote, by the field's name."""
    return {name.capitalize(): text for name in FIELDS if (text := getattr(finding, name).strip())}


def masked(review: Review, mask: Mask, *, rename: bool) -> Review:
    """A copy in which no agent gives itself away in a finding nor, with `rename`, by the name of its run."""
    telling = sorted(filter(mask.find, review.runs), key=review.run_keys.__getitem__) if rename else []
    names = {run: run for run in review.runs} | {run: f"{MASK}-{n}" for n, run in enumerate(telling, 1)}

    def hidden(finding: Finding) -> Finding:
        texts = {name: mask.apply(getattr(finding, name)) for name in ("title", *FIELDS)}
        return replace(finding, run=names[finding.run], **texts)

    review = copy.copy(review)
    review.items = {key: replace(item, finding=hidden(item.finding)) for key, item in review.items.items()}
    review.runs = {names[name]: replace(run, id=names[name]) for name, run in review.runs.items()}
    review.run_keys = {names[run]: key for run, key in review.run_keys.items()}
    rules = replace(review.contest.rules, unfinished=renamed_runs(review.contest.rules.unfinished, names))
    review.contest = replace(review.contest, rules=rules, runs=tuple(review.runs.values()))
    review.ballots = [replace(each, ranking=tuple(names[run] for run in each.ranking)) for each in review.ballots]
    return review
