"""One execution of a check, as the store keeps it. Add fields with defaults, and never change one."""

from typing import Literal

from msgspec import Struct

Result = Literal["holds", "does-not-hold", "could-not-run"]
Showing = Literal["bug", "no-bug"]

SHOWS: dict[str, Showing] = {"real": "bug", "not-a-bug": "no-bug"}  # What a proof of each verdict shows.


class Shot(Struct, frozen=True):
    """A capture that a proof keeps. Its files are blobs in the store, named by their SHA-256."""

    name: str
    image: str
    tree: str


class Step(Struct, frozen=True, omit_defaults=True):
    step: str  # In words.
    result: Result | Literal["done"]
    detail: str = ""
    shot: str = ""


class Proof(Struct, frozen=True):
    """A `proof` event, on a finding's key. The event says who ran it, and when."""

    fingerprint: str  # Of the finding when it was tested.
    device: str  # Empty if the check needed none.
    shots: tuple[Shot, ...] = ()
    title: str = ""
    check: str = ""  # As its file.
    result: Result = "holds"
    why: str = ""
    shows: Showing | None = None  # Of the build that it ran on. None for a plain record of what was seen.
    steps: tuple[Step, ...] = ()
    commit: str = ""  # Of the app's source, where that is a git checkout.
    changed: bool = False  # The source had changes that were not committed.
    caveat: str = ""
    answers: str = ""  # The id of the challenge whose check this is.

    @property
    def blobs(self) -> list[str]:
        return [blob for shot in self.shots for blob in (shot.image, shot.tree) if blob]

    @property
    def build(self) -> str:
        return self.commit[:10] + " with changes" * self.changed

    def settles(self, fingerprint: str, verdict: str = "") -> bool:
        """Whether it tested the finding as it now stands, and does not show the opposite of `verdict`."""
        agrees = self.shows in (None, SHOWS.get(verdict, self.shows))
        return self.fingerprint == fingerprint and self.result != "could-not-run" and agrees
