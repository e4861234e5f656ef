"""The recorder: does each action on a device, logs it, and writes captures in the ios-qa layout."""

import hashlib
import itertools
import json
import shutil
import subprocess
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace
from PIL import Image

from workbench.base.errors import WorkbenchError
from workbench.base.files import write_whole
from workbench.devices import Device
from workbench.evidence.images import encoded, opened
from workbench.evidence.models import Action, Point
from workbench.evidence.names import ACTIONS
from workbench.evidence.screen import Rect
from workbench.evidence.texts import slug
from workbench.evidence.trees import parse_tree
from workbench.replay import targets
from workbench.replay.looking import hidden

LONG_EDGE, QUALITY = 784, 70
CROPPABLE = 100  # So many captures are held at full size.
SNAPSHOT, MANIFEST = "snapshot", ".manifest.json"
_LINE = "line"  # Staged last, so it shows that the capture is whole: its line for the action log.


def _line(action: Action) -> bytes:
    return msgspec.json.encode(action) + b"\n"


def compressed(screenshot: bytes) -> bytes:
    """A screenshot as a capture keeps it."""
    with opened(screenshot) as image:
        scale = min(1, LONG_EDGE / max(image.size))
        size = round(image.width * scale), round(image.height * scale)
        return encoded(image.convert("RGB").resize(size, Image.Resampling.LANCZOS), "WEBP", quality=QUALITY)


class Recorder:
    """Records one run into `folder`. Call `start`, then any of the rest; the device stays the caller's to close."""

    def __init__(self, device: Device, folder: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.device, self.folder, self._clock = device, folder, clock
        self._staging = folder / ".recording"
        self._originals: dict[str, tuple[bytes, Point | None]] = {}  # Each capture's PNG, and its size in units.
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / ACTIONS).is_symlink() or self._staging.is_symlink():
            raise WorkbenchError(f"{folder} holds links that would send the recording elsewhere. Use a new folder.")
        self._publish()
        self._sequence = sum(1 for _ in folder.glob(f"*{MANIFEST}"))

    def start(self) -> None:
        """Keep the app's data as the run's snapshot, and launch the app. A run that has begun keeps its snapshot."""
        if not self.device.app:
            return
        if not (self.folder / ACTIONS).exists() and not (self.folder / SNAPSHOT).exists():
            self.device.perform(Action("terminate"))
            self.device.save_data(self._staging)
            # Git and zip drop an empty folder, and "no data yet" is a starting state too.
            (self._staging / "app").write_text(f"{self.device.app}\n", encoding="utf-8")
            self._staging.rename(self.folder / SNAPSHOT)
        self.perform(Action("launch"))

    def perform(self, action: Action) -> Action:
        """Do any action and wait for the screen to settle. Returns it as logged: timed, and a tap with what it hit."""
        if action.do == "tap":
            action = targets.with_target(action, self.device.tree())
        action = replace(action, at=self._clock())
        self.device.perform(action)
        self._log(_line(action))
        self.device.settle()
        return action

    def stop(self) -> None:
        """Leave the time at which the run ended, as a wait of no length."""
        self._log(_line(Action("wait", seconds=0, at=self._clock())))

    def tap_text(self, text: str) -> Action:
        """Tap the centre of the one visible element with this text or identifier."""
        tree = self.device.tree()
        found = {node: hidden(self.device, tree, node) for node in targets.by_text(tree, text)}
        seen = {node.frame.centre: node for node, why in found.items() if node.frame and not why}
        if not found:
            raise WorkbenchError(f"Nothing on this screen reads “{text}”. Nothing was tapped.")
        if not seen:
            raise WorkbenchError(f"“{text}” is {next(iter(found.values()))}. Swipe until it shows. Nothing was tapped.")
        if len(seen) > 1:
            places = "; ".join(f"“{node.text}” at {x:.0f} {y:.0f}" for (x, y), node in seen.items())
            raise WorkbenchError(f"Several elements read “{text}”: {places}. Tap one by its position.")
        [((x, y), node)] = seen.items()
        return self.perform(Action("tap", x=round(x, 1), y=round(y, 1), target=targets.target_of(node)))

    def capture(self, screen: str) -> str:
        """Write the screenshot, tree and manifest. Returns the capture's id: `home`, then `home-2`."""
        if not 0 < len(name := slug(screen)) <= 60:
            raise WorkbenchError(f"“{screen}” cannot name a capture. Use up to 60 letters or digits.")
        visits = (name if visit == 1 else f"{name}-{visit}" for visit in itertools.count(1))
        base = next(each for each in visits if not any(self.folder.glob(f"{each}.*")))
        described, original, at = self.device.describe(), self.device.screenshot(), self._clock()
        tree = parse_tree(described)
        if tree.failure:
            raise WorkbenchError(f"The screen could not be captured: {tree.failure} Launch the app and try again.")
        with opened(image := compressed(original)) as kept:
            width, height = kept.size
        self._publish()
        self._staging.mkdir()
        manifest = {
            "screen": screen,
            "udid": self.device.name,
            "sequence": self._sequence + 1,
            "captured_at": at.isoformat(),
            "image": self._stage(f"{base}.webp", image) | {"format": "webp", "width": width, "height": height},
            "describe": self._stage(f"{base}.describe.json", described),
        }
        self._stage(base + MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")
        self._stage(_LINE, _line(Action("capture", capture=base, at=at)))
        self._publish()
        self._sequence += 1
        self._originals = dict([*self._originals.items(), (base, (original, tree.screen))][-CROPPABLE:])
        return base

    def crop(self, what: str, region: Rect, capture: str = "") -> str:
        """Write a lossless, full-size detail of a capture, by default the latest. `region` is in the tree's units."""
        if not self._originals:
            raise WorkbenchError("A crop is a detail of a capture. Take one first.")
        base = slug(Path(capture).name.removesuffix(".webp")) or [*self._originals][-1]
        if base not in self._originals:
            raise WorkbenchError(f"“{capture}” is not a capture taken since `start`: {', '.join(self._originals)}.")
        original, screen = self._originals[base]
        with opened(original) as image:
            full = image.convert("RGB")
        width, height = screen or full.size
        if not (part := region.overlap(Rect(0, 0, width, height))) or min(part.width, part.height) < 1:
            raise WorkbenchError(f"That region is not on the screen, which is {width:.0f} by {height:.0f}.")
        box = (edge * full.width / width for edge in (part.x, part.y, part.x + part.width, part.y + part.height))
        left, top, right, bottom = map(round, box)
        file = self.folder / f"{base}-crop-{slug(what) or 'detail'}.png"
        if file.exists():
            raise WorkbenchError(f"{file.name} is already there. Give this crop another name.")
        write_whole(file, encoded(full.crop((left, top, right, bottom)), "PNG"))
        return file.name

    def _stage(self, name: str, data: bytes) -> dict[str, object]:
        write_whole(self._staging / name, data)
        return {"path": name, "bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}

    def _publish(self) -> None:
        """Move a staged capture into the run if it is whole, and drop it if not. This may be cut off and done again."""
        if (staged := self._staging / _LINE).exists():
            if files := sorted(str(each.absolute()) for each in self._staging.iterdir() if each != staged):
                # Three renames are not one, so a process of its own does them, and finishes even if this one is killed.
                move = ["/bin/mv", *files, str(self.folder.absolute())]
                if said := subprocess.run(move, start_new_session=True, capture_output=True, text=True).stderr:
                    raise WorkbenchError(f"The capture could not be moved into the run. {said.strip()}")
            line, log = staged.read_bytes(), self.folder / ACTIONS
            if not (log.exists() and log.read_bytes().endswith(line)):
                self._log(line)
        shutil.rmtree(self._staging, ignore_errors=True)

    def _log(self, line: bytes) -> None:
        with (self.folder / ACTIONS).open("ab") as log:
            log.write(line)
