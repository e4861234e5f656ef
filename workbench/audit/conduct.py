"""Warnings on a run as a whole: where it went, how long it took, and what it started from."""

import contextlib
import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from workbench.audit.evidence import name_words
from workbench.audit.warning import AuditWarning, listed
from workbench.base.wording import counted
from workbench.evidence.checksums import Digests
from workbench.evidence.folders import MIB, Unreadable, list_files, read_bytes
from workbench.evidence.logs.wording import is_negated
from workbench.evidence.models import Identity, Run, RunSource

FAR_SHORT, OVERRAN = 0.5, 1.1  # Shares of the budget.
MOST_LEAKS = 3
_VISITED = re.compile(
    r"\b(?:visited|toured|explored|covered|(?:went|walked|swept|stepped) through|navigated (?:to|through)"
    r"|(?:screens|stops) (?:tested|checked|seen))"
    r"\b[*:]*((?:[ \t]*\n+[ \t]*[-*] [^\n]{1,60}){2,40}|(?:[^.\n]|\n(?=[a-z])){1,400})",
    re.IGNORECASE,
)
_OPENED = re.compile(
    r"\b(?:[Oo]pened|[Cc]hecked|[Tt]ested|[Ww]ent to|[Ll]ooked at) the ([A-Z][\w ,]{1,80}?) (?:screen|page)s?\b"
)
_PASSIVE = re.compile(r"\b(?:is|are|be|was|were|will|should) $")
_SCREEN_NAME = re.compile(
    r"(?:all |the )?([A-Z][\w&'-]*(?: [A-Z&][\w&'-]*){0,2}|[a-z]+(?<!ed))(?: (?:screen|tab|page)s?)?"
)
# What a system keeps in an app's container for itself, and changes at every launch.
_VOLATILE = re.compile(
    r"(?:^|/)(?:caches?|tmp|logs?|splashboard|httpstorages|saved application state)/|-shm$|\.log$", re.IGNORECASE
)


class Stops:
    """Finds the first capture of a named screen: by the capture's name, by the log's, or by the screen's heading."""

    def __init__(self, run: Run, headings: Mapping[str, str]) -> None:
        self._first: dict[tuple[str, ...], str] = {}
        for capture in (each for each in run.captures if each.image or each.tree):
            self._first.setdefault(name_words(capture.screen or capture.id), capture.id)
        for block in (block for log in run.logs for block in log.blocks):
            if block.capture:
                self._first.setdefault(name_words(block.screen), block.capture)
        self._titled = {name_words(title): capture for title, capture in reversed([*headings.items()])}

    def capture_of(self, stop: str, others: Iterable[str] = ()) -> str | None:
        """`others` are the other stops: a capture of "Order history" is not one of "Order"."""
        words = name_words(stop)
        longer = [set(each) for each in map(name_words, others) if set(words) < set(each)]
        fitting = (
            capture
            for name, capture in self._first.items()
            if (set(words) <= set(name) or "".join(words) == "".join(name)) and not any(e <= set(name) for e in longer)
        )
        return self._first.get(words) or next(fitting, None) or self._titled.get(words)


def _said_visited(run: Run, stops: Stops) -> Iterator[str]:
    for log in run.logs:
        yield from (re.sub(r"\s*\(.*", "", block.screen) for block in log.blocks if not block.capture)
        for found in (*_VISITED.finditer(log.text), *_OPENED.finditer(log.text)):
            before = log.text[max(found.start() - 60, 0) : found.start()].lower().replace("n't", " not")
            before = re.split(r"[.\n]", before)[-1].lstrip("*#- ")
            if not is_negated(before, len(before)) and not _PASSIVE.search(before):
                yield from _screens_in(found[1], stops)


def _screens_in(told: str, stops: Stops) -> list[str]:
    """The names that a list begins with. Words in lower case count only beside one that has a capture."""
    told = re.split(r"\b(?:but|except|not|skipp\w+)\b", re.sub(r"\(.*?\)|[*`\"“”]", "", told))[0]
    names = []
    for item in map(str.strip, re.split(r"[,;:→>]|\band\b|\bthen\b|\n\s*-?", told.replace("->", ","))):
        if name := _SCREEN_NAME.fullmatch(item):
            names.append(name[1])
        elif item and not re.search(r"screens|stops|tabs|pages", item):
            break
    lower = [name for name in names if name.islower()]
    return names if any(map(stops.capture_of, lower)) else [name for name in names if name not in lower]


def coverage(run: Run, stops: Stops, required: Sequence[str]) -> Iterator[AuditWarning]:
    said = {name_words(name): name for name in _said_visited(run, stops) if name_words(name)}
    missed = [stop for stop in required if not stops.capture_of(stop, required)]
    claimed = [name for name in list(said.values())[:200] if not stops.capture_of(name)]
    # Where no name matches at all, the captures are named in some other way, and that proves nothing.
    if len(run.captures) >= len(claimed) == len(said) > 2:
        claimed = []
    parts = [f"There is no capture of {listed(missed, 12)}, which the contest requires."] if missed else []
    parts += [f"The log says that it visited {listed(claimed, 12)}, with no capture to show."] if claimed else []
    if parts:
        yield AuditWarning("coverage", run.id, " ".join(parts))


def budget(run: Run, minutes: float | None) -> Iterator[AuditWarning]:
    moments = [each.at for each in run.actions], [each.at for each in run.captures]
    times = [at.timestamp() for kind in moments for at in kind if at]
    if not minutes or len(set(times)) < 2:
        return
    took = (max(times) - min(times)) / 60
    # Times for only a part of the run can show that it was long, and never that it was short.
    short = took < minutes * FAR_SHORT and any(len(kind) > 1 and kind[0] and kind[-1] for kind in moments)
    if short or took > minutes * OVERRAN:
        how = "stopped after" if short else "overran: it took"
        message = f"The run {how} {round(took, 1):g} of its {minutes:g} minutes."
        yield AuditWarning("budget", run.id, message, capture=run.captures[-1].id if run.captures else None)


def leaks(run: str, found: Sequence[tuple[str, str]]) -> Iterator[AuditWarning]:
    """A name that is in every tree of a run is one matter, and must not bury the other warnings."""
    messages = [": ".join(filter(None, leak)) for leak in found[:MOST_LEAKS]]
    if more := len({file for file, _ in found} - {file for file, _ in found[:MOST_LEAKS]}):
        messages[-1] += f" There is such a name in {counted(more, 'more file')}."
    return (AuditWarning("identity-leak", run, message) for message in messages)


def _saved_state(source: RunSource) -> frozenset[tuple[str, str]] | None:
    folder = f"{source.folder}/snapshot"
    if not os.path.isdir(folder) or os.path.islink(folder):
        return None
    digests = Digests(folder)
    files = [file for file in list_files(folder, source.root)[0] if not _VOLATILE.search(file)]
    for file in (file for file in files if file.endswith(".json")):
        with contextlib.suppress(Unreadable, msgspec.DecodeError, UnicodeError, RecursionError):
            document = msgspec.json.decode(read_bytes(f"{folder}/{file}", 4 * MIB))
            digests[file] = hashlib.sha256(msgspec.json.encode(document, order="sorted")).hexdigest()
    return frozenset((file, digests[file]) for file in files)


def start_states(sources: Sequence[RunSource], identities: Mapping[str, Identity]) -> Iterator[AuditWarning]:
    """Nothing of an identity is repeated but a run's id, since identities may still be sealed."""
    states = {source.id: state for source in sources if (state := _saved_state(source)) is not None}
    parents = {each.id: identities[each.id].inherits_from if each.id in identities else None for each in sources}
    usual = Counter(states[run] for run in sorted(states, key=lambda run: bool(parents[run]))).most_common(1)
    like = listed([each for each, state in states.items() if state == usual[0][0]], 4)
    varied = len(set(parents.values())) > 1
    for run, parent in parents.items():
        parts = []
        if parent and varied:
            parts.append(f"It began from the state that {parent if parent in parents else 'another run'} left behind.")
        if run in states and states[run] != usual[0][0]:
            count = len({file for file, _ in states[run] ^ usual[0][0]})
            parts.append(f"Its snapshot differs from that of {like}, in {counted(count, 'file')}.")
        if parts:
            yield AuditWarning("start-state", run, " ".join(parts))
