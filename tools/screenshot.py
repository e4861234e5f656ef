"""Takes the README's screenshot from the real window: `python -m tools.screenshot`."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from workbench.base import paths
from workbench.ui.app import start

FILE = Path(__file__).parent.parent / "docs" / "images" / "review.png"


def _until(condition: Callable[[], object]) -> None:
    loop = QEventLoop()
    while True:
        QTimer.singleShot(1000, loop.quit)
        loop.exec()
        if condition():
            return


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WORKBENCH_HOME=scratch, WORKBENCH_REVIEWER="trustee", QT_SCALE_FACTOR="1.5")
        _app, window = start(Path(shutil.copytree(paths.sample(), Path(scratch, "sample"))), None)
        window.resize(1440, 900)
        workspace = window.workspace
        assert workspace
        _until(lambda: workspace.page.timeline.axis and workspace.session.jobs.idle)
        workspace.page.commands.run("scroll-and-see")
        _until(lambda: workspace.session.selection.item and workspace.session.selection.item.proofs)
        _until(lambda: workspace.session.jobs.idle)
        FILE.parent.mkdir(exist_ok=True)
        window.grab().save(str(FILE))
        window.close()


if __name__ == "__main__":
    main()
