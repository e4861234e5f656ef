"""The shape of each kind of event that travels with a label. An import is checked against these."""

from workbench.review.challenges import Challenge, Upholding
from workbench.review.proofs import Proof
from workbench.review.statements import Addition, Correction

SHAPES: dict[str, type] = {
    "proof": Proof,
    "challenge": Challenge,
    "upheld": Upholding,
    "addition": Addition,
    "correction": Correction,
    "bug": str,
    "distinct": list[str],
    "family": str,
    "ticket": str,
}
