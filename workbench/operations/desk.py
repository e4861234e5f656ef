"""An open contest: its review, and the one way to write to it."""

import contextlib
import getpass
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from workbench.base import settings
from workbench.base.errors import WorkbenchError
from workbench.base.waiting import Wait, at_once
from workbench.evidence.models import Contest
from workbench.operations import backups, storage
from workbench.review import words
from workbench.review.events import IMPORTED, Event, new_event, new_id
from workbench.review.gestures import Pen
from workbench.review.ledger import Gesture, Ledger
from workbench.review.proofs import Proof
from workbench.review.review import Review
from workbench.review.statements import Ruling
from workbench.review.store.database import End

if TYPE_CHECKING:
    from workbench.review.store.connection import Transaction


def reviewer_name() -> str:
    return os.environ.get("WORKBENCH_REVIEWER") or settings.read("reviewer", str, "") or getpass.getuser()


class News(NamedTuple):
    contest_id: str | None
    known: End  # Of the events that were already known.
    events: list[Event]
    replaced: bool = False  # The store no longer begins with those, and `events` is the whole of it.


class Desk:
    def __init__(self, contest: Contest, url: str | None = None) -> None:
        self.url = url
        self.reviewer = reviewer_name()
        self.wait: Wait = at_once  # For all that may take long. The window's keeps it alive meanwhile.
        self.database = storage.choose_database(contest.layout, url)
        self._writer = self._unbacked = False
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
        self._known = End().after(events)
        elsewhere = [] if self.url else storage.kept_elsewhere(contest, self.database)
        self._others = [database for database, _ in elsewhere]
        # Labels that were kept elsewhere show at once, and are copied here with the next write.
        self._brought = _without((event for _, kept in elsewhere for event in kept), events)
        self.review = Review(contest, Ledger([*events, *self._brought]))

    @property
    def travels(self) -> bool:
        """Whether the labels are kept in the contest's own folder."""
        return self.database.place == storage.own_file(self.review.contest.layout)

    def review_of(self, contest: Contest) -> Review:
        """A newer or fuller reading of the same contest, to `adopt`. Any thread may call this."""
        return Review(contest, Ledger(list(self.review.ledger.events.values())))

    def adopt(self, review: Review) -> None:
        review.apply(self.review.ledger.events.values(), self.wait)  # Whatever was written while it was being made.
        self.review = review

    def refresh(self) -> bool:
        """Take in what other windows, commands and colleagues have written. Returns whether there was any."""
        return self.take(self.wait(self.fetch, lambda: None))

    def fetch(self) -> News:
        """The half of `refresh` that waits on the store. It changes nothing, so any thread may call it."""
        known = length, last = self._known
        contest_id = self._id or storage.stored_id(self.database, self.review.contest)
        events = self.database.events(contest_id, max(length - 1, 0)) if contest_id else []
        if contest_id and length and [event.id for event in events[:1]] != [last]:
            return News(contest_id, known, self.database.events(contest_id), replaced=True)
        return News(contest_id, known, events[1:] if length else events)

    def take(self, news: News) -> bool:
        """The other half. News that a write has overtaken is dropped: that write took it in."""
        if news.known != self._known:
            return False
        self._id = self._id or news.contest_id
        if news.replaced:  # By a colleague's copy, say. What it lacks is put back with the next write.
            self._known, self._brought = End(), list(self.review.ledger.events.values())
        self._known = self._known.after(news.events)
        self._brought = _without(self._brought, news.events)
        return self.review.apply(news.events, self.wait)

    def write(
        self, name: str, draft: Callable[[Pen], Iterable[Event]], blobs: Iterable[bytes] = (), *, imported: bool = False
    ) -> list[Event]:
        """One gesture: one transaction and one undo step, on disk when this returns.

        `draft` is called once other writers are held off and their work is taken in. If it raises, nothing is written.
        """
        with contextlib.ExitStack() as held:
            contest_id, transaction = self.wait(lambda: self._hold(held), held.close)
            self._id = contest_id
            if transaction.end != self._known:
                self.refresh()
            pen = Pen(self.review, self.reviewer)
            drafted, anchors = list(draft(pen)), [pen.add(*each) for each in self.review.unwritten]
            gesture = IMPORTED + new_id()[1:] if imported else new_id()
            events = [
                replace(each, gesture=gesture, gesture_name=name, author=self.reviewer) for each in anchors + drafted
            ]
            self.wait(lambda: self._commit(held, transaction, events, blobs))
        if not self._writer and not self.travels:
            storage.note_id(self.database, self.review.contest.layout, contest_id)
        self._known, self._brought, self._writer, self._unbacked = transaction.end, [], True, True
        if anchors:
            self.review.anchored(events[: len(anchors)])
        self.review.apply(events, self.wait)
        return events[len(anchors) :]

    def _hold(self, held: contextlib.ExitStack) -> tuple[str, "Transaction"]:
        contest_id = self._id or storage.id_to_write(self.database, self.review.contest)
        transaction = held.enter_context(self.database.writing(contest_id))
        overtaken = not self._id and transaction.end.length
        if overtaken and storage.id_to_write(self.database, self.review.contest) != contest_id:
            held.close()  # Another contest with the same first run has just taken the id.
            return self._hold(held)
        return contest_id, transaction

    def _commit(
        self, held: contextlib.ExitStack, transaction: "Transaction", events: list[Event], blobs: Iterable[bytes]
    ) -> None:
        with held.pop_all():
            proofs = (event.read(Proof) for event in self._brought if event.kind == "proof" and event.data != "null")
            transaction.add(self._brought, filter(None, (self.blob(name) for proof in proofs for name in proof.blobs)))
            transaction.add(events, blobs)

    @property
    def behind(self) -> bool:
        """Whether a store that has been written to lacks something: runs read since, or events that it has lost."""
        return self._writer and bool(self._brought or self.review.unwritten)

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
        self.refresh()  # Not left to `write`, since with nothing to undo there is nothing to write.
        if gesture := following(self.review.ledger, self.reviewer):
            event = new_event(kind, gesture.id, None, self.reviewer, gesture.events)
            self.write(f"{kind.capitalize()}: {gesture.name}", lambda _: [event])
        return gesture

    def blob(self, name: str) -> bytes | None:
        return next(filter(None, (database.blob(name) for database in (self.database, *self._others))), None)

    def back_up(self) -> None:
        """If there is anything new to keep. It only waits on the disk, so any thread may call it."""
        if self._unbacked and isinstance(self.database.place, Path):
            self._unbacked = False
            backups.back_up(self.database.place)

    def close(self) -> None:
        self.back_up()
        self.database.close()


def _without(events: Iterable[Event], others: Iterable[Event]) -> list[Event]:
    by_id = {event.id: event for event in events}
    for other in others if by_id else ():
        by_id.pop(other.id, None)
    return list(by_id.values())
