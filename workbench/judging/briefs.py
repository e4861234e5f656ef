"""What a judge is given. It is built from the runs as the agents left them, and from nothing that the store holds."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.evidence.folders import MIB, Unreadable
from workbench.evidence.images import encoded, opened, read_image
from workbench.evidence.leaks import Mask
from workbench.evidence.metadata import split_metadata
from workbench.evidence.models import Action, Capture, Finding, Run
from workbench.evidence.recorded import recorded_tree
from workbench.judging.shapes import Shape

LONG_EDGE = 1568  # The service scales larger images down, or refuses them.
IMAGE_BYTES = MIB + MIB // 2  # With `MOST_IMAGES`, this keeps a request under the service's 32 MB.
MOST_IMAGES = 12
MOST_CHARACTERS = 40_000  # Of one finding or one tree.
STEPS_AROUND = 12
DAMAGED = "The image is damaged and cannot be shown."


class Picture(Struct, frozen=True):
    path: str
    sha256: str
    tokens: int

    def load(self) -> tuple[str, bytes] | None:
        """Its kind and its bytes, without metadata and within the service's limits. None if it cannot be decoded."""
        data = read_image(Path(self.path))
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise WorkbenchError(f"{self.path} changed after you agreed to send it. Start again.")
        data, _ = split_metadata(data)
        try:
            with opened(data) as image:
                kind, smaller = str(image.format).lower(), image.convert("RGB")
        except Unreadable:
            return None
        if kind in ("png", "jpeg", "webp") and max(smaller.size) <= LONG_EDGE and len(data) <= IMAGE_BYTES:
            return kind, data
        smaller.thumbnail((LONG_EDGE, LONG_EDGE))
        return "webp", encoded(smaller, "WEBP", quality=88, method=2)


Part = str | Picture


class Brief(Struct, frozen=True):
    instructions: str
    parts: tuple[Part, ...]
    shape: Shape
    needs_source: bool = False

    @property
    def pictures(self) -> list[Picture]:
        return [part for part in self.parts if isinstance(part, Picture)]

    @property
    def text(self) -> str:
        return "\n\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def sha256(self) -> str:
        content = [self.instructions, self.shape, self.text, [picture.sha256 for picture in self.pictures]]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def instructions(name: str) -> str:
    return paths.resource(f"briefs/{name}.md").read_text("utf-8").strip()


def shortened(text: str, most: int = MOST_CHARACTERS) -> str:
    return text if len(text) <= most else f"{text[:most]}\n[{len(text) - most:,} more characters are left out.]"


def as_written(run: Run, finding: Finding) -> str:
    text = next(log.text for log in run.logs if log.path == finding.log)
    return shortened(text[finding.start : finding.end].strip())


class Exhibits:
    """The captures and actions of one run, as parts of a brief. All their text is masked."""

    def __init__(self, run: Run, mask: Mask) -> None:
        self._run, self._mask = run, mask
        self._captures = {capture.id: capture for capture in run.captures}
        self._shown: dict[str, list[Part]] = {}
        self._steps = _steps(run)
        self._marks = defaultdict(list)
        for index, (capture, _) in enumerate(self._steps):
            self._marks[capture].append(index)

    def with_text(self, app: str, text: str, finding: Finding) -> list[Part]:
        """A finding's `text`, and then its exhibits."""
        return [self._mask.apply(f"# The finding{app and f', in the app {app}'}\n\n{text}"), *self.of(finding)]

    def of(self, finding: Finding) -> list[Part]:
        cited = [self._captures[each] for each in finding.captures if each in self._captures]
        parts: list[Part] = [f"The finding cites {name}, which is not in the run." for name in finding.unresolved]
        room = MOST_IMAGES
        for capture in cited[:MOST_IMAGES]:
            for part in self._capture(capture):
                room -= isinstance(part, Picture)
                parts.append("[This image is left out for room.]" if isinstance(part, Picture) and room < 0 else part)
        if len(cited) > MOST_IMAGES:
            parts.append(f"{len(cited) - MOST_IMAGES} more cited captures are left out for room.")
        parts.append(self._actions(cited[:MOST_IMAGES]) if cited else "The finding cites no capture of the run.")
        return [self._mask.apply(part) if isinstance(part, str) else part for part in parts]

    def _capture(self, capture: Capture) -> list[Part]:
        if capture.id not in self._shown:
            damage = f"\n{capture.damage}, going by its checksum." if capture.damage else ""
            parts: list[Part] = [f"# Capture {capture.id}{damage}"]
            parts.append(self._picture(capture.image) if capture.image else "It has no screenshot.")
            for crop in capture.crops:
                parts += "A detail of it:", self._picture(crop)
            self._shown[capture.id] = [*parts, shortened("\n".join(self._tree(capture)))]
        return self._shown[capture.id]

    def _picture(self, name: str) -> Part:
        path = Path(self._run.folder, name)
        try:
            with opened(data := read_image(path)) as image:
                scale = min(1, LONG_EDGE / max(image.size))
                tokens = math.ceil(image.width * image.height * scale**2 / 750)
        except Unreadable:
            return DAMAGED
        return Picture(str(path), hashlib.sha256(data).hexdigest(), tokens)

    def _tree(self, capture: Capture) -> Iterator[str]:
        if not (tree := recorded_tree(self._run, capture)):
            yield "It has no accessibility tree that can be read."
            return
        screen = " The screen is {:.0f} × {:.0f}.".format(*tree.screen) if tree.screen else ""
        yield f"Its accessibility tree, with frames as x, y, width, height.{screen}"
        for node in tree.nodes:
            fields = {"label": node.label, "value": node.value, "id": node.identifier, **dict(node.details)}
            said = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items() if value]
            said += ["({:.0f}, {:.0f}, {:.0f}, {:.0f})".format(*node.frame)] if node.frame else []
            yield " ".join([" " * min(node.depth, 20) + node.role, *said, *([] if node.enabled else ["disabled"])])

    def _actions(self, cited: list[Capture]) -> str:
        marks = [index for capture in cited for index in self._marks[capture.id][:3]]
        near = {index for mark in marks for index in range(mark - STEPS_AROUND, mark + STEPS_AROUND + 1)}
        lines, last = [], -1
        for index in sorted(each for each in near if 0 <= each < len(self._steps)):
            lines += ["…"] * (index > last + 1) + [self._steps[index][1][:500]]
            last = index
        lines += ["…"] * (last < len(self._steps) - 1)
        return "\n".join(["# The actions around them", *lines]) if marks else "No actions were recorded around them."


def _steps(run: Run) -> list[tuple[str | None, str]]:
    """Each step in words, with the capture that it is, if it is one."""
    if any(not action.suggested and action.do != "capture" for action in run.actions):
        return [(action.capture, _step(action)) for action in run.actions if not action.suggested]
    steps: list[tuple[str | None, str]] = []
    for block in (block for log in run.logs for block in log.blocks):
        steps.append((block.capture, f"capture {block.capture or block.screen}"))
        steps += [(None, f"in the agent's words: {block.action}")] if block.action else []
    return steps


def _step(action: Action) -> str:
    if action.start and action.end:
        return "swipe from {:.0f}, {:.0f} to {:.0f}, {:.0f}".format(*action.start, *action.end)
    return str(action)
