"""The practice simulator as a device: a process of our own, driven through idb like any other simulator."""

import asyncio
import subprocess
from collections.abc import Sequence

from workbench.base import paths
from workbench.devices.ios import IdbDevice
from workbench.devices.protocol import DeviceError

_READY = b"listening on "


class PracticeDevice(IdbDevice):
    """Starts a simulator with the given `workbench simulator` options, opens its app, and ends it on closing."""

    def __init__(self, name: str, options: Sequence[str]) -> None:
        self._options = options
        super().__init__(name, "", "")

    async def _reach(self, address: str) -> None:
        command = [*paths.own_command(), "simulator", "--attached", *self._options]
        # An attached simulator ends when its input closes, so it does not outlive us even if we are killed.
        self.process = await asyncio.create_subprocess_exec(
            *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self._held.push_async_callback(self._end)
        assert self.process.stdout
        said = b"it said nothing"
        async for line in self.process.stdout:
            if line.startswith(_READY):
                await super()._reach(line.removeprefix(_READY).strip().decode())
                return await self._launch(self.app)
            said = line.strip() or said
        raise DeviceError(f"The practice simulator did not start: {said.decode(errors='replace')}")

    async def _end(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        try:
            await asyncio.wait_for(self.process.communicate(), 3)
        except TimeoutError:
            self.process.kill()
            await self.process.communicate()
