"""Turns imported records into events. It adds to what is here and never overwrites a colleague."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.review import keys
from workbench.review.events import Event, new_event
from workbench.review.gestures import Pen
from workbench.review.kinds import SHAPES
from workbench.review.records import Linked, Record, Statement
from workbench.review.statements import Addition, Ruling

_TO_RETARGET = "To label another finding, empty the row's id, key and fingerprint cells, or use a plain sheet."


@dataclass
class Tally:
    new: int = 0
    unchanged: int = 0
    provisional: int = 0  # A panel's votes, which are not labels and are left out.
    orphans: int = 0

    def __str__(self) -> str:
        asides = {
            "already here": self.unchanged,
            "kept as orphans, their findings not being in this contest": self.orphans,
            "left out, being the panel's votes and not labels": self.provisional,
        }
        return "; ".join([f"Imported {counted(self.new, 'label')}", *(f"{n} {why}" for why, n in asides.items() if n)])


def merge(pen: Pen, rows: Sequence[tuple[int, Record]]) -> tuple[list[Event], Tally]:
    """`rows` are (line number, record). Raises, naming every line at fault, unless all of them can be taken."""
    merging, faults = _Merging(pen), []
    for line, record in rows:
        try:
            merging.take(line, record)
        except (WorkbenchError, msgspec.ValidationError) as error:
            faults.append(f"line {line}: {error}")
    if faults:
        raise WorkbenchError("\n".join(faults))
    tally = merging.tally
    if tally.new and tally.orphans == tally.new and not tally.unchanged and any(each.finding for _, each in rows):
        raise WorkbenchError("none of its findings are in this contest. Is it from another one?")
    return merging.events, tally


class _Merging:
    def __init__(self, pen: Pen) -> None:
        self._pen, self._review = pen, pen.review
        self.tally = Tally()
        self._line = 0
        self._events: dict[str, Event] = {}
        self._restored: list[str] = []
        self._said: dict[tuple[str, ...], tuple[int, object]] = {}
        self._transcribed: set[str] = set()  # Runs whose findings will appear with a transcript in this import.
        self._alike: dict[str, list[str]] = defaultdict(list)
        for key, finding in self._review.as_read.items():
            self._alike[finding.fingerprint].append(key)
            self._alike[finding.address].append(key)
            self._alike[f"{finding.run}/{keys.title_key(finding.title)}"].append(key)

    @property
    def events(self) -> list[Event]:
        restore = [new_event("restore", "", None, self._pen.reviewer, self._restored)] if self._restored else []
        return [*self._events.values(), *restore]

    def take(self, line: int, record: Record) -> None:
        self._line = line
        if record.basis == "panel":
            self.tally.provisional += 1
            return
        if record.transcript and (run := self._review.run_keys.get(_run_of(record))):
            self._carry_transcript(record.transcript, run)
            self._transcribed.add(_run_of(record))
        for other in record.linked:
            key = self._exported_key(other)
            for statement in other.related:
                self._carry(statement, key, other)
        key = self._exported_key(record) if record.fingerprint else self._review.find(record.finding or "").key
        item = self._review.items.get(key)
        bug = record.bug or (item.bug_id if item else key)
        for statement in (*record.proofs, *record.related):
            self._carry(statement, bug if statement.kind == "family" else key, record)
        for kind, subject, name in (("bug", key, record.bug), ("family", bug, record.family)):
            carried = any(each.kind == kind and each.data == name for each in record.related)
            wanted = name and not carried and self._first(kind, subject, value=name)
            if wanted and self._review.ledger.latest(kind, subject, str) != name:
                self._add(self._pen.set(kind, subject, name))
        ruling = Ruling(**{name: getattr(record, name) for name in Ruling.__struct_fields__})
        reviewer = record.reviewer or self._pen.reviewer
        label: Event | None
        if record.id and record.fingerprint:
            label = self._exported_label(record, key, ruling, reviewer)
        else:
            label = self._typed_label(key, ruling, reviewer)
        if label and self._add(label):
            self.tally.new += 1
            coming = _run_of(record) in self._transcribed or any(each.kind == "addition" for each in record.related)
            self.tally.orphans += item is None and not coming
        else:
            self.tally.unchanged += 1

    def _first(self, kind: str, *about: str, value: object) -> bool:
        """Whether this is the first line to say so. A line that says otherwise is a fault."""
        line, said = self._said.setdefault((kind, *about), (self._line, value))
        if said != value:
            raise WorkbenchError(f"its {kind} contradicts line {line}. Keep one of them.")
        return line == self._line

    def _typed_label(self, key: str, ruling: Ruling, reviewer: str) -> Event | None:
        item = self._review.items[key]
        if not self._first("label", key, reviewer, value=ruling):
            return None
        own = [each.ruling for each in item.labels_by(reviewer) if not item.is_stale(each)]
        if own and own[-1].verdict == ruling.verdict:  # A cell left blank keeps what the label already has.
            given = {name: value for name, value in msgspec.structs.asdict(ruling).items() if value}
            ruling = replace(own[-1], **given)
        return None if own == [ruling] else Pen(self._review, reviewer).label(key, ruling, settling=False)

    def _exported_label(self, record: Record, key: str, ruling: Ruling, reviewer: str) -> Event:
        event = Statement(record.id, "label", reviewer, record.time, ruling, record.supersedes).about(key)
        ledger = self._review.ledger
        stored = ledger.events.get(event.id)
        line, said = self._said.setdefault(("row", event.id), (self._line, (record.finding, ruling)))
        if said != (record.finding, ruling):
            raise WorkbenchError(f"it is an edited copy of line {line}. {_TO_RETARGET}")
        if stored and (stored.kind != "label" or stored.read(Ruling) != ruling):  # Edited since it was exported.
            if record.finding and not self._has_stood_at(key, record.finding):
                raise WorkbenchError(f"this label was never on {record.finding}. {_TO_RETARGET}")
            edit = str(uuid.uuid5(uuid.NAMESPACE_OID, event.id + event.data))
            edits = (each.id for each in ledger.history("label", key) if each.imported and event.id in each.supersedes)
            return replace(event, id=edit, supersedes=(*event.supersedes, event.id, *edits))
        return event

    def _has_stood_at(self, key: str, place: str) -> bool:
        """False only where the address is another finding's, and was never this one's."""
        return self._alike.get(place, [key]) == [key] or (place, key) in self._past_addresses

    @cached_property
    def _past_addresses(self) -> set[tuple[str, str]]:
        ledger, past = self._review.ledger, set[tuple[str, str]]()
        for run in ledger.subjects("roster"):
            rosters = [event.read(keys.Roster) for event in ledger.history("roster", run)]
            names = {roster.name for roster in rosters}
            past |= {(f"{name}/{e.id}", e.key) for name in names for roster in rosters for e in roster.entries}
        return past

    def _carry_transcript(self, statement: Statement, run: str) -> None:
        from workbench.evidence.transcripts import Transcript

        msgspec.convert(statement.data, Transcript)
        self._add(statement.about(run))

    def _carry(self, statement: Statement, subject: str, record: Record | Linked) -> None:
        if statement.kind not in SHAPES:
            raise WorkbenchError(f"a label cannot carry an event of the kind “{statement.kind}”.")
        data: object = msgspec.convert(statement.data, SHAPES[statement.kind])
        if isinstance(data, Addition) and (run := self._review.run_keys.get(_run_of(record))):
            statement = replace(statement, data=replace(data, run=run))
        self._add(statement.about(subject))

    def _add(self, event: Event) -> bool:
        ledger = self._review.ledger
        stored = ledger.events.get(event.id)
        if stored is None:
            return self._events.setdefault(event.id, event) is event
        # Importing again takes back the undoing of an import, but not the undoing of one's own ruling.
        if event.id in ledger.undone and stored.imported and event.id not in self._restored:
            self._restored.append(event.id)
            return True
        return False

    def _exported_key(self, record: Record | Linked) -> str:
        """A label from another store goes by key, by fingerprint, by a unique title, or else is an orphan."""
        review, run = self._review, _run_of(record)
        if record.key in review.items or any(each.kind == "addition" for each in record.related):
            return record.key
        if isinstance(record, Record) and (stored := review.ledger.events.get(record.id)):
            return stored.subject
        same = self._alike.get(record.fingerprint, [])
        for candidates in (
            [key for key in same if review.as_read[key].address == record.finding],
            [key for key in same if review.as_read[key].run == run],
            same if run not in review.runs else [],
            self._alike.get(f"{run}/{keys.title_key(record.title)}", []),
        ):
            if len(candidates) == 1 and record.finding:
                return candidates[0]
        return self._orphan(record, run)

    @cached_property
    def _known(self) -> dict[str, keys.KnownRun]:
        return self._review.known()

    def _orphan(self, record: Record | Linked, run: str) -> str:
        review = self._review
        key = record.key or keys.digest(run, record.fingerprint)
        if not any(key in known.entries for known in self._known.values()):
            entry = keys.Entry(key, _address(record).rpartition("/")[2], record.title, record.fingerprint)
            mark = keys.run_mark(review.runs[run]) if run in review.runs else ""
            run_key = review.run_keys.get(run, keys.digest("absent", run))
            self._add(self._pen.add("roster", run_key, keys.Roster(run, mark, (entry,))))
        return key


def _address(record: Record | Linked) -> str:
    return record.finding or (record.orphan if isinstance(record, Record) else "")


def _run_of(record: Record | Linked) -> str:
    return _address(record).rpartition("/")[0]
