"""Ties each vote to a finding's key, so that it stays with the finding that the judge saw."""

import zlib
from collections import defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from msgspec import Struct, field

from workbench.evidence.models import Ballot, Problem, Vote
from workbench.evidence.vocabulary import address


class Binding(Struct, frozen=True):
    """A `binding` event, on a judge's name: what the ballot's addresses meant when it was first seen."""

    votes: dict[str, tuple[str, int]] = field(default_factory=dict)  # Address: the key, and a stamp of the vote.
    runs: dict[str, str] = field(default_factory=dict)  # Name in the ranking: the run's key.


class Addresses(NamedTuple):
    """The contest as it is now."""

    findings: Mapping[str, str]  # Keys by normal address.
    runs: Mapping[str, str]  # Keys by name.


def bind(ballot: Ballot, earlier: Binding, now: Addresses) -> Binding:
    """A ballot that is the one seen before keeps its meaning. One written anew means today's addresses."""
    stamps = {address(vote.finding): _stamp(vote) for vote in ballot.votes}
    by_key = dict(earlier.votes.values())
    as_then = sum(place in earlier.votes and earlier.votes[place][1] == stamp for place, stamp in stamps.items())
    as_now = sum(by_key.get(now.findings.get(place, "")) == stamp for place, stamp in stamps.items())
    if as_then < as_now or 2 * as_then < min(len(stamps), len(earlier.votes)):
        earlier = Binding()
    votes = {
        place: (key, stamp)
        for place, stamp in stamps.items()
        if (key := earlier.votes[place][0] if place in earlier.votes else now.findings.get(place))
    }
    runs = {name: key for name in ballot.ranking if (key := earlier.runs.get(name) or now.runs.get(name))}
    return Binding(votes, runs)


def place_votes(ballot: Ballot, binding: Binding, keys: Container[str]) -> tuple[dict[str, Vote], list[Problem]]:
    """A ballot's votes by key, and why any are not counted."""
    landed: dict[str, list[Vote]] = defaultdict(list)
    problems = []

    def refuse(vote: Vote, why: str) -> None:
        line = f"line {vote.line}: " if vote.line else ""
        problems.append(Problem(ballot.path, f"{line}{vote.judge}'s vote on {vote.finding} is not counted: {why}"))

    for vote in ballot.votes:
        key, _ = binding.votes.get(address(vote.finding), ("", 0))
        if key in keys:
            landed[key].append(vote)
        else:
            refuse(vote, "the finding that it meant is no longer in the log" if key else "there is no such finding")
    for votes in landed.values():
        for vote in votes if len(votes) > 1 else ():
            refuse(vote, "the log was renumbered, and two of the judge's votes now mean one finding")
    return {key: votes[0] for key, votes in landed.items() if len(votes) == 1}, problems


def _stamp(vote: Vote) -> int:
    return zlib.crc32(" ".join([vote.vote, *vote.reason.split()]).encode(errors="replace"))
