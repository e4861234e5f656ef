"""Lets the window's thread have the interpreter to itself while it answers a key.

Python shares it evenly, so a step would take twice as long while another thread computes.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
FRAME = 0.016  # Seconds.
_until = 0.0


def take_precedence() -> None:
    global _until
    if (now := time.monotonic()) > _until + FRAME / 2:  # However fast a key repeats, the other threads get on.
        _until = now + FRAME


def give_way() -> None:
    if (left := _until - time.monotonic()) > 0 and threading.current_thread() is not threading.main_thread():
        time.sleep(left)


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """For a loop that is long in a large contest, and may run on a thread."""
    for item in items:
        give_way()
        yield item
