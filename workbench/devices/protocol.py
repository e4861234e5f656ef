"""What every kind of device can do. Calls block, so the window makes them off its own thread."""

from pathlib import Path
from typing import Protocol

from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Action, Point
from workbench.evidence.screen import Node, Tree

PRACTICE_APP = "workbench.practice"


class DeviceError(WorkbenchError):
    """The device is not there, stopped answering, or cannot do what was asked."""


class Device(Protocol):
    """Every call either returns or raises `DeviceError` in bounded time. Call it from one thread at a time."""

    name: str  # As the user would write it: `practice`, `idb:UDID`, `idb:HOST:PORT` or `web:URL`.
    app: str  # The bundle id, or a web app's address. Without one, nothing is launched, saved or restored.
    disposable: bool  # It holds none of the user's data, so its app can be reset without asking.
    patience: float  # Seconds to keep looking for something that a settled screen may still be loading.

    def perform(self, action: Action) -> None:
        """Do an action at its own coordinates. Success proves nothing: look at the screen afterwards."""

    def drag(self, start: Point, to: Point) -> None:
        """Begin a swipe or carry it on, with the finger still down. Performing the whole swipe then ends it."""

    def settle(self) -> None:
        """Wait until the screen stops changing, or for a few seconds if it never does."""

    def describe(self) -> bytes:
        """The accessibility tree, as the file that a capture keeps."""

    def tree(self) -> Tree: ...

    def screenshot(self) -> bytes:
        """The screen as a PNG, upright and at full size."""

    def cover(self, tree: Tree, node: Node) -> str:
        """What lies over a node of the current tree whose frame is on screen, in words; empty if nothing does."""

    def save_data(self, folder: Path) -> None:
        """Copy the app's data into `folder`, which must not exist yet. The app goes on running."""

    def restore_data(self, folder: Path) -> None:
        """Stop the app and replace its data with what `save_data` wrote. An empty folder is a fresh install."""

    def close(self) -> None: ...
