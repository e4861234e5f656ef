"""Starts the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.ui.kit import theme
from workbench.ui.window import Window, open_desk, recent_paths


def start(path: Path | None, url: str | None) -> tuple[QApplication, Window]:
    # Nothing here draws with OpenGL or multiplies matrices, and each would cost tens of megabytes to set up.
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app = QApplication(["Evidence Workbench"])
    app.setDesktopFileName("evidence-workbench")
    app.setWindowIcon(QIcon(str(paths.resource("app-icon.svg"))))
    theme.install(app)
    window = Window(url)
    sys.excepthook = lambda _kind, error, _trace: window.banner.report(error)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close_unasked))
    pulse = QTimer(app, interval=500)  # Python only sees a signal when some Python runs.
    pulse.timeout.connect(lambda: None)
    pulse.start()
    path = path or next(iter(recent_paths()), paths.sample())
    try:
        window.show_desk(open_desk(path, url), path)
    except (WorkbenchError, OSError) as error:
        window.welcome()
        window.refuse(path, error)
    theme.apply()
    window.show()
    gc.freeze()
    gc.callbacks.append(_set_survivors_aside)
    gc.enable()
    sys.setswitchinterval(0.00005)  # A step asks a busy thread for the interpreter some fifteen times.
    return app, window


def _set_survivors_aside(phase: str, collection: dict[str, int]) -> None:
    """Looking through the libraries and the contest again at each full collection would cost several frames."""
    if phase == "stop" and collection["generation"] == 2:
        gc.freeze()


def run(path: Path | None, url: str | None) -> None:
    app, _window = start(path, url)
    app.exec()
