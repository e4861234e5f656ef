"""The judges' ballots, with each vote placed on the key of the finding that the judge saw."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from workbench.base.precedence import giving_way
from workbench.evidence.ballots import is_ballot
from workbench.evidence.models import Ballot, Contest, Finding, Problem, Vote
from workbench.evidence.vocabulary import address
from workbench.review.events import encoded
from workbench.review.ledger import Ledger
from workbench.review.votes import Addresses, Binding, bind, extended, inherited_binding, on_runs_read, place_votes

if TYPE_CHECKING:
    from workbench.review.prose import Paper


class Panel:
    def __init__(
        self, contest: Contest, ledger: Ledger, now: Addresses, findings: Callable[[], Mapping[str, Finding]]
    ) -> None:
        """`findings` gives them by key, as corrected. Only ballots in prose need that."""
        self.votes: dict[str, list[Vote]] = {key: [] for key in now.findings.values()}
        self.ballots: list[Ballot] = []  # With the runs in their rankings named as they are now.
        self.papers: list[Paper] = []
        self.problems: list[Problem] = []
        self.unwritten: list[tuple[str, str, object]] = []
        self._complete, self._ledger = contest.complete, ledger
        judges = {ballot.judge for ballot in contest.ballots}
        self._gone = [judge for judge in ledger.subjects("binding") if judge not in judges]
        for ballot in giving_way(contest.ballots):
            self._count(ballot, now)
        # Findings are proposed from all the runs, so prose waits until all are read.
        for path, text in contest.prose if contest.complete else ():
            from workbench.review import prose

            self._count_prose(prose.Paper(path, text, contest.runs, findings(), ledger))
        # A judge whose file cannot be read still has a seat, so the others are not taken to be unanimous.
        read = {ballot.path for ballot in self.ballots}
        unread = {problem.path for problem in contest.problems if is_ballot(problem.path)} - read
        self.seats = len(self.ballots) + len(unread) + (0 if contest.complete else len(contest.prose))

    def _stored(self, judge: str) -> Binding | None:
        return self._ledger.latest("binding", judge, Binding)

    def _count(self, ballot: Ballot, now: Addresses) -> None:
        stored = self._stored(ballot.judge)
        earlier = stored or inherited_binding(ballot, filter(None, map(self._stored, self._gone)))
        ballot = ballot if self._complete else on_runs_read(ballot, earlier, now)
        binding = bind(ballot, earlier, now)
        if (to_store := binding if self._complete else extended(earlier, binding)) != stored:
            self.unwritten.append(("binding", ballot.judge, encoded(to_store)))
        landed, problems = place_votes(ballot, binding, self.votes)
        self.problems += problems if self._complete else ()  # Until then, what was meant may be in another run.
        names = {key: name for name, key in now.runs.items()}
        self._seat(replace(ballot, ranking=tuple(names[key] for key in binding.runs.values() if key in names)), landed)

    def _count_prose(self, paper: "Paper") -> None:
        if other := next((each.path for each in self.ballots if address(each.judge) == address(paper.judge)), None):
            message = f"{paper.judge} also has {other}, which is counted in its place."
            self.problems.append(Problem(paper.read.path, message))
            return
        self.problems += paper.problems()
        if paper.matches:
            self.papers.append(paper)
            self.unwritten += paper.pins
            self._seat(paper.ballot, paper.votes)

    def _seat(self, ballot: Ballot, votes: Mapping[str, Vote]) -> None:
        self.ballots.append(ballot)
        for key, vote in votes.items():
            self.votes[key].append(vote)
