"""Remembering how a device got to its screen, so that a check made there can get there again."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import Device
from workbench.evidence.models import Action


class Way(NamedTuple):
    """A replay up to a capture, if there was one, and what was done after it."""

    replay_to: str = ""
    actions: tuple[Action, ...] = ()
    caveat: str = ""  # The replay's.
    exact: bool = False  # The replay tapped the recorded coordinates.


class Trail:
    """Stands in for a device, and adds each action to `way`. Once `goes_on` says no, it refuses them."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.way = Way()
        self.moves = 0
        self.goes_on: Callable[[], bool] = lambda: True

    def __getattr__(self, name: str) -> Any:
        return getattr(self._device, name)

    def perform(self, action: Action) -> None:
        if not self.goes_on():
            raise WorkbenchError("It was cancelled.")
        self._device.perform(action)
        self.moves += 1
        self.way = self.way._replace(actions=(*self.way.actions, replace(action, at=None)))

    def restore_data(self, folder: Path) -> None:
        self.way = Way()
        self._device.restore_data(folder)
