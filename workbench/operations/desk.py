"""An open contest: its review, and the one way to write to it."""

import getpass
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from workbench.base import settings
from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Contest
from workbench.operations import backups, storage
from workbench.review import words
from workbench.review.events import Event, new_event, new_id
from workbench.review.gestures import Pen
from workbench.review.ledger import Gesture, Ledger
from workbench.review.proofs import Proof
from workbench.review.review import Review
from workbench.review.statements import Ruling


def reviewer_name() -> str:
    return os.environ.get("WORKBENCH_REVIEWER") or settings.read("reviewer", str, "") or getpass.getuser()


class Desk:
    def __init__(self, contest: Contest, url: str | None = None) -> None:
        self.url = url
        self.reviewer = reviewer_name()
        self.database = storage.choose_database(contest.layout, url)
        self._wrote = False
        try:
            self._load(contest)
        except WorkbenchError as error:
            raise backups.with_offer(error, self.database.place) from error
        except msgspec.DecodeError as error:
            damaged = WorkbenchError(f"{self.database} is damaged ({error}). It is left as it is.")
            raise backups.with_offer(damaged, self.database.place) from error

    def _load(self, contest: Contest) -> None:
        self._id = storage.stored_id(self.database, contest)
        events = self.database.events(self._id) if self._id else []
        self._length = len(events)
        self._others = [] if self.url else storage.other_databases(contest.layout, self.database)
        written = {event.id for event in events}
        brought = (e for db in self._others if (there := storage.stored_id(db, contest)) for e in db.events(there))
        # Labels that were kept elsewhere show at once, and are copied here with the next write.
        self._brought = list({event.id: event for event in brought if event.id not in written}.values())
        self.review = Review(contest, Ledger([*events, *self._brought]))

    @property
    def travels(self) -> bool:
        """Whether the labels are kept in the contest's own folder."""
        return self.database.place == storage.own_file(self.review.contest.layout)

    def review_of(self, contest: Contest) -> Review:
        """A newer or fuller reading of the same contest, to `adopt`. Any thread may call this."""
        review = Review(contest, Ledger(list(self.review.ledger.events.values())))
        review.queue()  # So that the first look at it finds it sorted.
        return review

    def adopt(self, review: Review) -> None:
        review.apply(self.review.ledger.events.values())  # Whatever was written while it was being made.
        self.review = review
        self.refresh()

    def refresh(self) -> bool:
        """Take in what other windows, commands and colleagues have written. Returns whether there was any."""
        self._id = self._id or storage.stored_id(self.database, self.review.contest)
        events = self.database.events(self._id, self._length) if self._id else []
        self._length += len(events)
        if self._brought and events:
            written = {event.id for event in events}
            self._brought = [event for event in self._brought if event.id not in written]
        return self.review.apply(events)

    def write(self, name: str, draft: Callable[[Pen], Iterable[Event]], blobs: Iterable[bytes] = ()) -> list[Event]:
        """One gesture: one transaction and one undo step, on disk when this returns.

        `draft` is called once other writers are held off and their work is taken in. If it raises, nothing is written.
        """
        self.refresh()
        contest_id = self._id or storage.new_id(self.review.contest)
        with self.database.writing(contest_id) as transaction:
            self._id = contest_id
            if transaction.length < self._length:
                raise WorkbenchError(f"{self.database} was replaced while it was open. Open the contest again.")
            if transaction.length > self._length:
                self.refresh()
            pen = Pen(self.review, self.reviewer)
            drafted = list(draft(pen))
            anchors = [pen.add(*each) for each in self.review.unwritten] if drafted else []
            gesture = {"gesture": new_id(), "gesture_name": name, "author": self.reviewer}
            events = [replace(event, **gesture) for event in (*anchors, *drafted)]
            proofs = (event.read(Proof) for event in self._brought if event.kind == "proof" and event.data != "null")
            transaction.add(self._brought, filter(None, (self.blob(name) for proof in proofs for name in proof.blobs)))
            transaction.add(events, blobs)
        if not self._length and not self.travels and not self.url:
            storage.note_kept_apart(self.review.contest.layout)
        self._length, self._brought, self._wrote = transaction.length, [], True
        if anchors:
            self.review.anchored(events[: len(anchors)])
        self.review.apply(events)
        return events[len(anchors) :]

    def label(self, key: str, ruling: Ruling) -> None:
        item = self.review.items[key]
        ruling = replace(ruling, note=ruling.note.strip(), identities_shown=self.review.unblinded(self.reviewer))
        # Only a dispute that the trustee has seen is settled, not one that arrives as they press the key.
        settling = item.group in ("stale", "disputed")
        name = f"Label {item.finding.address} {words.shown(ruling.verdict).lower()}"
        self.write(name, lambda pen: [pen.label(key, ruling, settling=settling)])

    def undo(self) -> Gesture | None:
        return self._step("undo", Ledger.next_undo)

    def redo(self) -> Gesture | None:
        return self._step("redo", Ledger.next_redo)

    def _step(self, kind: str, following: Callable[[Ledger, str], Gesture | None]) -> Gesture | None:
        self.refresh()
        if gesture := following(self.review.ledger, self.reviewer):
            event = new_event(kind, gesture.id, None, self.reviewer, gesture.events)
            self.write(f"{kind.capitalize()}: {gesture.name}", lambda _: [event])
        return gesture

    def blob(self, name: str) -> bytes | None:
        return next(filter(None, (database.blob(name) for database in (self.database, *self._others))), None)

    def back_up(self) -> None:
        """If there is anything new to keep. It only waits on the disk, so any thread may call it."""
        if self._wrote and isinstance(self.database.place, Path):
            self._wrote = False
            backups.back_up(self.database.place)

    def close(self) -> None:
        self.back_up()
        self.database.close()
