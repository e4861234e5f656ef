"""One finding with all that has been said about it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from workbench.evidence.models import Choice, Finding, Vote
from workbench.review.events import Event
from workbench.review.ledger import Ledger
from workbench.review.proofs import Proof
from workbench.review.queue import Group
from workbench.review.statements import Ruling

Basis = Literal["proven", "unproven", "trustee", "panel"]


class Label(NamedTuple):
    event: Event
    ruling: Ruling


class Item(Struct, frozen=True, gc=False):
    key: str
    finding: Finding  # With the trustee's corrections applied.
    votes: tuple[Vote, ...] = ()
    panel: Group = "unjudged"  # Its group going by the votes alone.
    labels: tuple[Label, ...] = ()  # Every reviewer's current one, stale or not, oldest first.
    proofs: tuple[Event, ...] = ()
    bug: str = ""  # The name that it shares with findings of the same defect.
    orphan: bool = False  # It has left the log, and only its labels are here.

    @property
    def missed(self) -> bool:
        """Whether the trustee wrote it because no agent had. It earns no run any credit."""
        return not self.finding.log and not self.orphan

    @property
    def bug_id(self) -> str:
        """The same for all findings of one bug. A finding that is linked to no other is a bug of its own."""
        return self.bug or self.key

    def labels_by(self, reviewer: str) -> list[Label]:
        return [label for label in self.labels if label.event.reviewer == reviewer]

    def is_stale(self, label: Label) -> bool:
        return self.orphan or label.ruling.fingerprint != self.finding.fingerprint

    @property
    def group(self) -> Group:
        if not self.labels:
            return self.panel
        verdicts = {label.ruling.verdict for label in self.labels if not self.is_stale(label)}
        return "stale" if not verdicts else "disputed" if len(verdicts) > 1 else self.panel

    @property
    def label(self) -> Label | None:
        """The label that is ground truth: neither stale nor disputed."""
        if not self.labels or self.group in ("stale", "disputed"):
            return None
        return next(label for label in reversed(self.labels) if not self.is_stale(label))

    @property
    def provisional(self) -> Choice | None:
        """A unanimous panel's vote, which stands until somebody rules."""
        return self.votes[0].vote if not self.labels and self.panel in ("spot-check", "unanimous") else None

    @property
    def basis(self) -> Basis:
        """What a label on it rests on."""
        verdict = label.ruling.verdict if self.proofs and (label := self.label) else ""
        if any(event.read(Proof).settles(self.finding.fingerprint, verdict) for event in self.proofs):
            return "proven"
        return "unproven" if self.panel == "split" else "trustee"


def current_labels(ledger: Ledger, key: str) -> tuple[Label, ...]:
    """One for each reviewer. Two people under one name who disagree both keep theirs, and so it is disputed."""
    labels = (Label(event, event.read(Ruling)) for event in ledger.current("label", key))
    return tuple(
        {(each.event.reviewer, each.ruling.verdict, each.ruling.fingerprint): each for each in labels}.values()
    )
