"""An open contest: its review, and the one way to write to it."""

import getpass
import os
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from workbench.base import settings
from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Contest
from workbench.operations import storage
from workbench.review import words
from workbench.review.events import Event, new_event, new_id
from workbench.review.gestures import Pen
from workbench.review.ledger import Gesture, Ledger
from workbench.review.review import Review
from workbench.review.statements import Ruling
from workbench.review.store.database import Database


def reviewer_name() -> str:
    return os.environ.get("WORKBENCH_REVIEWER") or settings.read("reviewer", str, "") or getpass.getuser()


class Desk:
    def __init__(self, contest: Contest, url: str | None = None) -> None:
        self.url = url
        self.reviewer = reviewer_name()
        self.database = storage.choose_database(contest.layout, url)
        self._id = storage.stored_id(self.database, contest)
        events = self.database.events(self._id) if self._id else []
        self._length = len(events)
        # A zip or read-only folder may bring labels of its own. They show beneath those written since.
        own = storage.own_file(contest.layout)
        self._brought = None if url or self.database.place == own or own.is_symlink() else Database(own)
        if self._brought and (brought := storage.stored_id(self._brought, contest)):
            events = self._brought.events(brought) + events
        self.review = Review(contest, Ledger(events))

    @property
    def travels(self) -> bool:
        """Whether the labels are kept in the contest's own folder."""
        return self.database.place == storage.own_file(self.review.contest.layout)

    def adopt(self, contest: Contest) -> None:
        """Go on with a newer or fuller reading of the same contest."""
        self.review = Review(contest, self.review.ledger)
        self.refresh()

    def refresh(self) -> bool:
        """Take in what other windows, commands and colleagues have written. Returns whether there was any."""
        self._id = self._id or storage.stored_id(self.database, self.review.contest)
        events = self.database.events(self._id, self._length) if self._id else []
        self._length += len(events)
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
            transaction.add(events, blobs)
        self._length += len(events)
        self.review.apply(events)
        return events[len(anchors) :]

    def label(self, key: str, ruling: Ruling) -> None:
        item = self.review.items[key]
        ruling = replace(ruling, identities_shown=self.review.unblinded(self.reviewer))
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
        return self.database.blob(name) or (self._brought.blob(name) if self._brought else None)

    def close(self) -> None:
        self.database.close()
