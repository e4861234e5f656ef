"""A Maestro output folder: each flow's commands, and the screenshot and tree of its failure."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence import names
from workbench.evidence.captures import Draft, Drafts
from workbench.evidence.documents import load_json, mapping, moment, objects
from workbench.evidence.models import Action, Point, Target
from workbench.evidence.trees import maestro, read_tree
from workbench.evidence.trees.common import Size, rect, text

_SHOT = re.compile(r"screenshot-(?:shard-\d+-)?(\D{1,4})-(\d{13})-(\(.*\))")
_NEVER = datetime.max.replace(tzinfo=UTC)
# Where Maestro's finger goes for a swipe that gives only its direction.
_SWIPES = {
    "up": ("50%,50%", "50%,10%"),
    "down": ("50%,20%", "50%,90%"),
    "left": ("90%,50%", "10%,50%"),
    "right": ("10%,50%", "90%,50%"),
}
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_NOT_DONE = ("FAILED", "WARNED", "SKIPPED", "PENDING", "RUNNING")
_BUTTONS = ("home", "lock", "back", "power", "volume_up", "volume_down")


def read_flows(drafts: Drafts) -> list[tuple[Action, Draft | None]]:
    """What the flows did, in order. A `capture` mark comes with the capture that it stands for."""
    flows = []
    known_screen = cache(partial(_screen, drafts))
    for path in drafts.files.ending("json"):
        if names.MAESTRO_COMMANDS.fullmatch(names.base_name(path)) and (source := drafts.files.text(path)) is not None:
            try:
                flows.append(list(_flow(path, load_json(source), drafts, known_screen)))
            except WorkbenchError as error:
                drafts.files.complain(path, error)
    flows.sort(key=lambda steps: (steps and steps[0][0].at) or _NEVER)
    return [step for steps in flows for step in steps]


def _screen(drafts: Drafts) -> Size | None:
    """The screen's size, by the first of the run's trees that tells it."""
    for draft in drafts.all.values():
        with suppress(WorkbenchError):  # A damaged tree is reported when the run is examined.
            if draft.tree in drafts.files.present and (size := read_tree(Path(drafts.files.folder, draft.tree)).screen):
                return size
    return None


def _flow(
    path: str, document: object, drafts: Drafts, known_screen: Callable[[], Size | None]
) -> Iterator[tuple[Action, Draft | None]]:
    entries = [entry for entry in objects(document) if isinstance(entry.get("command"), dict)]
    if not entries:
        raise WorkbenchError("This is not a list of Maestro commands.")
    folder, stem, _ = names.split(path)
    flow = stem.partition("commands")[2].removeprefix("-")
    tree = maestro.read(entries)
    screen = (tree.screen if tree else None) or known_screen()
    for entry in sorted(entries, key=_place):
        result = mapping(entry.get("metadata"))
        at = moment(result.get("timestamp"))
        # Newer versions keep a folder for each flow, and link each step to the screen that it began on.
        linked = (names.split(text(artifact.get("path"))) for artifact in objects(result.get("artifacts")))
        if draft := next(filter(None, (drafts.near(folder + below, base) for below, base, _ in linked)), None):
            yield Action("capture", at=at), draft
        done = text(result.get("status")).upper() not in _NOT_DONE
        for name, command in (mapping(result.get("evaluatedCommand")) or entry["command"]).items() if done else ():
            if name == "takeScreenshotCommand":
                base = names.base_name(text(mapping(command).get("path"))).removesuffix(".png")
                if (taken := drafts.near(folder, base)) and taken is not draft:
                    yield Action("capture", at=at), taken
            elif isinstance(command, dict):
                for action in _actions(name.removesuffix("Command"), command, screen):
                    yield replace(action, at=at), None
    failed = None
    for draft in list(drafts.all.values()):
        if draft.folder == folder and (shot := _SHOT.fullmatch(draft.base)) and flow in (shot[3], ""):
            draft.at = moment(int(shot[2]))
            failed = draft if "❌" in shot[1] else failed
    if tree:
        failed = failed or drafts.at(folder, f"failure-{flow}".rstrip("-"))
        failed.tree = failed.tree or path
    if failed:
        yield Action("capture", at=failed.at), failed


def _place(entry: dict[str, Any]) -> tuple[datetime, int]:
    """The file is in no order, and several commands may start in one millisecond."""
    result = mapping(entry.get("metadata"))
    number = result.get("sequenceNumber")
    return moment(result.get("timestamp")) or _NEVER, number if isinstance(number, int) else 0


def _actions(name: str, command: dict[str, Any], screen: Size | None) -> list[Action]:
    get = command.get
    direction = text(get("direction")).lower()
    match name:
        case "tapOnElement" | "tapOnPoint" | "tapOnPointV2":
            selector = mapping(get("selector"))
            target = Target(_plain(selector.get("idRegex")), _plain(selector.get("textRegex"))) if selector else None
            x, y = _point(get("point", command), screen) or (None, None)
            tap = Action("tap", x, y, target=target, seconds=3 if get("longPress") else None)
            return [tap] * _times(mapping(get("repeat")).get("repeat"), 1)
        case "swipe" | "scroll" | "scrollUntilVisible":
            finger = direction if name == "swipe" else _OPPOSITE.get(direction, "up")
            usual = _SWIPES.get(finger, (None, None))
            start = _point(get("startPoint") or get("startRelative") or usual[0], screen)
            end = _point(get("endPoint") or get("endRelative") or usual[1], screen)
            return [Action("swipe", start=start, end=end) if start and end else Action("swipe", key=finger or None)]
        case "inputText":
            return [Action("text", text=text(get("text")))]
        case "eraseText":
            return [Action("key", key="backspace")] * _times(get("charactersToErase"), 50)
        case "pressKey" | "backPress":
            key = text(get("code", "back")).lower()
            return [Action("button", button=key) if key in _BUTTONS else Action("key", key=key)]
        case "launchApp" | "stopApp" | "killApp":
            return [Action("launch" if name == "launchApp" else "terminate", bundle_id=text(get("appId")) or None)]
        case "openLink":
            return [Action("open-url", url=text(get("link")))]
    return []


def _times(value: object, usual: int) -> int:
    return min(value, 200) if isinstance(value, int) else usual


def _plain(pattern: object) -> str:
    """The words of a selector, which Maestro keeps as a regular expression."""
    words = text(pattern).removeprefix("(?i)").removeprefix("(?s)").removeprefix("^").removeprefix(".*")
    return re.sub(r"\\(\W)", r"\1", re.sub(r"(?<!\\)(\.\*)?\$?$", "", words, count=1))


def _point(value: object, screen: Size | None) -> Point | None:
    """Percentages need the screen's size, which only a tree gives: an iOS screenshot is not in points."""
    if isinstance(value, dict):
        place = rect(value.get("x"), value.get("y"), 0, 0)
    else:
        x, _, y = text(value).replace("%", "").partition(",")
        place = rect(x, y, 0, 0)
    if place and "%" in text(value):
        return (place.x * screen[0] / 100, place.y * screen[1] / 100) if screen else None
    return (place.x, place.y) if place else None
