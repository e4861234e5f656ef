"""Screenshots for people to read, with what a finding is about drawn on them."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from workbench.base.errors import WorkbenchError
from workbench.evidence.images import MAX_PIXELS, read_image
from workbench.evidence.models import Capture, Finding, Point, Run
from workbench.evidence.screen import Rect, Tree
from workbench.replay.comparison import recorded_tree
from workbench.replay.targets import plain
from workbench.review.statements import Spot

MARKED, QUOTED = "#ff2d75", "#ffb000"
SMOOTH = 2  # Marks are drawn this much larger and scaled down, since Pillow does not smooth its lines.
MOST_MATCHES = 3  # Words that are all over the screen point at nothing.
_QUOTED = re.compile(r'"([^"\n]{2,80})"|“([^“”\n]{2,80})”|(?<![\w.,])([-+−]?[$€£¥₹]?\d+(?:[.,]\d+)+%?)')


class Picture(NamedTuple):
    image: Image.Image
    legend: str = ""  # What its marks mean.

    def saved(self, kind: str, **options: int) -> bytes:
        self.image.save(file := io.BytesIO(), kind, **options)
        return file.getvalue()


def _decoded(data: bytes | None) -> Image.Image | None:
    """None for an image that is missing or damaged."""
    try:
        image = Image.open(io.BytesIO(data or b""), formats=("PNG", "JPEG", "WEBP"))
        if image.width * image.height > MAX_PIXELS:
            return None
        image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    return image


def _screenshot(run: Run, capture: Capture) -> bytes | None:
    try:
        return read_image(Path(run.folder, capture.image)) if capture.image else None
    except WorkbenchError:
        return None


def fitted(data: bytes | None, long_edge: int) -> Picture | None:
    return Picture(_shrunk(image, long_edge)) if (image := _decoded(data)) else None


def _shrunk(image: Image.Image, long_edge: int) -> Image.Image:
    image = image.convert("RGB")
    image.thumbnail((long_edge, long_edge))
    return image


def annotated(
    run: Run, capture: Capture, finding: Finding, spot: Spot | None, long_edge: int, tap: Point | None = None
) -> Picture | None:
    """With the place that the trustee marked or, failing that, the text that the finding quotes, and the next tap."""
    if not (original := _decoded(_screenshot(run, capture))):
        return None
    tree, image = recorded_tree(run, capture), _shrunk(original, long_edge)
    marked = [spot.frame] if spot and spot.capture == capture.id else []
    frames = marked or (list(dict.fromkeys(_quoted(tree, finding))) if tree else [])
    screen = tree.screen if tree and tree.screen and tree.screen[0] else None
    tap = tap if screen else None  # Without the screen's size there is no telling where it fell.
    if not frames and not tap:
        return Picture(image)
    layer = Image.new("RGBA", (image.width * SMOOTH, image.height * SMOOTH))
    pen, scale = ImageDraw.Draw(layer), layer.width / (screen[0] if screen else original.width)
    line = max(layer.size) // 300 + 1
    for x, y, width, height in frames:
        box = (x * scale - 2 * line, y * scale - 2 * line, (x + abs(width)) * scale + 2 * line)
        edges = (*box, (y + abs(height)) * scale + 2 * line)
        pen.rounded_rectangle(edges, 3 * line, outline=MARKED if marked else QUOTED, width=line)
    if tap:
        pen.circle((tap[0] * scale, tap[1] * scale), 6 * line, fill=f"{MARKED}55", outline=MARKED, width=line)
    layer = layer.reduce(SMOOTH)
    image.paste(layer, mask=layer)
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
