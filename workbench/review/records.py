"""A label as it leaves the store: readable on its own, and whole enough to be imported again."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from msgspec import Struct, field

from workbench.evidence.models import Method, Stance, Verdict
from workbench.review.additions import cited_checksums
from workbench.review.events import Event
from workbench.review.items import Basis, Item, Label
from workbench.review.kinds import SHAPES
from workbench.review.proofs import Proof
from workbench.review.review import Review
from workbench.review.statements import Reason, Severity, Spot

VERSION = 1


class Statement(Struct, frozen=True):
    """An event that travels with a label."""

    id: str
    kind: str
    reviewer: str
    time: str
    data: Any
    supersedes: tuple[str, ...] = ()

    @classmethod
    def of(cls, event: Event) -> "Statement":
        return cls(event.id, event.kind, event.reviewer, event.at, msgspec.json.decode(event.data), event.supersedes)

    def about(self, subject: str) -> Event:
        data = msgspec.json.encode(self.data).decode()
        return Event(self.id, self.kind, subject, data, self.supersedes, self.reviewer, self.time)


class Record(Struct, frozen=True):
    """One line of an export. docs/labels.md describes each field. An import needs only the first two."""

    finding: str | None
    verdict: Verdict
    bug: str = ""
    family: str = ""
    severity: Severity | None = None
    note: str = ""
    reviewer: str = ""
    reason: Reason | None = None
    basis: Basis = "trustee"
    stale: bool = False
    disputed: bool = False
    orphan: str = ""  # Where an orphan's finding last stood. Its `finding` is null, so that nothing joins on it.
    title: str = ""
    claim: str = ""
    stance: Stance | None = None
    method: Method | None = None
    time: str = ""
    votes_shown: bool | None = None
    identities_shown: bool | None = None
    spot: Spot | None = None
    evidence: dict[str, str] = field(default_factory=dict)
    proofs: tuple[Statement, ...] = ()
    related: tuple[Statement, ...] = ()
    id: str = ""
    supersedes: tuple[str, ...] = ()
    key: str = ""
    fingerprint: str = ""
    version: int = VERSION
    files: dict[str, bytes] = field(default_factory=dict)


def records(review: Review, blob: Callable[[str], bytes | None], *, provisional: bool = False) -> Iterator[Record]:
    """One record for each current label, in log order, then the orphans."""
    for item in (*review.items.values(), *review.orphans()):
        for label in item.labels:
            yield _labelled(review, item, label, blob)
        if provisional and item.provisional in ("real", "not-a-bug"):
            yield Record(verdict=item.provisional, basis="panel", **_about_finding(review, item))


def _about_finding(review: Review, item: Item) -> dict[str, Any]:
    finding = item.finding
    return {
        "finding": None if item.orphan else finding.address,
        "orphan": finding.address if item.orphan else "",
        "key": item.key,
        "title": finding.title,
        "claim": finding.hypothesis or finding.observed,
        "stance": None if item.orphan else finding.stance,
        "method": finding.method,
        "bug": item.bug,
        "family": review.family(item),
        "evidence": {} if item.orphan else cited_checksums(review.runs[finding.run], review.captures(finding)),
    }


def _labelled(review: Review, item: Item, label: Label, blob: Callable[[str], bytes | None]) -> Record:
    ledger, event = review.ledger, label.event
    kinds = (kind for kind in SHAPES if kind not in ("proof", "family"))
    related = [each for kind in kinds for each in ledger.current(kind, item.key)]
    blobs = (name for proof in item.proofs for name in proof.read(Proof).blobs)
    return Record(
        **_about_finding(review, item),
        **msgspec.structs.asdict(label.ruling),
        reviewer=event.reviewer,
        time=event.at,
        id=event.id,
        supersedes=event.supersedes,
        basis=item.basis,
        stale=item.is_stale(label),
        disputed=item.group == "disputed",
        proofs=tuple(map(Statement.of, item.proofs)),
        related=tuple(map(Statement.of, [*related, *ledger.current("family", item.bug_id)])),
        files={name: data for name in blobs if (data := blob(name)) is not None},
    )
