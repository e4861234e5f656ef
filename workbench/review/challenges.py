"""The withdrawal rule: whoever disputes what stands must bring a check, and the trustee reruns it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from workbench.base.errors import WorkbenchError
from workbench.review.events import Event
from workbench.review.items import Item
from workbench.review.ledger import Ledger
from workbench.review.proofs import SHOWS, Proof

Wanted = Literal["real", "not-a-bug"]


class Challenge(Struct, frozen=True):
    """A `challenge` event, on a finding's key. By itself it changes nothing."""

    by: str
    reason: str = ""
    check: str = ""  # As its file.
    verdict: Wanted = "not-a-bug"  # What the challenger says is true.


class Upholding(Struct, frozen=True):
    """An `upheld` event, on a finding's key. It is written with the label that the challenge asked for."""

    challenge: str
    proof: str = ""  # Empty for a design-intent call.


class Standing(NamedTuple):
    """Where a challenge has got to."""

    event: Event
    challenge: Challenge
    state: Literal["prose", "to-rerun", "failed", "fixed", "borne-out", "exempt", "upheld"]
    proof: str = ""  # The id of the rerun that bore it out.

    @property
    def can_be_upheld(self) -> bool:
        return self.state in ("borne-out", "exempt")

    def __str__(self) -> str:
        return {
            "prose": "It brings no check, so it is on record and changes nothing.",
            "to-rerun": "It changes nothing until you have rerun its check.",
            "failed": "Your rerun did not bear it out, so it changes nothing.",
            "fixed": "Another build showed the bug, and one that was fixed since was still real. Rerun it there.",
            "borne-out": "Your rerun bore it out.",
            "exempt": "This is a design-intent call, with nothing to rerun. It is yours to decide.",
            "upheld": "Upheld, and the finding withdrawn." if self.challenge.verdict == "not-a-bug" else "Upheld.",
        }[self.state]


def standings(ledger: Ledger, item: Item, trustee: str) -> list[Standing]:
    """Each challenge to a finding, oldest first."""
    upheld = {event.read(Upholding).challenge for event in ledger.current("upheld", item.key)}
    return [
        Standing(event, event.read(Challenge), "upheld") if event.id in upheld else _open(event, item, trustee)
        for event in ledger.current("challenge", item.key)
    ]


def _open(event: Event, item: Item, trustee: str) -> Standing:
    challenge = event.read(Challenge)
    proofs = [(each, each.read(Proof)) for each in item.proofs]
    ran = [(each, proof) for each, proof in proofs if proof.settles(item.finding.fingerprint)]
    # A rerun names its challenge, so it cannot be older. An imported one may carry any name, the trustee's too.
    own = [
        (each, proof)
        for each, proof in ran
        if proof.answers == event.id and each.reviewer == trustee and not each.imported
    ]
    if not own:
        if item.panel == "design-intent" or (item.label and item.label.ruling.reason == "as-designed"):
            return Standing(event, challenge, "exempt")
        return Standing(event, challenge, "to-rerun" if challenge.check else "prose")
    rerun, last = own[-1]
    if last.shows != SHOWS[challenge.verdict]:
        return Standing(event, challenge, "failed")
    alike = (proof for _, proof in ran if proof.shows == "bug" and bool(proof.device) == bool(last.device))
    if last.shows == "no-bug" and any((each.device, each.build) != (last.device, last.build) for each in alike):
        return Standing(event, challenge, "fixed")
    return Standing(event, challenge, "borne-out", rerun.id)


def upholding(standing: Standing) -> Upholding:
    if not standing.can_be_upheld:
        raise WorkbenchError(f"The challenge by {standing.challenge.by} cannot be upheld. {standing}")
    return Upholding(standing.event.id, standing.proof)
