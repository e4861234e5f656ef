"""Ballots in prose, counted as far as the judge gave exact ids or the trustee has said which finding was meant.

A `match` event, on a remark, holds the keys that the trustee chose; none leaves the remark out. A `pin` holds those
that exact ids meant at the first write. An `answer`, on a judge, says what "confirmed" means on a dismissed finding.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.base.wording import counted
from workbench.evidence.ballots.prose import Proposal, ProseBallot, as_vote, needs_answer, propose, read_prose
from workbench.evidence.ballots.prose.matching import Answer
from workbench.evidence.models import Ballot, Finding, Problem, Run, Vote
from workbench.review.ledger import Ledger


@dataclass
class Match:
    """A remark, and where it stands."""

    subject: str
    proposal: Proposal
    candidates: list[str]  # Keys, the likeliest first.
    keys: list[str] | None  # Those that it is counted for. None while it waits for the trustee.


class Paper:
    """One judge's prose."""

    def __init__(
        self, path: str, text: str, runs: Sequence[Run], findings: Mapping[str, Finding], ledger: Ledger
    ) -> None:
        self.read: ProseBallot = read_prose(path, text, [run.id for run in runs])
        self.judge = self.read.judge
        self.answer: Answer | None = ledger.latest("answer", self.judge, Answer)  # type: ignore[arg-type]
        self.matches: list[Match] = []
        self.pins: list[tuple[str, str, object]] = []  # For the next write.
        self._findings = findings
        by_address = {finding.address: key for key, finding in findings.items()}
        for proposal in propose(self.read.remarks, runs):
            subject = f"{self.judge}/{proposal.remark.id}"
            candidates = [by_address[each.finding] for each in proposal.candidates]
            keys = ledger.latest("match", subject, list[str])
            keys = ledger.latest("pin", subject, list[str]) if keys is None else keys
            if keys is None and proposal.exact:
                keys = candidates
                self.pins.append(("pin", subject, keys))
            self.matches.append(Match(subject, proposal, candidates, keys))

    def vote(self, match: Match, key: str) -> Vote | None:
        """None while the ballot's question is needed and has no answer."""
        return as_vote(self.judge, match.proposal.remark, self._findings[key], self.answer)

    def meant(self, match: Match) -> str | None:
        """The finding that a remark is counted for, or else is proposed for."""
        return next(
            (key for key in (match.candidates if match.keys is None else match.keys) if key in self._findings), None
        )

    def state(self, match: Match) -> str:
        if match.keys is None:
            return "clear" if match.proposal.clear and match.candidates[0] not in self._cast else "unclear"
        if not match.keys:
            return "left out"
        return "counted" if all(key in self.votes for key in match.keys) else "not counted"

    @property
    def asks(self) -> bool:
        """Whether any remark agrees or disagrees with a dismissed finding."""
        meant = ((match.proposal.remark, self.meant(match)) for match in self.matches)
        return any(key and needs_answer(remark, self._findings[key]) for remark, key in meant)

    @cached_property
    def _cast(self) -> dict[str, list[Vote | None]]:
        cast = defaultdict(list)
        for match in self.matches:
            for key in match.keys or ():
                if key in self._findings:
                    cast[key].append(self.vote(match, key))
        return cast

    @cached_property
    def votes(self) -> dict[str, Vote]:
        """By key."""
        return {key: votes[0] for key, votes in self._cast.items() if len(votes) == 1 and votes[0]}

    @property
    def ballot(self) -> Ballot:
        return Ballot(self.judge, self.read.path, tuple(self.votes.values()), ranking=self.read.ranking)

    @property
    def clear(self) -> list[Match]:
        """Those that wait, and whose first candidate is well ahead."""
        return [match for match in self.matches if self.state(match) == "clear"]

    @property
    def waiting(self) -> int:
        """How many remarks are not counted until the trustee matches them or answers."""
        return sum(match.keys is None for match in self.matches) + sum(None in each for each in self._cast.values())

    def problems(self) -> Iterator[Problem]:
        def problem(message: str) -> Problem:
            return Problem(self.read.path, message)

        if not self.matches:
            yield problem("No verdict was found in it. Write one a line, as in “run-5, the button: CONFIRMED”.")
        if self.waiting:
            how = "Match them in the window (File menu), or with `workbench match`."
            yield problem(f"{counted(self.waiting, 'verdict')} in prose not counted yet. {how}")
        for line, words in self.read.unread:
            yield problem(f"line {line}: no verdict was found in “{words[:80]}”, so it is not counted.")
        for match in self.matches:
            if any(key not in self._findings for key in match.keys or ()):
                yield problem(f"line {match.proposal.remark.line}: the finding that it meant is no longer in the log.")
        for key, votes in self._cast.items():
            if len(votes) > 1:
                lines = " and ".join(str(m.proposal.remark.line) for m in self.matches if key in (m.keys or ()))
                yield problem(f"lines {lines} both vote on {self._findings[key].address}, so neither is counted.")
