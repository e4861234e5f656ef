"""idb's companion protocol, served for the practice phone. A call returns once its effect is on the screen."""

import asyncio
import os
import signal
import socket
import tarfile
import tempfile
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from grpclib.const import Cardinality, Handler, Status
from grpclib.exceptions import GRPCError
from grpclib.server import Server, Stream
from idb.common.hid import KEY_MAP
from idb.grpc import idb_pb2 as pb
from PySide6.QtCore import Qt

from workbench.base.errors import WorkbenchError, explain
from workbench.practice import accessibility
from workbench.practice.app import TABS
from workbench.practice.container import LIMIT, Container
from workbench.practice.phone import HEIGHT, SCALE, WIDTH, Phone, start_qt

BUNDLE_ID = "workbench.practice"
UDID = "practice"
Call = Stream[Any, Any]

_CARDINALITIES = {(each.client_streaming, each.server_streaming): each for each in Cardinality}
_SHIFTS = (225, 229)
_KEYS = {
    40: Qt.Key.Key_Return,
    42: Qt.Key.Key_Backspace,
    76: Qt.Key.Key_Delete,
    79: Qt.Key.Key_Right,
    80: Qt.Key.Key_Left,
}
# idb types a character as two events, or as four with Shift held.
_CHARACTERS = {(events[1].action.keycode, len(events) > 2): character for character, events in KEY_MAP.items()}
_INFO = pb.CompanionInfo(udid=UDID, is_local=False)  # Not local, so files travel as archives and never as paths.


class Companion:
    """Each public method answers the call of that name, given the requests that came with it."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self._container = Container(phone.container)
        self._shifted = False

    def __mapping__(self) -> dict[str, Handler]:
        return {
            f"/idb.CompanionService/{method.name}": Handler(
                partial(self._answer, method.name),
                _CARDINALITIES[method.client_streaming, method.server_streaming],
                getattr(pb, method.input_type.name),
                getattr(pb, method.output_type.name),
            )
            for method in pb.DESCRIPTOR.services_by_name["CompanionService"].methods
        }

    async def _answer(self, name: str, call: Call) -> None:
        answer: Callable[[Any, Call], Awaitable[object]] | None = getattr(self, name, None)
        if not answer:
            raise GRPCError(Status.UNIMPLEMENTED, f"The practice simulator has no {name} call.")
        if (request := await call.recv_message()) is None:
            if name != "hid":
                raise GRPCError(Status.INVALID_ARGUMENT, f"The {name} call came with no request.")
            request = pb.HIDEvent()
        try:
            await call.send_message(await answer(request, call))
        except (WorkbenchError, OSError, EOFError, tarfile.TarError) as error:
            message = explain(error).replace(f"{self._phone.container}/", "")
            raise GRPCError(Status.FAILED_PRECONDITION, message) from error

    async def connect(self, request: Any, call: Call) -> object:
        return pb.ConnectResponse(companion=_INFO)

    async def describe(self, request: Any, call: Call) -> object:
        screen = pb.ScreenDimensions(
            width=WIDTH * SCALE, height=HEIGHT * SCALE, density=SCALE, width_points=WIDTH, height_points=HEIGHT
        )
        target = pb.TargetDescription(
            udid=UDID, name="Practice simulator", screen_dimensions=screen, state="Booted", target_type="simulator"
        )
        return pb.TargetDescriptionResponse(target_description=target, companion=_INFO)

    async def list_apps(self, request: Any, call: Call) -> object:
        app = pb.InstalledAppInfo(
            bundle_id=BUNDLE_ID,
            name="Paper Bull",
            install_type="user",
            process_state="RUNNING" if self._phone.app else "NOT_RUNNING",
            process_identifier=os.getpid() if self._phone.app else 0,
        )
        return pb.ListAppsResponse(apps=[app])

    async def screenshot(self, request: Any, call: Call) -> object:
        if request.HasField("crop") or request.format == pb.ScreenshotRequest.TIFF:
            raise WorkbenchError("The practice simulator takes whole screenshots, as PNG or JPEG.")
        width, height = WIDTH * SCALE, HEIGHT * SCALE
        unit = SCALE if request.unit == pb.ScreenshotRequest.POINTS else 1
        limits = (request.scale_factor, request.fit.max_width * unit / width, request.fit.max_height * unit / height)
        wanted = max(1, round(width * min([1, *(limit for limit in limits if limit > 0)])))
        jpeg = request.format == pb.ScreenshotRequest.JPEG
        # For a PNG, Qt's quality is the inverse of compression: 80 is the lightest that still compresses.
        kind, quality = ("jpeg", round(100 * (request.compression_quality or 0.8))) if jpeg else ("png", 80)
        return pb.ScreenshotResponse(
            image_data=self._phone.screenshot(kind, wanted, quality),
            image_format=kind,
            source={"width": width, "height": height},
            destination={"width": wanted, "height": round(height * wanted / width)},
            screen_scale=SCALE,
        )

    async def accessibility_info(self, request: Any, call: Call) -> object:
        if request.marker or request.match or request.format == pb.AccessibilityInfoRequest.COMPLETE:
            raise WorkbenchError("The practice simulator describes only the whole screen or a point, flat or nested.")
        tree, nested = self._phone.tree(), request.format != pb.AccessibilityInfoRequest.LEGACY
        if request.HasField("point"):
            found = accessibility.describe_point(tree, request.point.x, request.point.y, nested)
        else:
            found = accessibility.describe_all(tree, nested)
        return pb.AccessibilityInfoResponse(json=found)

    async def hid(self, request: Any, call: Call) -> object:
        self._feel(request)
        async for event in call:
            self._feel(event)
        return pb.HIDResponse()

    def _feel(self, event: Any) -> None:
        """Delays are passed over: nothing in the app depends on time."""
        phone, action, down = self._phone, event.press.action, event.press.direction == pb.HIDEvent.DOWN
        if event.HasField("swipe"):
            start, end = event.swipe.start, event.swipe.end
            phone.touch(start.x, start.y, down=True)
            phone.touch((start.x + end.x) / 2, (start.y + end.y) / 2, down=True)
            phone.touch(end.x, end.y, down=False)
        elif action.HasField("touch"):
            phone.touch(action.touch.point.x, action.touch.point.y, down)
        elif action.HasField("button") and action.button.button == pb.HIDEvent.HOME and not down:
            phone.go_home()
        elif action.key.keycode in _SHIFTS:
            self._shifted = down
        elif down and action.key.keycode in _KEYS:
            phone.press(_KEYS[action.key.keycode], "")
        elif down and (character := _CHARACTERS.get((action.key.keycode, self._shifted))):
            phone.press(Qt.Key.Key_unknown, character)

    async def launch(self, request: Any, call: Call) -> object:
        _check_app(request.start.bundle_id)
        self._phone.launch()
        await call.recv_message()  # The end of the requests, or a waiting client's word to stop.
        return pb.LaunchResponse()

    async def terminate(self, request: Any, call: Call) -> object:
        _check_app(request.bundle_id)
        self._phone.terminate()
        return pb.TerminateResponse()

    async def open_url(self, request: Any, call: Call) -> object:
        links = {f"paperbull://{tab.lower()}": tab for tab in TABS}
        if request.url not in links:
            raise WorkbenchError(f"No app opens {request.url}. The practice app opens {', '.join(links)}.")
        self._phone.launch()
        self._phone.act("tab", links[request.url])
        return pb.OpenUrlRequest()  # The protocol names the request as this call's reply.

    async def ls(self, request: Any, call: Call) -> object:
        def files(path: str) -> list[dict[str, str]]:
            return [{"path": name} for name in self._container.names(_within(request, path))]

        if request.paths:
            return pb.LsResponse(listings=[{"parent": {"path": path}, "files": files(path)} for path in request.paths])
        return pb.LsResponse(files=files(request.path))

    async def mkdir(self, request: Any, call: Call) -> object:
        self._container.locate(_within(request, request.path)).mkdir(parents=True, exist_ok=True)
        return pb.MkdirResponse()

    async def rm(self, request: Any, call: Call) -> object:
        for path in request.paths:
            self._container.remove(_within(request, path))
        return pb.RmResponse()

    async def push(self, request: Any, call: Call) -> object:
        packed = bytearray()
        async for part in call:
            packed += part.payload.data
            if len(packed) > LIMIT:
                raise WorkbenchError(f"The practice simulator takes at most {LIMIT >> 20} MB in one push.")
        self._container.unpack(bytes(packed), _within(request.inner, request.inner.dst_path))
        return pb.PushResponse()

    async def pull(self, request: Any, call: Call) -> object:
        return pb.PullResponse(payload={"data": self._container.pack(_within(request, request.src_path))})


def _check_app(bundle_id: str) -> None:
    if bundle_id != BUNDLE_ID:
        raise WorkbenchError(f"{bundle_id or 'That app'} is not installed. The practice simulator has {BUNDLE_ID}.")


def _within(request: Any, path: str) -> str:
    """A path from the app's container, whether the request names the app or begins the path with its bundle id."""
    if request.container.kind == pb.FileContainer.APPLICATION_CONTAINER:
        bundle_id, _, path = path.lstrip("/").partition("/")
        _check_app(bundle_id)
    elif request.container.bundle_id:
        _check_app(request.container.bundle_id)
    return path


async def _serve(port: int, fixed: bool, shift: int, attached: bool, ready: Callable[[int], None]) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, stop.set)

    def watch_parent() -> None:
        while os.read(0, 4096):
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise WorkbenchError(f"Port {port} is taken or not allowed. Leave out --port to get a free one.") from error
    # grpclib's replies are several small writes, which would otherwise wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener, tempfile.TemporaryDirectory(prefix="workbench-practice-") as container:
        start_qt()
        phone = Phone(Path(container), fixed, shift)
        server = Server([Companion(phone)])
        await server.start(sock=listener)
        ready(listener.getsockname()[1])
        if attached:
            threading.Thread(target=watch_parent, daemon=True).start()
        await stop.wait()
        server.close()
        phone.close()


def serve(port: int, fixed: bool, shift: int, attached: bool, ready: Callable[[int], None]) -> None:
    """Run until a signal comes or, if `attached`, standard input closes. `ready` is told the port."""
    asyncio.run(_serve(port, fixed, shift, attached, ready))
