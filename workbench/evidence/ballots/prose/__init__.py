"""Ballots in prose. Nothing here counts a vote: it reads remarks and proposes findings for the trustee to accept."""

from workbench.evidence.ballots.prose.matching import Candidate, Proposal, as_vote, needs_answer, propose
from workbench.evidence.ballots.prose.remarks import ProseBallot, Remark, read_prose

__all__ = ["Candidate", "Proposal", "ProseBallot", "Remark", "as_vote", "needs_answer", "propose", "read_prose"]
