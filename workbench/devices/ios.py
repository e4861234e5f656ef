"""An iOS simulator, or anything else that serves idb's companion protocol."""

import asyncio
import contextlib
import logging
import os
import shutil
import warnings
from pathlib import Path

from idb.common.hid import KEY_MAP
from idb.common.types import (
    AccessibilityInfoOptions,
    HIDButtonType,
    HIDDirection,
    HIDPress,
    HIDTouch,
    IdbConnectionException,
    IdbException,
    TCPAddress,
)
from idb.common.types import Point as HIDPoint
from idb.grpc.client import Client
from idb.grpc.management import ClientManager

from workbench.devices import sight
from workbench.devices.driver import SETTLE_SECONDS, SLOW_SECONDS, Driver
from workbench.devices.protocol import PRACTICE_APP, DeviceError
from workbench.evidence.images import encoded, opened
from workbench.evidence.models import Point
from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees import parse_tree

DATA_FOLDERS = ("Documents", "Library")
# iOS may empty these at any time, so no app relies on them, and they can be far larger than the rest.
CACHES = ("Library/Caches", "Library/SplashBoard")

# fb-idb logs a traceback for each failure, which the user is about to be told of in one sentence.
_LOG = logging.getLogger("idb")
_LOG.addHandler(logging.NullHandler())


def _manager() -> ClientManager:
    return ClientManager(companion_path=shutil.which("idb_companion"), prune_dead_companion=False, logger=_LOG)


def booted() -> list[tuple[str, str]]:
    """The UDID and description of each booted target that idb knows."""
    try:
        targets = asyncio.run(asyncio.wait_for(_manager().list_targets(), SLOW_SECONDS))
    except Exception as error:
        raise DeviceError(f"idb could not list the simulators: {error or 'it did not answer'}") from error
    return [(each.udid, f"{each.name} ({each.os_version})") for each in targets if str(each.state).lower() == "booted"]


class IdbDevice(Driver):
    """`address` is a UDID or HOST:PORT. Everything is in points, upright, as the tree has it."""

    press = 0.15  # iOS can ignore a tap of no duration.

    def __init__(self, name: str, address: str, bundle_id: str) -> None:
        super().__init__(name, bundle_id)
        self._has_quiet = True
        self._connect(self._reach(address))

    async def _reach(self, address: str) -> None:
        host, _, port = address.rpartition(":")
        if host and port.isdecimal():
            connection = Client.build(TCPAddress(host.strip("[]"), int(port)), _LOG, exchange_metadata=False)
        else:
            connection = _manager().from_udid(address)
        with warnings.catch_warnings():
            # fb-idb 1.7.7 passes grpclib a loop. This can go when it stops.
            warnings.filterwarnings("ignore", "The loop argument", DeprecationWarning)
            self._client = await self._held.enter_async_context(connection)
        if self._client.companion.udid == "practice":
            # It has one app and none of the user's data, takes every tap, and never waits on a network.
            self.app, self.disposable = PRACTICE_APP, True
            self.press, self.calm, self.patience = 0.0, 0.0, 0.0

    def _explain(self, error: BaseException) -> str:
        cause = super()._explain(error)
        if "no companion executable" in cause:
            return "idb_companion is not installed. `workbench devices` says how to get it."
        if isinstance(error, IdbConnectionException) or "Connection lost" in cause or "Failed to connect" in cause:
            return "it is not running, or has stopped. Start it and connect again."
        return cause

    async def _turn(self) -> tuple[int, float, float]:
        """Quarter turns clockwise from the upright screen to the glass, and the upright screen's size.

        Frames rotate with the device, and touches and screenshots do not (facebook/idb#917).
        """
        width, height = parse_tree(await self._describe()).screen or (0, 0)
        if width <= height:
            return 0, width, height
        with contextlib.suppress(IdbException):  # Old companions cannot say.
            if turns := {"LANDSCAPE_LEFT": 1, "LANDSCAPE_RIGHT": 3}.get((await self._client.get_orientation()).name):
                return turns, width, height
        raise DeviceError(f"{self.name} is in landscape and does not say which way up. Turn it to portrait.")

    async def _on_glass(self, *points: Point) -> list[Point]:
        turns, width, height = await self._turn()
        return [{0: (x, y), 1: (height - y, x), 3: (y, width - x)}[turns] for x, y in points]

    async def _tap(self, point: Point, seconds: float) -> None:
        [(x, y)] = await self._on_glass(point)
        await self._client.tap(x, y, duration=seconds or self.press)

    async def _swipe(self, start: Point, end: Point, seconds: float) -> None:
        # An instant swipe flings, and lands somewhere else each time.
        await self._client.swipe(*await self._on_glass(start, end), duration=seconds or 4 * self.press or None)

    async def _drag(self, start: Point, at: Point | None, to: Point, *, lift: bool) -> None:
        # To idb, a finger that goes down again somewhere else has moved.
        touches = [HIDTouch(HIDPoint(x, y)) for x, y in await self._on_glass(*([to] if at else [start, to]))]
        downs = [HIDPress(touch, HIDDirection.DOWN) for touch in touches]
        await self._client.send_events([*downs, HIDPress(touches[-1], HIDDirection.UP)] if lift else downs)

    async def _type(self, text: str) -> None:
        if strange := "".join(dict.fromkeys(each for each in text if each not in KEY_MAP)):
            raise DeviceError(f"idb can only type what is on a US keyboard, and “{strange}” is not. Nothing was typed.")
        await self._client.text(text)

    async def _key(self, code: int) -> None:
        await self._client.key(code)

    async def _button(self, button: str) -> None:
        known = {each.name.lower().replace("_", "-"): each for each in HIDButtonType}
        if not (kind := known.get(button.replace("_", "-"))):
            raise DeviceError(f"There is no button “{button}”. Use one of {', '.join(known)}.")
        await self._client.button(kind)

    async def _launch(self, app: str) -> None:
        # Without a file for it, fb-idb prints the process id on our standard output.
        await self._client.launch(app, foreground_if_running=True, pid_file=os.devnull)

    async def _terminate(self, app: str) -> None:
        try:
            await self._client.terminate(app)
        except IdbException:  # A real companion also fails when the app was not running.
            states = {each.bundle_id: each.process_state.name for each in await self._client.list_apps()}
            if app not in states:
                raise DeviceError(f"{app} is not installed on {self.name}.") from None
            if states[app] == "RUNNING":
                raise

    async def _open(self, url: str) -> None:
        await self._client.open_url(url)

    async def _describe(self) -> bytes:
        # Not the axbridge backend: it sees more, but leaves the user's simulator in automation mode.
        answer = await self._client.accessibility_info(None, AccessibilityInfoOptions(nested=True))
        return str(answer.json).encode()

    async def _settle(self) -> None:
        if self._has_quiet:
            try:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._quiet(), SETTLE_SECONDS)
            except IdbException:  # Only new companions have it.
                self._has_quiet = False
        await super()._settle()

    async def _quiet(self) -> None:
        async with contextlib.aclosing(self._client.accessibility_quiescence(quiet_window_ms=0)) as events:
            async for event in events:
                if hasattr(event, "state") and event.state.value == "quiet":
                    return

    async def _screenshot(self) -> bytes:
        data = bytes(await self._client.screenshot())
        turns, *_ = await self._turn()
        with opened(data) as image:
            if not turns or image.width > image.height:
                return data
            return encoded(image.rotate(90 * turns, expand=True), "PNG", compress_level=1)

    def cover(self, tree: Tree, node: Node) -> str:
        return sight.cover(tree, node)

    def save_data(self, folder: Path) -> None:
        # A local companion deletes the destination of a pull, so it must be a folder that we have just made.
        folder.mkdir(parents=True)
        self._call("copy the app's data", self._pull(self._named(), folder.absolute()), SLOW_SECONDS)
        for cache in CACHES:
            shutil.rmtree(folder / cache, ignore_errors=True)

    async def _data_folders(self, app: str) -> list[str]:
        present = {Path(entry.path).name for entry in await self._client.ls_single(app, ".")}
        return [name for name in DATA_FOLDERS if name in present]

    async def _pull(self, app: str, folder: Path) -> None:
        for name in await self._data_folders(app):
            await self._client.pull(app, name, str(folder / name))

    def restore_data(self, folder: Path) -> None:
        self._call("replace the app's data", self._push(self._named(), folder.absolute()), SLOW_SECONDS)

    async def _push(self, app: str, folder: Path) -> None:
        await self._terminate(app)
        if present := await self._data_folders(app):
            await self._client.rm(app, present)
        for name in DATA_FOLDERS:
            if (folder / name).is_dir():
                await self._client.push([str(folder / name)], app, ".", None)
            elif name in present:
                await self._client.mkdir(app, name)
