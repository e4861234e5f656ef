"""Screenshots for people to read, with what a finding is about drawn on them."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageDraw

from workbench.base.errors import WorkbenchError
from workbench.evidence.images import encoded, opened
from workbench.evidence.metadata import split_metadata
from workbench.evidence.models import Capture, Finding, Point, Run
from workbench.evidence.recorded import recorded_image, recorded_tree
from workbench.evidence.screen import Rect, Tree
from workbench.evidence.texts import plain
from workbench.review.statements import Spot

MARKED, QUOTED = "#ff2d75", "#ffb000"
SMOOTH = 2  # Marks are drawn this much larger and scaled down, since Pillow does not smooth its lines.
MOST_MATCHES = 3  # Words that are all over the screen point at nothing.
_QUOTED = re.compile(r'"([^"\n]{2,80})"|“([^“”\n]{2,80})”|(?<![\w.,])([-+−]?[$€£¥₹]?\d+(?:[.,]\d+)+%?)')


class Picture(NamedTuple):
    image: Image.Image
    legend: str = ""  # What its marks mean.
    file: bytes = b""  # The one that it came from, less its metadata, unless it has been shrunk or marked.
    file_kind: str | None = None

    def saved(self, kind: str, **options: int) -> bytes:
        return self.file if self.file and self.file_kind == kind else encoded(self.image, kind, **options)


def _decoded(data: bytes) -> Image.Image | None:
    """None for an image that is damaged."""
    with contextlib.suppress(WorkbenchError), opened(data) as image:
        image.load()
        return image
    return None


def fitted(data: bytes | None, long_edge: int) -> Picture | None:
    return _fitted(image, data, long_edge) if data and (image := _decoded(data)) else None


def _fitted(original: Image.Image, data: bytes, long_edge: int) -> Picture:
    untouched = original.mode == "RGB" and max(original.size) <= long_edge
    image = original.convert("RGB")  # Even from RGB: Pillow's WebP reader keeps state of its own in `info`.
    image.thumbnail((long_edge, long_edge))
    image.info.clear()
    return Picture(image, file=split_metadata(data)[0] if untouched else b"", file_kind=original.format)


def annotated(
    run: Run, capture: Capture, finding: Finding, spot: Spot | None, long_edge: int, tap: Point | None = None
) -> Picture | None:
    """With the place that the trustee marked or, failing that, the text that the finding quotes, and the next tap."""
    if not (data := recorded_image(run, capture)) or not (original := _decoded(data)):
        return None
    pixels, tree, picture = original.width, recorded_tree(run, capture), _fitted(original, data, long_edge)
    marked = [spot.frame] if spot and spot.capture == capture.id else []
    frames = marked or (list(dict.fromkeys(_quoted(tree, finding))) if tree else [])
    screen = tree.screen if tree and tree.screen and tree.screen[0] else None
    tap = tap if screen else None  # Without the screen's size there is no telling where it fell.
    if not frames and not tap:
        return picture
    image = picture.image
    scale, line = SMOOTH * image.width / (screen[0] if screen else pixels), SMOOTH * max(image.size) // 300 + 1
    layers = {colour: Image.new("L", (image.width * SMOOTH, image.height * SMOOTH)) for colour in (QUOTED, MARKED)}
    pen = ImageDraw.Draw(layers[MARKED if marked else QUOTED])
    for x, y, width, height in frames:
        box = (x * scale - 2 * line, y * scale - 2 * line, (x + abs(width)) * scale + 2 * line)
        pen.rounded_rectangle((*box, (y + abs(height)) * scale + 2 * line), 3 * line, outline=255, width=line)
    if tap:
        centre = tap[0] * scale, tap[1] * scale
        ImageDraw.Draw(layers[MARKED]).circle(centre, 6 * line, fill=85, outline=255, width=line)
    for colour, layer in layers.items():
        if drawn := (mask := layer.reduce(SMOOTH)).getbbox():
            image.paste(colour, drawn, mask.crop(drawn))
    boxed = "the place that the trustee marked" if marked else "text that the finding quotes"
    return Picture(image, " ".join([f"Boxed: {boxed}."] * bool(frames) + ["Ringed: the next tap."] * bool(tap)))


def _quoted(tree: Tree, finding: Finding) -> Iterator[Rect]:
    if not tree.screen:
        return
    screen = Rect(0, 0, *tree.screen)
    shown = [(plain(node.text), node.frame) for node in tree.nodes if node.frame and screen.overlap(node.frame)]
    for quote in _QUOTED.findall(f"{finding.title}\n{finding.observed}"):
        words = re.compile(rf"(?<![\w.,]){re.escape(plain(''.join(quote)))}(?!\w|[.,]\d)")
        frames = [frame for text, frame in shown if words.search(text) and frame.area < screen.area / 2]
        if len(frames) <= MOST_MATCHES:
            innermost = (a for a in frames if not any(b.area < a.area and a.contains(*b.centre) for b in frames))
            yield from innermost
