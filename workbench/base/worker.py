"""A background job's process, which runs one function and reports back."""

import contextlib
import ctypes
import inspect
import io
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Iterator
from socket import SocketIO, socket
from typing import Any

from workbench.base import paths
from workbench.base.precedence import give_way

NICER = 10  # Below the window from its first moment, but not so low that a busy machine starves it.


def start(pipe: socket) -> subprocess.Popen[bytes]:
    """Not with `multiprocessing`, whose processes import from the working folder, which may be a contest."""
    command = [*paths.own_command(), "--job", str(pipe.fileno())]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[pipe.fileno()])


def demote(process: subprocess.Popen[bytes]) -> None:
    os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + NICER)
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # A sandbox may refuse.
            os.sched_setscheduler(process.pid, os.SCHED_BATCH, os.sched_param(0))  # On waking, it waits its turn.


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)  # For it to remove any half-written file.
    process.kill()
    process.wait()


class _Outgoing(io.BytesIO):
    """Pickling holds the interpreter from start to end, unless Python code is called for each frame, as here."""

    def write(self, data: Any, /) -> int:
        give_way()
        return super().write(data)


class _Incoming(SocketIO):
    def readinto(self, buffer: Any) -> int | None:
        give_way()
        return super().readinto(buffer)


def send(pipe: socket, value: object) -> None:
    """Other threads keep running meanwhile, and may even be adding to `value`."""
    while True:
        try:
            pickle.dump(value, buffer := _Outgoing())
            return pipe.sendall(buffer.getbuffer())
        except RuntimeError as error:
            if "during iteration" not in str(error):
                raise


def received(pipe: socket) -> Iterator[Any]:
    """Each is unpickled as it comes, and so is never held whole as bytes. Raises EOFError once the far end has gone."""
    incoming = io.BufferedReader(_Incoming(pipe, "r"))
    while True:
        try:
            yield pickle.load(incoming)
        except pickle.UnpicklingError as error:  # It went in the middle of one.
            raise EOFError from error


def give_back_memory() -> None:
    """glibc keeps what threads have freed, which after a large message is tens of megabytes."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)  # With SIG_IGN or SIG_DFL, Python complains of one in flight.
    raise SystemExit


def serve(descriptor: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is for the window, which ends us.
    signal.signal(signal.SIGTERM, _unwind)
    with socket(fileno=descriptor) as pipe, contextlib.suppress(EOFError, ConnectionError):  # The window has gone.
        work, arguments = next(received(pipe))
        try:
            result = work(*arguments)
            if inspect.isgenerator(result):
                with contextlib.closing(result):  # So that it tidies up before a second signal can end us.
                    for step in result:
                        send(pipe, ("progress", step))
                        give_back_memory()
                result = None
            send(pipe, ("done", result))
        except Exception as error:
            error.add_note(traceback.format_exc())
            send(pipe, ("failed", error))
        finally:
            signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
