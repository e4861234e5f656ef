"""How code that knows nothing of the window lets it stay alive through work that may take long."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Wait(Protocol):
    def __call__(self, work: Callable[[], T], undo: Callable[[], object] | None = None, /) -> T:
        """Return what `work` does, which may run on another thread.

        With `undo` the user may cancel the wait. That raises, and `undo` is called once `work` has ended.
        """


def at_once(work: Callable[[], T], undo: Callable[[], object] | None = None, /) -> T:
    return work()
