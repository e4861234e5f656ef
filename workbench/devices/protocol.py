"""What every kind of device can do. Calls block, so the window makes them off its own thread."""

from pathlib import Path
from typing import Protocol

from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Action
from workbench.evidence.screen import Tree


class DeviceError(WorkbenchError):
    """The device is not there, stopped answering, or cannot do what was asked."""


class Device(Protocol):
    """Every call either returns or raises `DeviceError` within seconds. Call it from the thread that made it."""

    name: str  # As the user would write it: `practice`, `idb:UDID`, `idb:HOST:PORT` or `web:URL`.
    disposable: bool  # It holds none of the user's data, so its app can be reset without asking.

    def perform(self, action: Action) -> None:
        """Do an action at its own coordinates. Success proves nothing: look at the screen afterwards."""

    def settle(self) -> None:
        """Wait until the screen stops changing, or for a few seconds if it never does."""

    def describe(self) -> bytes:
        """The accessibility tree, as the file that a capture keeps."""

    def tree(self) -> Tree: ...

    def screenshot(self) -> bytes:
        """The screen as an encoded image, at full size."""

    def save_data(self, folder: Path) -> None:
        """Copy the app's data into `folder`, which must not exist yet."""

    def restore_data(self, folder: Path) -> None:
        """Stop the app and replace its data with what `save_data` wrote."""

    def close(self) -> None: ...
