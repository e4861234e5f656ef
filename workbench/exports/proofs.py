"""A proof in words, for tickets and the report."""

from collections.abc import Callable

from workbench.review.events import Event
from workbench.review.proofs import Proof, Showing

SHOWN: dict[Showing | None, str] = {
    "bug": "It showed the bug",
    "no-bug": "It showed no bug",
    None: "It is a record of what was seen",
}


def provenance(event: Event, proof: Proof, hide: Callable[[str], str]) -> str:
    parts = (
        event.at and f"on {event.at[:10]}",
        proof.device and f"with {proof.device}",
        proof.build and f"at {proof.build}",
    )
    return f"Run by {' '.join(filter(None, (event.reviewer, *parts)))}. {hide(proof.caveat)}".strip()
