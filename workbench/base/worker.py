"""The far end of a background job: a process that runs one function and reports back."""

import inspect
import os
import signal
import traceback
from multiprocessing.connection import Connection


def serve(pipe: Connection) -> None:
    os.nice(15)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is for the window, which ends us.
    try:
        work, arguments = pipe.recv()
        result = work(*arguments)
        if inspect.isgenerator(result):
            for step in result:
                pipe.send(("progress", step))
            result = None
        pipe.send(("done", result))
    except (EOFError, BrokenPipeError, ConnectionResetError):
        return  # The window has gone.
    except Exception as error:
        error.add_note(traceback.format_exc())
        pipe.send(("failed", error))
