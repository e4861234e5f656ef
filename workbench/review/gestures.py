"""The events that each thing a trustee does comes to."""

import itertools
import re
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from msgspec.structs import replace

from workbench.evidence.models import Finding
from workbench.review.events import Event, new_event, new_id
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.review.statements import Addition, Ruling


@dataclass
class Pen:
    """Drafts events in one reviewer's name, against the review as it stands."""

    review: Review
    reviewer: str

    def add(self, kind: str, subject: str, data: object) -> Event:
        """A statement that stands beside earlier ones, as a proof does."""
        return new_event(kind, subject, data, self.reviewer)

    def set(self, kind: str, subject: str, data: object) -> Event:
        """A statement in place of all earlier ones. None takes them back."""
        return new_event(kind, subject, data, self.reviewer, (e.id for e in self.review.ledger.history(kind, subject)))

    def label(self, key: str, ruling: Ruling, *, settling: bool = True) -> Event:
        """Replaces one's own label. A colleague's stays, unless it is stale or one side of a dispute being settled."""
        item = self.review.items[key]
        ruling = replace(ruling, fingerprint=item.finding.fingerprint)
        if settling and item.group in ("stale", "disputed"):
            return self.set("label", key, ruling)
        return new_event("label", key, ruling, self.reviewer, self._own_labels(key))

    def unlabel(self, key: str) -> Event:
        return new_event("label", key, None, self.reviewer, self._own_labels(key))

    def _own_labels(self, key: str) -> list[str]:
        """With all that they superseded, so that a colleague who never saw the ones between gets the same answer."""
        own = [event for event in self.review.ledger.history("label", key) if event.reviewer == self.reviewer]
        live = (event for event in own if event.id not in self.review.ledger.undone)
        return sorted({*(event.id for event in own), *(each for event in live for each in event.supersedes)})

    def same_bug(self, keys: Sequence[str]) -> list[Event]:
        """Merge the findings' bugs, and with them their families."""
        items = [self.review.items[key] for key in keys]
        name = next((item.bug for item in items if item.bug), "") or self._new_name("bug", items[0].finding.title)
        merging = {item.bug_id for item in items} - {name}
        events = [self.set("bug", key, name) for key, item in self.review.items.items() if item.bug_id in merging]
        if family := self._a_family(items):
            events += self._join_family(family, items, {name})
        return events

    def not_same_bug(self, key: str, other: str) -> Event:
        return self.set("distinct", key, [*(self.review.ledger.latest("distinct", key, list[str]) or ()), other])

    def same_family(self, keys: Sequence[str]) -> list[Event]:
        items = [self.review.items[key] for key in keys]
        name = self._a_family(items) or self._new_name("family", items[0].finding.title)
        return self._join_family(name, items, {item.bug_id for item in items})

    def _a_family(self, items: Sequence[Item]) -> str:
        return next(filter(None, map(self.review.family, items)), "")

    def _join_family(self, name: str, items: Sequence[Item], bugs: AbstractSet[str]) -> list[Event]:
        families = dict(self.review.ledger.every("family", str))
        merging = {self.review.family(item) for item in items}
        joining = bugs | {bug for bug, family in families.items() if family in merging}
        return [self.set("family", bug, name) for bug in sorted(joining) if families.get(bug) != name]

    def _new_name(self, kind: str, title: str) -> str:
        ledger = self.review.ledger
        taken = {*(name for _, name in ledger.every(kind, str)), *ledger.subjects("family")}
        stem = "-".join(re.findall(r"\w+", title.casefold())[:6]) or kind
        names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        return next(name for name in names if name not in taken)

    def add_finding(self, finding: Finding, text: str) -> Event:
        """A finding of the trustee's own, numbered T1, T2… in its run."""
        taken = {each.id for each in self.review.as_read.values() if each.run == finding.run}
        finding = replace(finding, id=next(name for n in itertools.count(1) if (name := f"T{n}") not in taken))
        return self.add("addition", new_id(), Addition(self.review.run_keys[finding.run], finding, text))
