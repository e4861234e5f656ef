"""Permanent keys for runs and findings, so that labels follow them through renaming and renumbering.

A `roster` event records what a run held when something was written. Each later reading is matched against that.
"""

import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from workbench.base.precedence import giving_way
from workbench.evidence.models import Finding, Run
from workbench.review.events import Event


class Entry(Struct, frozen=True, array_like=True, gc=False):
    key: str
    id: str
    title: str
    fingerprint: str


class Roster(Struct, frozen=True):
    """A `roster` event, on a run's key. It lists only the findings that are new or changed since the last."""

    name: str
    mark: str
    entries: tuple[Entry, ...]


@dataclass
class KnownRun:
    """A run as the store last saw it, with every finding that it has ever had."""

    name: str = ""
    mark: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def signs(self) -> set[str]:
        return {self.mark, *(entry.fingerprint for entry in self.entries.values())}


def digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:20]


def run_mark(run: Run) -> str:
    """Tells a run apart even when it has no findings, or all of them were reworded."""
    checksums = sorted(sha for capture in run.captures for _, sha in capture.checksums)
    return digest(*checksums or [*sorted(each.id for each in run.captures), *(log.text for log in run.logs)])


def run_signs(run: Run) -> set[str]:
    return {run_mark(run), *(finding.fingerprint for finding in run.findings)}


def known_runs(rosters: Iterable[Event]) -> dict[str, KnownRun]:
    known: dict[str, KnownRun] = defaultdict(KnownRun)
    for event in rosters:
        roster, run = event.read(Roster), known[event.subject]
        run.name, run.mark = roster.name, roster.mark
        run.entries.update((entry.key, entry) for entry in roster.entries)
    return dict(known)


def alike(shared: int, one: int, other: int) -> bool:
    """Whether two sets of signs share enough to be one thing. Each holds a mark, which any edit may change."""
    return shared > 0 and 2 * shared >= min(one, other) - 1


def match_runs(known: dict[str, KnownRun], runs: Sequence[Run]) -> tuple[dict[str, str], bool]:
    """Each run's key, and whether any match is one that runs not yet read could overturn."""
    then = {key: run.signs for key, run in known.items()}
    now = {run.id: run_signs(run) for run in giving_way(runs) if known}
    named = {run.name: key for key, run in known.items()}
    keys = {name: named[name] for name, signs in now.items() if name in named and signs <= then[named[name]]}
    taken = set(keys.values())
    candidates = [
        (-shared, known[key].name != name, name, key)
        for name in now.keys() - keys.keys()
        for key in then.keys() - taken
        for shared in [len(now[name] & then[key])]
        if known[key].name == name or alike(shared, len(now[name]), len(then[key]))
    ]
    doubtful = False
    for shared, renamed, name, key in sorted(candidates):
        if name not in keys and key not in taken:
            keys[name] = key
            taken.add(key)
            doubtful = doubtful or renamed or not shared
    for run in runs:
        if run.id not in keys:
            keys[run.id] = _unused(known, run.id)
    return keys, doubtful


def match_findings(run_key: str, entries: dict[str, Entry], findings: Sequence[Finding]) -> list[str]:
    """Each finding's key: by fingerprint, then by a title that only it has, else a new one."""
    keys: dict[int, str] = {}
    left = dict(entries)

    def pair(by: Callable[[Entry | Finding], object], *, unique: bool = False) -> None:
        waiting = defaultdict(list)
        for entry in left.values():
            waiting[by(entry)].append(entry.key)
        unmatched = [(index, by(finding)) for index, finding in enumerate(findings) if index not in keys]
        count = Counter(value for _, value in unmatched)
        for index, value in unmatched:
            if waiting.get(value) and (not unique or len(waiting[value]) == count[value] == 1):
                keys[index] = left.pop(waiting[value].pop(0)).key

    if entries:
        pair(lambda each: (each.fingerprint, each.id))  # Keeps word-for-word repeats from changing places.
        pair(lambda each: each.fingerprint)
        pair(lambda each: title_key(each.title), unique=True)
    taken = set(entries)
    for index, finding in enumerate(findings):
        if index not in keys:
            keys[index] = _unused(taken, run_key, finding.fingerprint)
            taken.add(keys[index])
    return [keys[index] for index in range(len(findings))]


def title_key(title: str) -> str:
    return " ".join(title.casefold().split())


def _unused(taken: Container[str], *seed: str) -> str:
    """Keys are derived and not random, so that a colleague's copy of the contest arrives at the same ones."""
    return next(key for n in itertools.count() if (key := digest(*seed, n)) not in taken)


def roster_update(known: KnownRun | None, run: Run, keys: Sequence[str]) -> Roster | None:
    """What the store has yet to be told about a run."""
    known = known or KnownRun()
    entries = (Entry(key, each.id, each.title, each.fingerprint) for key, each in zip(keys, run.findings, strict=True))
    roster = Roster(run.id, run_mark(run), tuple(each for each in entries if known.entries.get(each.key) != each))
    return roster if roster.entries or (roster.name, roster.mark) != (known.name, known.mark) else None
