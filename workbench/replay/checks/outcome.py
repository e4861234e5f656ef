"""What came of running a check. All of it goes to JSON and back with msgspec."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from workbench.replay.checks.build import Build
from workbench.replay.checks.script import Meaning

Result = Literal["holds", "does-not-hold", "could-not-run"]


class Shot(Struct, frozen=True):
    """A capture taken on the way: a 784 px WebP, and the tree as its file."""

    name: str
    image: bytes
    tree: bytes


class StepResult(Struct, frozen=True):
    step: str  # In words.
    result: Result | Literal["done"]  # `done` is for a step that expects nothing.
    detail: str = ""
    shot: str = ""  # The name of the shot that shows it.


class Outcome(Struct, frozen=True):
    result: Result
    why: str  # The step that decided it, and what that found.
    check: str  # As its file, for `parse_check`.
    holds_means: Meaning
    steps: tuple[StepResult, ...]
    shots: tuple[Shot, ...]
    device: str  # Empty if the check needed none.
    at: datetime
    build: Build | None = None
    caveat: str = ""  # That the run's starting state was unknown.

    @property
    def shows(self) -> Literal["bug", "no-bug"] | None:
        """What this says of the build that it ran on. `no-bug` after an earlier `bug` means fixed."""
        if self.result == "could-not-run" or self.holds_means == "nothing":
            return None
        return "bug" if (self.result == "holds") == (self.holds_means == "bug") else "no-bug"
