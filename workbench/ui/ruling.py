"""Ruling on findings: the details drafted for each, the verdict itself, and taking it back."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace
from PySide6.QtCore import QObject, QSignalBlocker, Signal

from workbench.base import settings
from workbench.evidence.models import Verdict
from workbench.operations.desk import Desk
from workbench.review.items import Item
from workbench.review.ledger import Gesture
from workbench.review.statements import Reason, Ruling, Severity, Spot
from workbench.review.twins import Twins
from workbench.review.words import shown
from workbench.ui.session import Session
from workbench.ui.walking import Walk


class Details(Struct, frozen=True, omit_defaults=True):
    """What a label may say beside its verdict."""

    note: str = ""
    severity: Severity | None = None
    reason: Reason | None = None
    spot: Spot | None = None


class Bench(QObject):
    changed = Signal()  # The finding in sight, or anything about it.
    votes_toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._selection = session, session.selection
        self.drafts: dict[str, Details] = {}  # By key: typed, and not yet part of a label.
        self.twins: Twins = {}
        self.walk = Walk(session)
        self.hide_votes = settings.read("hide-votes", bool, False)
        self._votes_seen = not self.hide_votes  # The queue shows every tally, so seeing one is seeing all.
        session.changed.connect(self.changed)
        self._selection.finding_changed.connect(self.changed)
        self._selection.run_changed.connect(self.changed)

    def keep_twins(self, twins: Twins) -> None:
        self.twins = twins
        self.changed.emit()

    def shows_votes(self, item: Item) -> bool:
        return not self.hide_votes or self._own(item) is not None

    def has_seen_votes(self, item: Item) -> bool:
        return bool(item.votes) and (self._votes_seen or self.shows_votes(item))

    def toggle_votes(self) -> None:
        self.hide_votes, self._votes_seen = not self.hide_votes, True
        settings.write("hide-votes", self.hide_votes)
        self.votes_toggled.emit()
        self.changed.emit()

    def _own(self, item: Item) -> Ruling | None:
        own = item.labels_by(self._session.desk.reviewer)
        return own[-1].ruling if own else None

    @property
    def own_label(self) -> Ruling | None:
        """The trustee's label on the finding in sight, unless it waits to be ruled on again."""
        item = self._selection.item
        own = self._own(item) if item and item.label else None
        return own if own and item and own.fingerprint == item.finding.fingerprint else None

    @property
    def details(self) -> Details:
        item = self._selection.item
        return (self.drafts.get(item.key) or _details(self._own(item))) if item else Details()

    @property
    def unsaved(self) -> bool:
        """Whether the details in sight differ from those of the trustee's label."""
        own = self.own_label
        return own is not None and _for(own.verdict, self.details) != _for(own.verdict, _details(own))

    def draft(self, **changes: Any) -> None:
        if self._selection.key:
            self.drafts[self._selection.key] = replace(self.details, **changes)
            self._selection.settle_soon()

    def mark(self) -> None:
        spot, marked = self._selection.spot, self.details.spot
        if spot is None and marked is None:
            self._session.said.emit("First pick an element, or drag out a region, on the screenshot.")
        self.draft(spot=None if spot == marked else spot)
        self.amend()

    def amend(self) -> None:
        """On a finding that has its label, changed details are saved at once. Otherwise they wait for the verdict."""
        if self._session.jobs.is_paused:  # The note has lost the keyboard during a write, which may change the label.
            self._session.jobs.in_turn(self.amend)
            return
        own = self.own_label
        if own and self.unsaved:
            self._save(own.verdict)
        elif own and (self.details.severity, self.details.reason) != (own.severity, own.reason):
            self._session.said.emit("That does not go with this verdict. It is kept in case you rule again.")
        elif own:
            self.drafts.pop(self._selection.key or "", None)
        self.changed.emit()

    def rule(self, verdict: Verdict) -> None:
        self._save(verdict, advance=True)

    def _save(self, verdict: Verdict, *, advance: bool = False) -> None:
        item, details = self._selection.item, _for(verdict, self.details)
        if item is None:
            return
        own = self.own_label
        seen = own.votes_shown if own and own.verdict == verdict else self.has_seen_votes(item)
        self.walk.about_to_label(item)

        def label(desk: Desk) -> None:
            desk.label(item.key, Ruling(verdict, **asdict(details), votes_shown=seen))
            self.drafts.pop(item.key, None)
            remark = ", unproven" if desk.review.items[item.key].basis == "unproven" else ""
            last = " That was the last one in the list." if desk.review.contest.complete else " More are being read."
            with QSignalBlocker(self):  # The card is drawn once, when the write is announced.
                ending = last if advance and not self.walk.advance() else ""
            self._session.said.emit(f"{item.finding.address}: {shown(verdict).lower()}{remark}. Saved.{ending}")

        self._session.attempt(label)

    def unlabel(self) -> None:
        if item := self._selection.item:
            self._session.write(f"Remove the label on {item.finding.address}", lambda pen: [pen.unlabel(item.key)])

    def undo(self) -> None:
        self._session.attempt(lambda desk: self._visit(desk.undo(), "Undid", "Nothing to undo"))

    def redo(self) -> None:
        self._session.attempt(lambda desk: self._visit(desk.redo(), "Redid", "Nothing to redo"))

    def _visit(self, gesture: Gesture | None, verb: str, otherwise: str) -> None:
        review = self._session.review
        self._session.said.emit(f"{verb}: {gesture.name}" if gesture else otherwise)
        events = [review.ledger.events[each] for each in gesture.events] if gesture else []
        event = next((each for each in events if each.subject in review.items), None)
        if event and self._selection.key not in {each.subject for each in events}:
            self._selection.go_to_finding(event.subject)
        # Undoing a slip of the finger should not cost the note.
        gone = event and len(events) == 1 and event.id in review.ledger.undone
        if event and gone and event.kind == "label" and event.data != "null" and not review.items[event.subject].labels:
            self.drafts.setdefault(event.subject, _details(event.read(Ruling)))


def _for(verdict: Verdict, details: Details) -> Details:
    """What a label with this verdict keeps of them."""
    severity = details.severity if verdict == "real" else None
    return Details(details.note.strip(), severity, details.reason if verdict == "not-a-bug" else None, details.spot)


def _details(ruling: Ruling | None) -> Details:
    return Details(ruling.note, ruling.severity, ruling.reason, ruling.spot) if ruling else Details()
