"""A contest as it was read. Everything here is frozen, plain and cheap to send between processes."""

import sys
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct, field, msgpack
from msgspec.structs import force_setattr

from workbench.base.packing import unzipped

Stance = Literal["claimed", "dismissed", "open"]
Method = Literal["re-observe", "math-check", "source-check", "reproduce"]
Verdict = Literal["real", "not-a-bug", "unsure"]
Choice = Literal["real", "not-a-bug", "design-intent", "unsure"]
Integrity = Literal["ok", "altered", "missing", "unlisted", "unchecked"]
Order = Literal["sequence", "actions", "names", "log", "modified"]
Do = Literal["tap", "swipe", "text", "key", "button", "launch", "terminate", "open-url", "wait", "capture"]
Point = tuple[float, float]
FIELDS = ("observed", "hypothesis", "verification", "verdict")


class Problem(Struct, frozen=True):
    """Damage to one file. The rest of the contest is still read."""

    path: str  # From the contest's folder; in a run, from the run's name.
    message: str


class Capture(Struct, frozen=True, gc=False):
    """A screenshot, its tree and their checksums. Paths are from the run's folder, and never lead outside it."""

    id: str
    screen: str = ""  # The screen's name without the visit: `home` for `home-2`.
    image: str | None = None
    tree: str | None = None
    crops: tuple[str, ...] = ()
    at: datetime | None = None
    packed_checksums: bytes = b""  # As objects, they would be a fifth of a large contest's memory.
    integrity: Integrity = "unchecked"
    damage: str = ""  # Which file is altered or missing.

    def __post_init__(self) -> None:
        """Runs of one app name their captures alike, and come from a job one at a time."""
        for name in ("id", "screen", "image", "tree"):
            if text := getattr(self, name):
                force_setattr(self, name, sys.intern(text))

    @property
    def damaged(self) -> bool:
        return self.integrity in ("altered", "missing")

    @property
    def checksums(self) -> list[tuple[str, str]]:
        """(path, SHA-256) as the run lists them. A missing file that was listed without one has `-`."""
        pairs = msgpack.decode(self.packed_checksums) if self.packed_checksums else ()
        return [(path, digest.hex() or "-") for path, digest in pairs]


def packed(checksums: Sequence[tuple[str, str]]) -> bytes:
    return (
        msgpack.encode([(path, bytes.fromhex(digest.strip("-"))) for path, digest in checksums]) if checksums else b""
    )


class Target(Struct, frozen=True, omit_defaults=True):
    """The element that an action was meant for, so that it can be found again."""

    identifier: str = ""
    text: str = ""
    role: str = ""


class Action(Struct, frozen=True, omit_defaults=True):
    """One line of `actions.jsonl`. A `capture` line does nothing: it marks where that capture was taken."""

    do: Do
    x: float | None = None
    y: float | None = None
    start: Point | None = field(default=None, name="from")
    end: Point | None = field(default=None, name="to")
    text: str | None = None
    key: str | None = None  # `enter`, `backspace`, `tab`, `escape`, `up`…, or a HID key code in digits.
    button: str | None = None  # `home`, `lock`…
    url: str | None = None
    bundle_id: str | None = None
    seconds: float | None = None  # How long a wait, a press or a swipe lasts.
    capture: str | None = None
    target: Target | None = None
    at: datetime | None = None
    suggested: bool = False  # Worked out from prose, not recorded.

    def __str__(self) -> str:
        named = self.target and (self.target.text or self.target.identifier)
        if self.do == "tap":
            place = "" if self.x is None or self.y is None else f" at {self.x:.0f}, {self.y:.0f}"
            return f"tap “{named}”{place}" if named else f"tap{place}"
        if self.start and self.end:
            across, down = self.end[0] - self.start[0], self.end[1] - self.start[1]
            way = ("right" if across > 0 else "left") if abs(across) > abs(down) else ("down" if down > 0 else "up")
            return f"swipe {way} {max(abs(across), abs(down)):.0f}"
        if self.do == "text":
            return f"type “{self.text}”"
        detail = self.key or self.button or self.url or self.capture or (self.seconds and f"{self.seconds:g} s")
        return f"{self.do} {detail}" if detail else self.do


class Mention(Struct, frozen=True, gc=False):
    """A stretch of a log that names a capture."""

    start: int
    end: int
    capture: str


class Block(Struct, frozen=True, gc=False):
    """An ios-qa `SCREEN:` block."""

    start: int
    end: int
    screen: str
    capture: str | None = None
    action: str = ""  # The prose of its `ACTION:` field.


class Log(Struct, frozen=True):
    """One log or report, whole. Offsets count characters of `text`."""

    path: str
    text: str
    mentions: tuple[Mention, ...] = ()
    blocks: tuple[Block, ...] = ()


class Finding(Struct, frozen=True, gc=False):
    run: str
    id: str
    title: str
    stance: Stance = "open"
    method: Method | None = None
    observed: str = ""
    hypothesis: str = ""
    verification: str = ""
    verdict: str = ""
    severity: str = ""  # In the agent's words.
    captures: tuple[str, ...] = ()  # In the order cited.
    unresolved: tuple[str, ...] = ()  # Cited files that are not in the run.
    log: str = ""  # The `Log.path` that it stands in; empty for one that the trustee wrote.
    start: int = 0
    end: int = 0
    fingerprint: str = ""  # See `evidence.fingerprint`.

    @property
    def address(self) -> str:
        return f"{self.run}/{self.id}"


class Run(Struct, frozen=True):
    id: str
    folder: str  # Absolute.
    captures: tuple[Capture, ...] = ()
    order: Order = "modified"  # What the captures are ordered by.
    actions: tuple[Action, ...] = ()  # With their `capture` marks.
    logs: tuple[Log, ...] = ()
    findings: tuple[Finding, ...] = ()
    snapshot: str | None = None  # The folder, within the run, of the app's data at the run's start.
    problems: tuple[Problem, ...] = ()


class Vote(Struct, frozen=True, gc=False):
    judge: str
    finding: str  # The address as the judge knew it.
    vote: Choice
    method: Method | None = None
    line: int = 0  # In the ballot's file, where known.
    reasons: bytes = b""  # Its own and its neighbours', from `zipped`. Apart, they would be most of a ballot's memory.
    place: int = 0  # Of its own among those.

    @property
    def reason(self) -> str:
        return unzipped(self.reasons)[self.place] if self.reasons else ""


class Ballot(Struct, frozen=True):
    """One judge's readable votes. A file may hold several judges' ballots."""

    judge: str
    path: str
    votes: tuple[Vote, ...] = ()
    model: str = ""
    family: str = ""
    ranking: tuple[str, ...] = ()


class Identity(Struct, frozen=True):
    stack: str = ""
    model: str = ""
    family: str = ""
    driver: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    nudges: int | None = None
    position: int | None = None
    inherits_from: str | None = None


class Rules(Struct, frozen=True):
    """`contest.toml`."""

    id: str = ""
    app: str = ""
    bundle_id: str = ""
    budget_minutes: float | None = None
    stops: tuple[str, ...] = ()
    unfinished: tuple[str, ...] = ()  # Runs that failed to finish. Not among the identities, since it is no secret.
    source: str = ""  # A folder inside the contest that holds the app's source.


class RunSource(Struct, frozen=True):
    """A run that has been found and not yet read."""

    id: str
    folder: str
    root: str  # The contest's folder, outside which nothing is read.
    report: str | None = None  # The one log to read, when the user opened a report and not its folder.


class Layout(Struct, frozen=True):
    """Where the parts of a contest are."""

    name: str
    root: str  # Absolute. For a zip, where it was unpacked.
    runs: tuple[RunSource, ...]  # In natural order: run-2 before run-10.
    focus: str | None = None  # The run that the user named, when it is one of a larger contest.
    packed: bool = False  # It came from a zip, so nothing written to `root` would travel with it.


class Contest(Struct, frozen=True):
    layout: Layout
    rules: Rules
    runs: tuple[Run, ...]  # Those read so far.
    ballots: tuple[Ballot, ...] = ()
    problems: tuple[Problem, ...] = ()  # Of the contest's own files; each run has its own.
    prose: tuple[tuple[str, str], ...] = ()  # The path and text of each ballot in prose.
    ballots_to_come: bool = False  # They are too long to read before the first paint, and come with the other runs.

    @property
    def complete(self) -> bool:
        return len(self.runs) == len(self.layout.runs)
