"""Loads captures for showing, and keeps the last few."""

import functools
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from workbench.base.errors import WorkbenchError, explain
from workbench.evidence.images import read_image
from workbench.evidence.screen import Tree
from workbench.evidence.trees import read_tree
from workbench.ui.jobs import Job, Jobs

THUMBNAILS_KEPT = 200
_FORMATS = {b"\x89PNG": "png", b"\xff\xd8": "jpeg", b"RIFF": "webp"}


class Shown(NamedTuple):
    image: QImage | None = None
    tree: Tree | None = None
    image_fault: str = ""
    tree_fault: str = ""


def image_from(data: bytes) -> QImage:
    """A null image unless it is a PNG, JPEG or WebP. Any thread may call it.

    Left to guess the format, Qt tries SVG, and waits for a lock of the window's thread while holding the interpreter.
    """
    kind = next((kind for start, kind in _FORMATS.items() if data.startswith(start)), None)
    return QImage.fromData(data, kind) if kind else QImage()  # type: ignore[arg-type, call-overload, unused-ignore]


def decode_image(file: Path) -> QImage:
    image = image_from(read_image(file))
    if image.isNull():
        raise WorkbenchError(f"{file.name} is cut short or damaged, and cannot be shown.")
    return image


def _usable_tree(file: Path) -> Tree:
    tree = read_tree(file)
    if tree.failure:
        raise WorkbenchError(f"{file.name}: {tree.failure}")
    return tree


@functools.lru_cache(maxsize=6)
def load(folder: str, image_name: str | None, tree_name: str | None) -> Shown:
    image, tree, image_fault, tree_fault = None, None, "", ""
    try:
        image = decode_image(Path(folder, image_name)) if image_name else None
    except (WorkbenchError, OSError) as error:
        image_fault = explain(error)
    try:
        tree = _usable_tree(Path(folder, tree_name)) if tree_name else None
    except (WorkbenchError, OSError) as error:
        tree_fault = explain(error)
    return Shown(image, tree, image_fault, tree_fault)


def _thumbnail(file: Path, height: int) -> QImage | None:
    try:
        return decode_image(file).scaledToHeight(height, Qt.TransformationMode.SmoothTransformation)
    except (WorkbenchError, OSError):
        return None  # The cause is told when the capture itself is shown.


class Thumbnails:
    """For a widget that asks as it paints. They load one at a time, so that a fast scroll leaves no backlog."""

    def __init__(self, jobs: Jobs, widget: QWidget, height: int) -> None:
        self._jobs, self._widget, self._height = jobs, widget, height
        self._kept: dict[Path, QImage | None] = {}
        self._loading: Job | None = None

    def get(self, file: Path) -> QImage | None:
        if file not in self._kept and not self._loading:
            height = round(self._height * self._widget.devicePixelRatioF())
            self._loading = self._jobs.wait(lambda: _thumbnail(file, height), lambda image: self._keep(file, image))
        return self._kept.get(file)

    def _keep(self, file: Path, image: QImage | None) -> None:
        self._kept[file], self._loading = image, None
        if len(self._kept) > THUMBNAILS_KEPT:
            del self._kept[next(iter(self._kept))]
        self._widget.update()

    def forget(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._kept, self._loading = {}, None
