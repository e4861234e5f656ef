"""What was done on a device to settle a finding, and what was seen."""

from msgspec import Struct


class Shot(Struct, frozen=True):
    """A capture that a proof keeps. Its files are blobs in the store, named by their SHA-256."""

    name: str
    image: str
    tree: str


class Proof(Struct, frozen=True):
    """A `proof` event, on a finding's key."""

    fingerprint: str  # Of the finding when it was tested.
    device: str
    shots: tuple[Shot, ...] = ()

    @property
    def blobs(self) -> list[str]:
        return [blob for shot in self.shots for blob in (shot.image, shot.tree) if blob]

    def settles(self, fingerprint: str) -> bool:
        """Whether it counts as a behavioural test of the finding as it now stands."""
        return self.fingerprint == fingerprint
