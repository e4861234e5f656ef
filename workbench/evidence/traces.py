"""Playwright traces, turned into plain captures and an action log in the user's data folder."""

import bisect
import hashlib
import math
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from workbench.base import paths
from workbench.base.errors import WorkbenchError, explain
from workbench.evidence import names
from workbench.evidence.archives import filling, unpack
from workbench.evidence.documents import load_json, mapping, moment
from workbench.evidence.folders import MIB, Unreadable, natural, read_bytes
from workbench.evidence.images import MAX_PIXELS, encoded, opened, read_image
from workbench.evidence.models import Action, Target
from workbench.evidence.runfiles import RunFiles
from workbench.evidence.trees.common import box, rect, size, text

VERSIONS = range(4, 11)
_MAX_TRACE_BYTES = 1024 * MIB
_CONVERSION = 1  # Raise it when the conversion changes, so that older results are not used.
_OWN_FOLDERS = ("resources/", "screencast/", "screenshots/", "aria/")
_TAPS = ("click", "dblclick", "tap", "check", "uncheck", "setChecked", "mouseClick", "touchscreenTap")
_TYPING = ("fill", "type", "keyboardType", "keyboardInsertText")
Event = dict[str, Any]


def check_version(path: Path) -> None:
    """Refuse a `.trace` file of a format that is not known: it is internal to Playwright, and does change."""
    with path.open("rb") as file:
        stated = re.search(rb'"version"\s*:\s*(\d{1,9})\b', file.readline(MIB))
    if not stated or int(stated[1]) not in VERSIONS:
        found = f"is of format version {int(stated[1])}" if stated else "states no format version"
        known = f"Only versions {VERSIONS[0]} to {VERSIONS[-1]} are read"
        raise Unreadable(path, f"This Playwright trace {found}. {known}; open it with `playwright show-trace`.")


def with_traces(files: RunFiles, traces: list[str]) -> RunFiles:
    """A copy of the run in which each trace, zipped or not, has become a folder of captures."""
    stamps = [(path, files.modified(path)) for path in files.paths]
    key = hashlib.sha256(repr((_CONVERSION, files.folder, stamps)).encode(errors="replace")).hexdigest()[:24]
    folder = (paths.home() / "cache" / "traces" / key).resolve()
    if not folder.is_dir():
        with filling(folder) as scratch:
            (scratch / ".causes").write_bytes(msgspec.json.encode(_fill(files, traces, scratch)))
    converted = RunFiles(str(folder), str(folder))
    converted.causes |= files.causes | msgspec.json.decode((folder / ".causes").read_bytes())
    return converted


def _fill(files: RunFiles, traces: list[str], scratch: Path) -> dict[str, str]:
    causes = {}
    places = {path if path.lower().endswith(".zip") else names.split(path)[0]: path for path in traces}
    own = tuple(place + name for place in places for name in _OWN_FOLDERS)
    for path in files.ending(*names.IMAGES, *names.TREES, *names.LOGS):
        if not path.startswith(own):
            (scratch / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(Path(files.folder, path), scratch / path)
    for place, path in places.items():
        try:
            zipped = place == path
            source = str(unpack(Path(files.folder, path)) if zipped else Path(files.folder, place))
            _Trace(RunFiles(source, source), scratch / place).convert()
        except (WorkbenchError, OSError) as error:
            causes[path] = error.cause if isinstance(error, Unreadable) else explain(error)
    return causes


@dataclass
class _Call:
    event: Event
    start: float
    at: datetime | None
    viewport: Event
    frames: list[tuple[float, str]]  # Its browser context's screencast.
    until: float = math.inf  # When the next call began.
    failed: bool = False
    input: Event = field(default_factory=dict)
    shots: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # Phase, kind, file.


class _Trace:
    def __init__(self, files: RunFiles, out: Path) -> None:
        self.files, self.out = files, out
        self.actions: list[Action] = []
        self.count = 0
        self.last: tuple[bytes, bytes] = (b"", b"")
        self.faults: list[str] = []

    def convert(self) -> None:
        parts = sorted((path for path in self.files.ending("trace") if "/" not in path), key=natural)
        if not parts:
            raise WorkbenchError("This zip is not a Playwright trace. Unpack it to have its files read.")
        calls = [call for path in parts for call in self._calls(Path(self.files.folder, path))]
        if all(call.at for call in calls):
            calls.sort(key=lambda call: call.at or datetime.min)
        self.out.mkdir(parents=True, exist_ok=True)
        for call in calls:
            method = re.sub(r"\W", "", text(call.event.get("method")))[:40]
            actions = [] if call.failed else _actions(method, call)
            # Playwright scrolls to an element before acting, and the tap belongs on the screen after that.
            if actions and "action" in call.shots:
                self._capture(call, f"before-{method}", call.shots["action"], call.start)
            self.actions += [replace(action, at=call.at) for action in actions]
            if "after" in call.shots or actions or call.failed or method == "expect":
                self._capture(call, method, call.shots["after"], call.until)
        (self.out / names.ACTIONS).write_bytes(msgspec.json.Encoder().encode_lines(self.actions))
        if self.faults:
            raise WorkbenchError(" ".join(list(dict.fromkeys(self.faults))[:3]))
        if not self.count:
            raise WorkbenchError("The trace holds no screenshots. Record it with `screenshots` on.")

    def _events(self, path: Path) -> Iterator[Event]:
        check_version(path)
        for number, line in enumerate(read_bytes(path, _MAX_TRACE_BYTES).splitlines(), 1):
            try:
                if line.strip():
                    yield mapping(load_json(line.decode(errors="replace")))
            except WorkbenchError as error:
                self.faults.append(f"Line {number} of {path.name} was left out. {error}")

    def _calls(self, path: Path) -> list[_Call]:
        calls: dict[str, _Call] = {}
        frames: list[tuple[float, str]] = []
        viewport: Event = {}
        epoch = math.nan  # The wall clock when the trace's own clock read zero.
        for event in self._events(path):
            kind, call = event.get("type"), calls.get(text(event.get("callId")))
            if kind == "context-options":
                viewport = mapping(mapping(event.get("options")).get("viewport"))
                epoch = _number(event.get("wallTime")) - _number(event.get("monotonicTime"))
            elif kind == "screencast-frame":
                file = text(event.get("file")) or f"resources/{text(event.get('sha1'))}"
                frames.append((_number(event.get("timestamp")), file))
            elif kind == "before" and event.get("class") != "Test":
                start = _number(event.get("startTime"))
                if calls:
                    next(reversed(calls.values())).until = start
                if event.get("method") == "setViewportSize":
                    viewport = mapping(mapping(event.get("params")).get("viewportSize"))
                at = moment(epoch + start) or moment(event.get("wallTime"))
                calls[text(event.get("callId"))] = _Call(event, start, at, viewport, frames)
            elif call and kind == "input":
                call.input = event
            elif call and kind == "after":
                call.failed = bool(event.get("error"))
            elif call and kind in ("screenshot", "aria-snapshot"):
                call.shots[text(event.get("phase"))][kind] = text(event.get("file"))
        frames.sort()
        return list(calls.values())

    def _capture(self, call: _Call, name: str, shot: dict[str, str], until: float) -> None:
        """Write one capture, unless it only repeats the last."""
        shown = bisect.bisect(call.frames, (until, ""))
        file = shot.get("screenshot") or (call.frames[shown - 1][1] if shown else "")
        image = tree = b""
        try:
            if aria := shot.get("aria-snapshot"):
                snapshot = load_json(self.files.text(aria) or "") if aria in self.files.present else []
                tree = msgspec.json.encode({"viewport": call.viewport, "aria": snapshot}) if snapshot else b""
            if file in self.files.present:
                path = Path(self.files.folder, file)
                image = read_image(path) if tree else _at_page_size(path, call.viewport)
        except WorkbenchError as error:
            self.faults.append(str(error))
        # A screenshot that an action left unchanged is evidence; an old screencast frame may only be late.
        acted = "screenshot" in shot and bool(self.actions) and self.actions[-1].do != "capture"
        if (image or tree) and (acted or (image, tree) != self.last):
            self.last, self.count = (image, tree), self.count + 1
            base = f"{self.count:03}-{name}"
            for suffix, data in (("png" if image[1:4] == b"PNG" else "jpg", image), ("aria.json", tree)):
                if data:
                    (self.out / f"{base}.{suffix}").write_bytes(data)
            self.actions.append(Action("capture", capture=base, at=call.at))


def _at_page_size(path: Path, viewport: Event) -> bytes:
    """With no tree to give a scale, taps land in the right place only on an image in the page's own pixels."""
    page = size(viewport.get("width"), viewport.get("height"))
    with opened(data := read_image(path), path) as image:
        if not page or page == image.size or min(page) < 1 or page[0] * page[1] > MAX_PIXELS:
            return data
        return encoded(image.convert("RGB").resize((int(page[0]), int(page[1]))), "JPEG", quality=92)


def _number(value: object) -> float:
    return float(value) if isinstance(value, int | float) and abs(value) < 1e15 else math.nan


def _actions(method: str, call: _Call) -> list[Action]:
    given = mapping(call.event.get("params"))
    spot = mapping(call.input.get("point")) or given
    frame = rect(spot.get("x"), spot.get("y"), 0, 0) or box(call.input.get("box"))
    x, y = frame.centre if frame else (None, None)
    target = _target(text(given.get("selector")))
    tap = [Action("tap", x, y, target=target)] if frame or target else []
    if method in _TAPS:
        return tap * (2 if method == "dblclick" else 1)
    if method in _TYPING:
        return [*tap, Action("text", text=text(given.get("value", given.get("text"))))]
    if method in ("press", "keyboardPress"):
        return [Action("key", key=text(given.get("key")).lower().removeprefix("arrow"))]
    if method == "goto":
        return [Action("open-url", url=text(given.get("url")))]
    if method == "waitForTimeout" and (wait := _number(given.get("waitTimeout", given.get("timeout")))) > 0:
        return [Action("wait", seconds=wait / 1000)]
    page = size(call.viewport.get("width"), call.viewport.get("height"))
    if method == "mouseWheel" and page and (by := rect(given.get("deltaX"), given.get("deltaY"), 0, 0)):
        start = (page[0] + by.x) / 2, (page[1] + by.y) / 2
        return [Action("swipe", start=start, end=(start[0] - by.x, start[1] - by.y))]
    return []


def _target(selector: str) -> Target | None:
    """What the last named step of a selector, such as `internal:role=button[name="Buy"i]`, calls its element."""
    for step in reversed(selector[:2000].split(" >> ")):
        quoted = re.search(r'"((?:[^"\\]|\\.)*)"', step)
        words = re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else ""
        if "testid" in step.partition('"')[0] or re.fullmatch(r"#[\w-]+", step):
            return Target(identifier=words or step[1:])
        if role := re.match(r"internal:role=(\w+)", step):
            return Target(text=words, role=role[1])
        if words or step.startswith("text="):
            return Target(text=words or step.removeprefix("text="))
    return None
