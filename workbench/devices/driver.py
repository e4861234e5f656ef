"""What the drivers share: a time limit on every call, the meaning of each action, and waiting for a still screen."""

import asyncio
import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any, TypeVar

from workbench.devices.protocol import DeviceError
from workbench.evidence.models import Action, Point
from workbench.evidence.screen import Tree
from workbench.evidence.trees import parse_tree

T = TypeVar("T")

ANSWER_SECONDS = 15.0
SLOW_SECONDS = 60.0  # For connecting, launching and copying.
SETTLE_SECONDS = 3.0
LONGEST_ACTION = 60.0
GIVEN_UP_SECONDS = 1.0

# A key's name, its USB HID code, and its name in a browser.
KEYS = {
    "enter": (40, "Enter"),
    "return": (40, "Enter"),
    "escape": (41, "Escape"),
    "backspace": (42, "Backspace"),
    "tab": (43, "Tab"),
    "space": (44, "Space"),
    "delete": (76, "Delete"),
    "right": (79, "ArrowRight"),
    "left": (80, "ArrowLeft"),
    "down": (81, "ArrowDown"),
    "up": (82, "ArrowUp"),
}


def _key_code(key: str) -> int:
    if key.isdecimal():
        return int(key)
    if key.lower() not in KEYS:
        raise DeviceError(f"There is no key “{key}”. Use one of {', '.join(KEYS)}, or a HID key code.")
    return KEYS[key.lower()][0]


class Driver(ABC):
    """Both libraries are asynchronous and can wait for ever, so each device has a loop and each call a deadline."""

    disposable = False
    patience = 3.0
    calm = 0.35  # For how many seconds a tree must stay the same to count as settled.

    def __init__(self, name: str, app: str) -> None:
        self.name, self.app = name, app
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._held = contextlib.AsyncExitStack()
        self._closed = False
        self._dragged: tuple[Point, Point] | None = None  # Where a finger that is still down began, and where it is.
        self._silence = (0.0, "")  # Until when the last time-out stands, and its message.

    def _call(self, doing: str, work: Coroutine[Any, Any, T], seconds: float | None = None) -> T:
        limit = seconds or ANSWER_SECONDS
        # Whoever meets a time-out looks at the screen to report it, and must not wait all over again.
        if not seconds and time.monotonic() < self._silence[0]:
            work.close()
            raise DeviceError(self._silence[1])

        async def limited() -> T:
            async with asyncio.timeout(limit):
                return await work

        try:
            return self._runner.run(limited())
        except TimeoutError:
            message = f"{self.name} did not answer within {limit:.0f} s when asked to {doing}."
            self._silence = time.monotonic() + GIVEN_UP_SECONDS, message
            raise DeviceError(message) from None
        except (DeviceError, KeyboardInterrupt, SystemExit):
            raise
        # fb-idb raises bare Exceptions, two unrelated classes of its own, and for tar a BaseException.
        except BaseException as error:
            raise DeviceError(f"{self.name} could not {doing}: {self._explain(error)}") from error

    def _explain(self, error: BaseException) -> str:
        return str(error).strip().partition("\n")[0] or type(error).__name__

    def _connect(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            self._call("connect", work, SLOW_SECONDS)
        except BaseException:
            self.close()
            raise

    def perform(self, action: Action) -> None:
        seconds = action.seconds or 0
        if not 0 <= seconds <= LONGEST_ACTION:
            raise DeviceError(f"Cannot {action}: an action may last from 0 to {LONGEST_ACTION:.0f} s.")
        dragged, self._dragged = self._dragged, None
        if dragged:
            ends = action.end if action.start == dragged[0] else None
            self._call("end a drag", self._drag(*dragged, ends or dragged[1], lift=True))
            if ends:
                return
        work: Coroutine[Any, Any, None]
        match action:
            case Action(do="capture"):
                return
            case Action(do="wait"):
                work = asyncio.sleep(seconds)
            case Action(do="tap", x=x, y=y) if x is not None and y is not None:
                work = self._tap((x, y), seconds)
            case Action(do="swipe", start=start, end=end) if start and end:
                work = self._swipe(start, end, seconds)
            case Action(do="text", text=str(text)):
                work = self._type(text)
            case Action(do="key", key=str(key)):
                work = self._key(_key_code(key))
            case Action(do="button", button=str(button)):
                work = self._button(button.lower())
            case Action(do="launch"):
                work = self._launch(self._named(action.bundle_id))
            case Action(do="terminate"):
                work = self._terminate(self._named(action.bundle_id))
            case Action(do="open-url", url=str(url)):
                work = self._open(url)
            case _:
                raise DeviceError(f"Cannot {action}: the action does not say where, or with what.")
        slow = action.do in ("launch", "open-url", "text")
        self._call(str(action), work, seconds + (SLOW_SECONDS if slow else ANSWER_SECONDS))

    def drag(self, start: Point, to: Point) -> None:
        dragged, self._dragged = self._dragged, (start, to)
        if dragged and dragged[0] != start:
            self._call("end a drag", self._drag(*dragged, dragged[1], lift=True))
        self._call("drag", self._drag(start, dragged[1] if dragged and dragged[0] == start else None, to, lift=False))

    def _named(self, bundle_id: str | None = None) -> str:
        if app := bundle_id or self.app:
            return app
        raise DeviceError(f"The app on {self.name} is not known. Give its bundle id, as `bundle_id` in contest.toml.")

    def settle(self) -> None:
        self._call("wait for the screen", self._settle())

    async def _settle(self) -> None:
        began = since = time.monotonic()
        last = await self._describe()
        while time.monotonic() - began < SETTLE_SECONDS:
            await asyncio.sleep(self.calm / 3)
            now = await self._describe()
            if now != last:
                last, since = now, time.monotonic()
            elif time.monotonic() - since >= self.calm:
                return

    def describe(self) -> bytes:
        return self._call("describe its screen", self._describe())

    def tree(self) -> Tree:
        return parse_tree(self.describe())

    def screenshot(self) -> bytes:
        return self._call("take a screenshot", self._screenshot())

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            with contextlib.suppress(DeviceError):  # A dead device has nothing left to let go of.
                self._call("disconnect", self._held.aclose(), ANSWER_SECONDS)
            self._runner.close()

    @abstractmethod
    async def _tap(self, point: Point, seconds: float) -> None: ...
    @abstractmethod
    async def _swipe(self, start: Point, end: Point, seconds: float) -> None: ...
    @abstractmethod
    async def _drag(self, start: Point, at: Point | None, to: Point, *, lift: bool) -> None:
        """Move a finger that went down at `start` from `at`, which is None if it is not down yet."""

    @abstractmethod
    async def _type(self, text: str) -> None: ...
    @abstractmethod
    async def _key(self, code: int) -> None: ...
    @abstractmethod
    async def _button(self, button: str) -> None: ...
    @abstractmethod
    async def _launch(self, app: str) -> None: ...
    @abstractmethod
    async def _terminate(self, app: str) -> None: ...
    @abstractmethod
    async def _open(self, url: str) -> None: ...
    @abstractmethod
    async def _describe(self) -> bytes: ...
    @abstractmethod
    async def _screenshot(self) -> bytes: ...
