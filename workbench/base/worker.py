"""A background job's process, which runs one function and reports back."""

import contextlib
import ctypes
import inspect
import io
import pickle
import signal
import subprocess
import traceback
from multiprocessing.connection import Connection
from typing import Any

from workbench.base import paths


def start(pipe: Connection) -> subprocess.Popen[bytes]:
    """Not with `multiprocessing`, whose processes import from the working folder, which may be a contest."""
    command = [*paths.own_command(), "--job", str(pipe.fileno())]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[pipe.fileno()])


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(1)  # For it to remove any half-written file.
    process.kill()
    process.wait()


class _Yielding(io.BytesIO):
    """Pickling holds the interpreter from start to end, unless Python code is called for each frame, as here."""

    def write(self, data: Any, /) -> int:
        return super().write(data)

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)


def send(pipe: Connection, value: object) -> None:
    """Other threads keep running meanwhile, and may even be adding to `value`."""
    while True:
        try:
            pickle.dump(value, buffer := _Yielding())
            return pipe.send_bytes(buffer.getbuffer())
        except RuntimeError as error:
            if "during iteration" not in str(error):
                raise


def receive(pipe: Connection) -> Any:
    return pickle.load(_Yielding(pipe.recv_bytes()))


def give_back_memory() -> None:
    """glibc keeps what threads have freed, which after a large message is tens of megabytes."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit


def serve(descriptor: int) -> None:
    pipe: Connection = Connection(descriptor)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is for the window, which ends us.
    signal.signal(signal.SIGTERM, _unwind)
    with contextlib.suppress(EOFError, BrokenPipeError, ConnectionResetError):  # The window has gone.
        work, arguments = pipe.recv()
        try:
            result = work(*arguments)
            if inspect.isgenerator(result):
                for step in result:
                    pipe.send(("progress", step))
                    give_back_memory()
                result = None
            pipe.send(("done", result))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send(("failed", error))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
