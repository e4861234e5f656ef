"""The phone: a screen that takes touches and keys, with the app on it or not.

Nothing animates and no Qt event loop runs. The screen changes only within a call, and is drawn when it is next needed.
"""

import contextlib
import os
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QObject, QPointF, Qt, QUrl, Slot
from PySide6.QtGui import QFontDatabase, QGuiApplication, QImage, QImageWriter, QKeyEvent, QMouseEvent
from PySide6.QtQuick import QQuickView

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.practice.app import App

WIDTH, HEIGHT, SCALE = 440, 956, 2
_SLIP = 10  # Points that a finger may move in what is still a tap.


def start_qt() -> QGuiApplication:
    """Qt, set up to draw the same pixels whatever the user's desktop is like."""
    # A frozen app finds its own plugins through these two.
    kept = ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH") if getattr(sys, "frozen", False) else ()
    for name in list(os.environ):
        if name.startswith(("QT_", "QML", "QSG_")) and name not in kept:
            del os.environ[name]
    os.environ.update(
        QT_QPA_PLATFORM="offscreen",
        QT_QUICK_BACKEND="software",
        QT_SCALE_FACTOR=str(SCALE),
        QSG_SOFTWARE_RENDERER_FORCE_PARTIAL_UPDATES="0",  # Or a picture would depend on the one before it.
        QML_DISABLE_DISK_CACHE="1",
    )
    application = QGuiApplication([])
    for font in ("Inter-Regular.otf", "Inter-SemiBold.otf"):
        QFontDatabase.addApplicationFont(str(paths.resource(f"fonts/{font}")))
    return application


class Phone(QObject):
    def __init__(self, container: Path, fixed: bool, shift: int) -> None:
        super().__init__()
        self.container = container
        self.app: App | None = None
        self._fixed = fixed
        self._pressed: QPointF | None = None  # Where the finger went down.
        self._image: QImage | None = None
        self._encoded: dict[tuple[str, int, int], bytes] = {}
        self._window = QQuickView()
        self._window.setInitialProperties({"phone": self, "shift": shift})
        self._window.setSource(QUrl.fromLocalFile(Path(__file__).with_name("qml") / "Phone.qml"))
        if errors := self._window.errors():
            raise WorkbenchError(f"The practice app could not be drawn: {errors[0].toString()}")
        self._root = self._window.rootObject()
        self._window.show()
        QGuiApplication.processEvents()
        self.launch()

    @Slot()
    def tap_icon(self) -> None:
        # As on a real phone, an app that cannot start leaves the home screen up. `idb launch` gives the cause.
        with contextlib.suppress(WorkbenchError, OSError):
            self.launch()

    def launch(self) -> None:
        """Bring the app to the front, starting it if it is not running."""
        self.app = self.app or App(self.container, self._fixed)
        self._root.setProperty("view", self.app.view())
        self._show(running=True, front=True)

    def terminate(self) -> None:
        self.app = None
        self._show(running=False, front=False)

    def go_home(self) -> None:
        self._show(running=self.app is not None, front=False)

    @Slot(str, str)
    def act(self, action: str, detail: str) -> None:
        if self.app:
            self.app.act(action, detail)
            self._root.setProperty("view", self.app.view())
            self._image = None

    def touch(self, x: float, y: float, down: bool) -> None:
        """Put the finger down, move it if it is down already, or lift it."""
        left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
        point = QPointF(x, y)
        if self._pressed is not None:
            # A page that can scroll no further does not take the drag, so a swipe there would end as a tap on the row
            # under it. A finger that is lifted beside the screen taps nothing.
            if not down and (point - self._pressed).manhattanLength() > _SLIP:
                point.setX(-WIDTH)
            # A drag takes hold on one move and follows on the next.
            steps = [(QEvent.Type.MouseMove, none, left)] * 2
            steps += [] if down else [(QEvent.Type.MouseButtonRelease, left, none)]
            self._pressed = self._pressed if down else None
        else:
            self.image()
            steps = [(QEvent.Type.MouseButtonPress, left, left)] if down else []
            self._pressed = point if down else None
        for kind, button, held in steps:
            self._send(QMouseEvent(kind, point, point, button, held, Qt.KeyboardModifier.NoModifier))

    def press(self, key: Qt.Key, text: str) -> None:
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            self._send(QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier, text))

    def tree(self) -> str:
        """The elements as nested JSON, each with `type`, `label`, `value`, `id`, `enabled`, `frame` and `children`."""
        self.image()
        return str(self._root.describe())  # type: ignore[attr-defined]

    def image(self) -> QImage:
        """The screen. Drawing it also lays it out, which must come before a touch or a tree."""
        if self._image is None:
            QGuiApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self._image = self._window.grabWindow().convertToFormat(QImage.Format.Format_RGB32)
            self._encoded.clear()
        return self._image

    def screenshot(self, kind: str, width: int, quality: int) -> bytes:
        image = self.image()
        if (kind, width, quality) not in self._encoded:
            buffer = QBuffer()
            buffer.open(QIODevice.OpenModeFlag.WriteOnly)
            writer = QImageWriter(buffer, kind.encode())
            writer.setQuality(quality)
            writer.write(image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
            self._encoded[kind, width, quality] = bytes(buffer.data().data())
        return self._encoded[kind, width, quality]

    def close(self) -> None:
        self._window.setSource(QUrl())

    def _show(self, running: bool, front: bool) -> None:
        self._root.setProperty("running", running)
        self._root.setProperty("front", front)
        self._image = None

    def _send(self, event: QEvent) -> None:
        QGuiApplication.sendEvent(self._window, event)
        self._image = None
