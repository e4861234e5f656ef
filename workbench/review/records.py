"""A label as it leaves the store: readable on its own, and whole enough to be imported again."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from workbench.evidence.models import Identity, Method, Stance, Verdict
from workbench.review.additions import cited_checksums
from workbench.review.events import Event
from workbench.review.items import Basis, Item, Label
from workbench.review.kinds import SHAPES
from workbench.review.proofs import Proof
from workbench.review.review import Review
from workbench.review.statements import Reason, Severity, Spot

VERSION = 1
EventId = Annotated[str, Meta(pattern=r"^[\w-]{0,36}\Z")]  # What every database can hold, and list with spaces between.


class Statement(Struct, frozen=True):
    """An event that travels with a label."""

    id: EventId
    kind: str
    reviewer: str
    time: str
    data: Any
    supersedes: tuple[EventId, ...] = ()

    @classmethod
    def of(cls, event: Event) -> "Statement":
        return cls(event.id, event.kind, event.reviewer, event.at, msgspec.json.decode(event.data), event.supersedes)

    def about(self, subject: str) -> Event:
        data = msgspec.json.encode(self.data).decode()
        return Event(self.id, self.kind, subject, data, self.supersedes, self.reviewer, self.time)


class Linked(Struct, frozen=True):
    """A finding that has no label, and so no record, and is the same bug as one that has."""

    finding: str
    title: str
    key: str
    fingerprint: str
    related: tuple[Statement, ...]


class Record(Struct, frozen=True):
    """One line of an export. docs/exports.md describes each field. An import needs only the first two."""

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
    linked: tuple[Linked, ...] = ()
    id: EventId = ""
    supersedes: tuple[EventId, ...] = ()
    key: str = ""
    fingerprint: str = ""
    version: int = VERSION
    missed: bool = False
    identity: Identity | UnsetType = UNSET
    transcript: Statement | None = None
    files: dict[str, bytes] = field(default_factory=dict)


class Records:
    """Makes a review's records. What several of them share goes with the first."""

    def __init__(self, review: Review, blob: Callable[[str], bytes | None]) -> None:
        self._review, self._blob = review, blob
        self._transcripts = {run: review.ledger.current("transcript", key) for run, key in review.run_keys.items()}
        self._unlabelled: dict[str, list[Linked]] = defaultdict(list)
        for item in review.items.values():
            if item.bug and not item.labels:
                finding = item.finding
                linked = Linked(finding.address, finding.title, item.key, finding.fingerprint, _related(review, item))
                self._unlabelled[item.bug].append(linked)

    def of(self, item: Item, identity: Identity | None) -> Iterator[Record]:
        """One for each current label on a finding or, where there is none, one for the panel's provisional vote."""
        about = _about_finding(self._review, item)
        about["identity"] = identity or UNSET
        for label in item.labels:
            transcript = self._transcripts.pop(item.finding.run, None)
            yield Record(
                **about,
                **_about_label(self._review, item, label, self._blob),
                linked=tuple(self._unlabelled.pop(item.bug, ())),
                transcript=Statement.of(transcript[-1]) if transcript else None,
            )
        if item.provisional in ("real", "not-a-bug"):
            yield Record(verdict=item.provisional, basis="panel", **about)


def _related(review: Review, item: Item) -> tuple[Statement, ...]:
    kinds = (kind for kind in SHAPES if kind not in ("proof", "family"))
    return tuple(Statement.of(each) for kind in kinds for each in review.ledger.current(kind, item.key))


def _about_finding(review: Review, item: Item) -> dict[str, Any]:
    finding = item.finding
    return {
        "finding": None if item.orphan else finding.address,
        "orphan": finding.address if item.orphan else "",
        "key": item.key,
        "title": finding.title,
        "claim": finding.hypothesis or finding.observed or finding.title,
        "stance": None if item.orphan else finding.stance,
        "method": finding.method,
        "missed": item.missed,
        "bug": item.bug,
        "family": review.family(item),
        "evidence": {} if item.orphan else cited_checksums(review.runs[finding.run], review.captures(finding)),
    }


def _about_label(review: Review, item: Item, label: Label, blob: Callable[[str], bytes | None]) -> dict[str, Any]:
    ledger, event = review.ledger, label.event
    of_bug = map(Statement.of, ledger.current("family", item.bug_id))
    blobs = (name for proof in item.proofs for name in proof.read(Proof).blobs)
    return dict(
        **msgspec.structs.asdict(label.ruling),
        reviewer=event.reviewer,
        time=event.at,
        id=event.id,
        supersedes=event.supersedes,
        basis=item.basis,
        stale=item.is_stale(label),
        disputed=item.group == "disputed",
        proofs=tuple(map(Statement.of, item.proofs)),
        related=(*_related(review, item), *of_bug),
        files={name: data for name in blobs if (data := blob(name)) is not None},
    )
