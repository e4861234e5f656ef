"""Second opinions, and the log of whether they changed the trustee's mind. Advice never writes a label."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.evidence.leaks import Mask
from workbench.evidence.models import Choice, Finding, Identity
from workbench.judging import journal, shapes
from workbench.judging.briefs import Brief, Exhibits, as_written, instructions, shortened
from workbench.judging.calls import Call
from workbench.judging.seats import Seat, family_of, vendor_of
from workbench.judging.task import Task
from workbench.review.events import Event
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.keys import digest
from workbench.review.review import Review
from workbench.review.statements import Ruling

ONE_PAGE = 8000  # Characters.
_LEANING = re.compile(
    r"\b(I (think|believe|suspect|lean|prefer|feel|reckon|doubt)|I['’]m (sure|leaning|inclined)|my (view|guess|hunch)"
    r"|in my opinion|surely|obviously|don['’]t you (think|agree)|the (panel|judges) (said|voted|agreed))\b",
    re.IGNORECASE,
)


class Opinion(Struct, frozen=True, omit_defaults=True):
    adviser: str
    model: str
    family: str
    vendor: str
    answer: str = ""
    reason: str = ""
    would_change: str = ""
    fault: str = ""
    opened: tuple[str, ...] = ()
    usage: journal.Usage = journal.Usage()

    @property
    def doubt(self) -> str:
        return f"What would change its mind: {self.would_change}" if self.would_change else ""


class Consult(Struct, frozen=True):
    """A `consult` event. It is written before anything is sent, and again with the answers."""

    key: str  # The finding's. Empty for a written question.
    title: str
    brief: str
    before: str  # Empty where the trustee had not decided.
    opinions: tuple[Opinion, ...]


class Logged(Struct, frozen=True):
    number: int
    subject: str
    at: str
    consult: Consult
    after: str  # Empty until the trustee has decided.

    @property
    def changed(self) -> bool | None:
        before = self.consult.before
        return before.casefold() != self.after.casefold() if before and self.after else None


@dataclass(kw_only=True)
class Consultation(Task):
    asked: list[Call]
    key: str
    title: str
    text: str
    before: str

    def calls(self, *, forecast: bool = False) -> list[Call]:
        return self.asked

    @property
    def subject(self) -> str:
        return f"{self.key}/{digest(*sorted(call.id for call in self.asked))}"

    def consult(self) -> Consult:
        return Consult(self.key, self.title, self.text, self.before, tuple(map(_opinion, self.asked)))

    def log(self, pen: Pen) -> list[Event]:
        earlier = pen.review.ledger.latest("consult", self.subject, Consult)
        consult = replace(self.consult(), before=earlier.before if earlier else self.before)
        return [] if consult == earlier else [pen.set("consult", self.subject, consult)]


def _opinion(call: Call) -> Opinion:
    entry, seat = journal.entry(call.id), call.seat
    said = entry.answer or {"fault": entry.fault or "It has not been asked."}
    who = seat.name, entry.model or seat.model, seat.family, seat.vendor
    return Opinion(*who, **said, opened=entry.opened, usage=entry.usage)


def agents_own(review: Review, item: Item) -> Finding | None:
    """The finding as its run has it. One that the trustee added is not there."""
    return next((each for each in review.runs[item.finding.run].findings if each.id == item.finding.id), None)


def draft(review: Review, item: Item, mask: Mask) -> str:
    """The agent's words and a neutral question: no votes, labels, notes or corrections."""
    run, finding = review.runs[item.finding.run], agents_own(review, item)
    if finding is None:
        raise WorkbenchError(
            f"{item.finding.address} is a finding that you added, so it carries your leaning. Write a question instead."
        )
    return mask.apply(f"{instructions('question')}\n\n{shortened(as_written(run, finding), ONE_PAGE * 3 // 4)}")


def arrange(
    review: Review, item: Item | None, text: str, seats: list[Seat], mask: Mask, before: str, **terms: Any
) -> Consultation:
    text = text.strip()
    if len(seats) < 2:
        raise WorkbenchError("A consult takes two or more advisers. Name another model, or the same one twice.")
    if not 0 < len(text) <= ONE_PAGE:
        raise WorkbenchError(f"The brief has {len(text):,} characters. Write one page: from 1 to {ONE_PAGE:,}.")
    neutral = draft(review, item, mask) if item else ""
    if item:
        exhibits = Exhibits(review.runs[item.finding.run], mask).of(review.as_read[item.key])
        parts, answer = (text := mask.apply(text), *exhibits), shapes.one_of(get_args(Choice))
    else:
        parts, answer = (text,), shapes.WORDS | {"description": "The answer, in one sentence."}
    shape = shapes.record(reason=shapes.WORDS, would_change=shapes.TEXT, answer=answer)
    brief = Brief(instructions("consult"), parts, shape, needs_source=True)
    title = item.finding.title if item else text.partition("\n")[0][:200]
    about = item.finding.address if item else "the question"
    task = Consultation(
        asked=[Call.of(seat, brief.sha256, about, brief) for seat in seats],
        key=item.key if item else "",
        title=title,
        holds="the brief, with the cited trees and the actions around them" if item else "your question",
        text=text,
        before=before.strip(),
        **terms,
    )
    if leaning := next((found[0] for found in _LEANING.finditer(text) if found[0] not in neutral), ""):
        task.notes.append(f"The brief says “{leaning}”. Advisers tend to agree with a leaning that they can see.")
    return task


def consults(review: Review, key: str = "") -> list[Logged]:
    """Every consult, or one finding's, oldest first. The decision after is one logged, or a label given, since."""
    ledger, logged = review.ledger, []
    following: dict[str, Logged] = {}  # By finding: the consult that came next.
    for number, subject in reversed(list(enumerate(ledger.subjects("consult"), 1))):
        if not subject.startswith(key):
            continue
        history = ledger.history("consult", subject)
        first, consult = history[0], history[-1].read(Consult)
        labels = (each for each in ledger.current("label", consult.key) if each.reviewer == first.reviewer)
        since = [each for each in (*labels, *ledger.current("decision", subject)) if each.at >= first.at]
        later = following.get(consult.key) if consult.key else None
        # A label given after the next consult is that one's doing.
        since = [each for each in since if not (later and each.kind == "label" and each.at >= later.at)]
        if last := max(since, key=lambda event: event.at, default=None):
            after = last.read(Ruling).verdict if last.kind == "label" else last.read(str)
        else:
            after = later.consult.before if later else ""
        following[consult.key] = Logged(number, subject, first.at, consult, after)
        logged.append(following[consult.key])
    return logged[::-1]


def influence(logged: Sequence[Logged]) -> str:
    known = [each.changed for each in logged if each.changed is not None]
    if not known:
        return f"{counted(len(logged), 'consult')}, none with a decision both before and after."
    rest = f" {len(logged) - len(known):,} more had no decision before or after." if len(logged) > len(known) else ""
    return f"Consulting changed your decision in {sum(known):,} of {counted(len(known), 'consult')}.{rest}"


def kinship(opinions: Sequence[Opinion], identities: Mapping[str, Identity], run: str, *, blind: bool) -> Iterator[str]:
    """Who is related to whom. While blind, nothing here depends on which run the finding is from."""
    for one, other in itertools.combinations(opinions, 2):
        if tie := _tie(one, other.family, other.vendor):
            yield f"{one.adviser} and {other.adviser} share a {tie}, so their agreement counts for less."
    if not run or not identities:
        return
    kin = {
        name: (each.family or family_of(each.model), vendor_of(each.model, each.family, each.stack))
        for name, each in identities.items()
    }
    if blind and len({vendor or family for family, vendor in kin.values()}) < 2:
        yield "Whether an adviser is related to this run's model is sealed until you unblind."
        return
    for opinion in opinions:
        ties = {_tie(opinion, *each) for name, each in kin.items() if blind or name == run}
        if tie := "family" if "family" in ties else "vendor" if "vendor" in ties else "":
            whom = "a contestant, which may or may not be this run's" if blind else "this run's model"
            yield f"{opinion.adviser} shares a {tie} with {whom}."


def _tie(opinion: Opinion, family: str, vendor: str) -> str:
    if family and family.casefold() == opinion.family.casefold():
        return "family"
    return "vendor" if vendor and vendor == opinion.vendor else ""
