"""A recording that lasts across commands: a process that holds the device, and the way to reach it.

It is reached through a socket in the user's data folder, named after the run's path, so nothing that a run folder
holds decides what is opened or stopped.
"""

import contextlib
import hashlib
import os
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Action
from workbench.evidence.screen import Rect

IDLE_SECONDS = 30 * 60
_ANSWER_SECONDS = 150
READY = "ready"


class Request(Struct, frozen=True):
    do: Literal["perform", "tap-text", "capture", "crop", "look", "stop"]
    action: Action | None = None
    text: str = ""
    region: Rect | None = None
    capture: str = ""


class Answer(Struct, frozen=True):
    did: str = ""
    capture: str | None = None
    files: tuple[str, ...] = ()
    outline: tuple[str, ...] = ()
    minutes_used: float = 0
    minutes_left: float | None = None
    stops_left: tuple[str, ...] = ()


@contextlib.contextmanager
def address(run: Path) -> Iterator[str]:
    """The socket's name, from within its folder: a socket's whole path may be only about 100 bytes long."""
    name = hashlib.sha256(os.fsencode(run.resolve())).hexdigest()[:24]
    folder = paths.home() / "recordings"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.chdir(folder):
        yield name


def _connect(run: Path) -> socket.socket | None:
    line = socket.socket(socket.AF_UNIX)
    line.settimeout(_ANSWER_SECONDS)
    with address(run) as name:
        if line.connect_ex(name) == 0:
            return line
    line.close()
    return None


def start(run: Path, device: str, app: str) -> Answer:
    if line := _connect(run):
        line.close()
        raise WorkbenchError(f"{run} is already being recorded. End that with `workbench record {run} stop`.")
    command = [*paths.own_command(), "record", str(run.absolute()), "host", f"--device={device}", f"--app={app}"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
    ) as host:
        assert host.stdout
        said = host.stdout.read().decode(errors="replace")
        if said.rstrip().endswith(READY):
            host.returncode = 0  # It is meant to outlive us, so it is not to be waited for.
    if not said.rstrip().endswith(READY):
        raise WorkbenchError(said.strip().removeprefix("Error: ") or "The recorder ended before it was ready.")
    return ask(run, Request("look"))


def ask(run: Path, request: Request) -> Answer:
    if not (line := _connect(run)):
        raise WorkbenchError(f"{run} is not being recorded. Begin with `workbench record {run} start --device D`.")
    try:
        with line, line.makefile("rb") as answers:
            line.sendall(msgspec.json.encode(request) + b"\n")
            answer, refusal = msgspec.json.decode(answers.read(), type=tuple[Answer | None, str])
    except (OSError, msgspec.DecodeError):
        raise WorkbenchError(f"The recorder of {run} did not answer. Start it again; the run so far is kept.") from None
    if not answer:
        raise WorkbenchError(refusal)
    return answer
