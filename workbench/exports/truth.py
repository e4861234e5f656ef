"""What the data sets, the tickets and the report are made from."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from workbench.evidence.leaks import Mask
from workbench.evidence.models import FIELDS, Capture, Finding, Identity
from workbench.review.items import Item, Label
from workbench.review.records import Record, Records
from workbench.review.review import Review

T = TypeVar("T")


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
    provisional: bool

    @property
    def app(self) -> str:
        return self.review.contest.rules.app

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


def entries(finding: Finding) -> dict[str, str]:
    """What the agent wrote, by the field's name."""
    return {name.capitalize(): text for name in FIELDS if (text := getattr(finding, name).strip())}


def masked(review: Review, mask: Mask) -> Review:
    """A copy in which no agent gives itself away in a finding."""

    def hidden(finding: Finding) -> Finding:
        return replace(finding, **{name: mask.apply(getattr(finding, name)) for name in ("title", *FIELDS)})

    review = copy.copy(review)
    review.items = {key: replace(item, finding=hidden(item.finding)) for key, item in review.items.items()}
    return review
