"""What can be read of a capture. Damage is reported when its run is examined, so here it only gives None."""

import contextlib
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.evidence.images import read_image
from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Tree
from workbench.evidence.trees import read_tree


def recorded_tree(run: Run, capture: Capture) -> Tree | None:
    with contextlib.suppress(WorkbenchError):
        if capture.tree and not (tree := read_tree(Path(run.folder, capture.tree))).failure:
            return tree
    return None


def recorded_image(run: Run, capture: Capture) -> bytes | None:
    with contextlib.suppress(WorkbenchError):
        if capture.image:
            return read_image(Path(run.folder, capture.image))
    return None
