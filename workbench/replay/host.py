"""The process behind `workbench record`, which holds the device between one command and the next."""

import contextlib
import os
import re
import signal
import socket
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from workbench.base.errors import WorkbenchError, explain
from workbench.devices import Device, open_device
from workbench.evidence.contest import read_contest
from workbench.evidence.models import Layout, Run, RunSource
from workbench.evidence.names import ACTIONS
from workbench.evidence.runs import read_run
from workbench.evidence.texts import slug
from workbench.replay import recording
from workbench.replay.guard import ConsentNeeded, Guard
from workbench.replay.outline import outline
from workbench.replay.player import Replay
from workbench.replay.recorder import MANIFEST, Recorder
from workbench.replay.recording import Answer, Request

_ANEW = "Record in a new folder."


class Host:
    def __init__(self, device: Device, folder: Path) -> None:
        self._recorder = Recorder(device, folder)
        self._rules = read_contest(Layout(folder.parent.name, str(folder.parent), ()), ()).rules
        run = read_run(RunSource(folder.name, str(folder), str(folder))) if (folder / ACTIONS).exists() else None
        if run and run.actions and device.disposable:
            self._catch_up(run)
        else:
            self._recorder.start()
        self._began = next((each.at for each in (run.actions if run else ()) if each.at), datetime.now(UTC))

    def _catch_up(self, run: Run) -> None:
        """Bring a new device to where an interrupted recording left off, so that the whole run still replays."""
        replay = Replay(Guard(self._recorder.device), run, exact=True)
        try:
            list(replay.play())
        except ConsentNeeded:
            raise WorkbenchError(f"{run.id} opens an address, so it is not replayed unasked. {_ANEW}") from None
        if replay.diverged_at:
            raise WorkbenchError(f"{run.id} no longer replays past {replay.diverged_at}. {_ANEW}")

    def answer(self, request: Request) -> Answer:
        recorder, did, capture = self._recorder, "", None
        files: tuple[str, ...] = ()
        if request.do in ("perform", "tap-text"):
            action = recorder.perform(request.action) if request.action else recorder.tap_text(request.text)
            did = f"{action}, on no control" if action.do == "tap" and not action.target else str(action)
        elif request.do == "capture":
            capture = recorder.capture(request.text)
            did, files = f"capture {capture}", (f"{capture}.webp",)
        elif request.do == "crop" and request.region:
            did, files = "crop", (recorder.crop(request.text, request.region, request.capture),)
        elif request.do == "stop":
            did = "stop"
            recorder.stop()
        used, budget = (datetime.now(UTC) - self._began).total_seconds() / 60, self._rules.budget_minutes
        names = [file.name.removesuffix(MANIFEST) for file in recorder.folder.glob(f"*{MANIFEST}")]
        stops = (stop for stop in self._rules.stops if not any(re.match(f"{slug(stop)}(-|$)", each) for each in names))
        return Answer(
            did,
            capture,
            tuple(str(recorder.folder / name) for name in files),
            outline(recorder.device) if request.do in ("perform", "tap-text", "capture", "look") else (),
            round(used, 1),
            None if budget is None else round(max(0, budget - used), 1),
            tuple(stops),
        )


@contextlib.contextmanager
def _starting() -> Iterator[None]:
    """Tell whoever started us that we are ready, or let them read the error.

    They read until our output closes, so no browser or companion that is started meanwhile may inherit it.
    """
    with open(os.dup(1), "w", encoding="utf-8") as starter, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        except BaseException:
            os.dup2(starter.fileno(), 2)
            raise
        starter.write(recording.READY)


def serve(folder: Path, device_name: str, app: str) -> None:
    """Record until told to stop, or until nobody has asked for anything for a long time."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.ExitStack() as held, socket.socket(socket.AF_UNIX) as listener:
        with _starting():
            device = held.enter_context(contextlib.closing(open_device(device_name, app)))
            host = Host(device, folder)
            with recording.address(folder) as name:
                file = Path(name).absolute()
                file.unlink(missing_ok=True)
                listener.bind(name)
            listener.listen()
        listener.settimeout(recording.IDLE_SECONDS)
        try:
            while _attend(listener.accept()[0], host, device, file):
                pass
        except TimeoutError:
            file.unlink(missing_ok=True)


def _attend(line: socket.socket, host: Host, device: Device, file: Path) -> bool:
    """Answer one command. Returns whether to wait for another."""
    line.settimeout(10)
    stops = False
    # A command that is killed takes only its own answer with it.
    with line, line.makefile("rb") as requests, contextlib.suppress(OSError, msgspec.DecodeError):
        request = msgspec.json.decode(requests.readline(), type=Request)
        try:
            reply: tuple[Answer | None, str] = host.answer(request), ""
        except (WorkbenchError, OSError) as error:
            reply = None, explain(error)
        if stops := request.do == "stop":
            device.close()
            file.unlink(missing_ok=True)  # Before the answer, after which another `start` may bind it.
        line.sendall(msgspec.json.encode(reply))
    return not stops
