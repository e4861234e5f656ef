"""Which events are in force: those that are neither undone nor superseded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, KeysView
from dataclasses import dataclass, field
from typing import TypeVar

from workbench.review.events import Event

T = TypeVar("T")

# Facts, not choices: undo leaves them be. Nobody can take back having seen the identities.
PERMANENT = frozenset({"roster", "binding", "pin", "unblind", "consult"})


@dataclass
class Gesture:
    """One undo step."""

    id: str
    name: str
    events: list[str] = field(default_factory=list)


class Ledger:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: dict[str, Event] = {}
        self.undone: set[str] = set()
        self.gestures: dict[str, Gesture] = {}
        self._about: dict[str, dict[str, list[Event]]] = defaultdict(dict)
        self._to_undo: dict[str, list[Gesture]] = defaultdict(list)
        self._to_redo: dict[str, list[Gesture]] = defaultdict(list)
        self.add(events)

    def add(self, events: Iterable[Event]) -> list[Event]:
        """Take in events, in the order stored. Returns those that came into force or went out of it."""
        affected: list[Event] = []
        for event in events:
            if event.id in self.events:
                continue
            self.events[event.id] = event
            if event.kind in ("undo", "redo", "restore"):
                (self.undone.update if event.kind == "undo" else self.undone.difference_update)(event.supersedes)
                affected += (self.events[each] for each in event.supersedes if each in self.events)
            else:
                self._about[event.kind].setdefault(event.subject, []).append(event)
                affected.append(event)
            self._stack(event)
        return affected

    def _stack(self, event: Event) -> None:
        to_undo, to_redo = self._to_undo[event.author], self._to_redo[event.author]
        if event.kind in ("undo", "redo"):
            source, target = (to_undo, to_redo) if event.kind == "undo" else (to_redo, to_undo)
            if source and source[-1].id == event.subject:
                target.append(source.pop())
        elif event.kind not in PERMANENT:
            if event.gesture not in self.gestures:
                self.gestures[event.gesture] = Gesture(event.gesture, event.gesture_name)
                to_undo.append(self.gestures[event.gesture])
                to_redo.clear()
            self.gestures[event.gesture].events += event.supersedes if event.kind == "restore" else [event.id]

    def next_undo(self, author: str) -> Gesture | None:
        return self._to_undo[author][-1] if self._to_undo[author] else None

    def next_redo(self, author: str) -> Gesture | None:
        return self._to_redo[author][-1] if self._to_redo[author] else None

    def subjects(self, kind: str) -> KeysView[str]:
        return self._about[kind].keys()

    def history(self, kind: str, subject: str) -> list[Event]:
        """Every event of a kind on a subject, oldest first, whether in force or not."""
        return self._about[kind].get(subject, [])

    def current(self, kind: str, subject: str) -> list[Event]:
        """The statements in force, oldest first. There are several where nobody has superseded the others."""
        history = self._about[kind].get(subject)
        if not history:
            return []
        live = [event for event in history if event.id not in self.undone]
        superseded = {each for event in live for each in event.supersedes}
        return sorted((e for e in live if e.id not in superseded and e.data != "null"), key=lambda event: event.at)

    def latest(self, kind: str, subject: str, shape: type[T]) -> T | None:
        """The newest statement in force, for the kinds where one is enough."""
        current = self.current(kind, subject)
        return current[-1].read(shape) if current else None

    def every(self, kind: str, shape: type[T]) -> Iterator[tuple[str, T]]:
        """Each subject that has a statement of a kind in force, with the newest one."""
        for subject in list(self.subjects(kind)):  # A copy, so that a thread can read while events come in.
            if (value := self.latest(kind, subject, shape)) is not None:
                yield subject, value

    def about(self, subject: str) -> list[Event]:
        """The history of a subject across all kinds, oldest first."""
        return sorted((e for kind in self._about for e in self.history(kind, subject)), key=lambda event: event.at)
