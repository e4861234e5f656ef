"""Ties each vote to a finding's key, so that it stays with the finding that the judge saw."""

import string
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from workbench.base.precedence import giving_way
from workbench.evidence.models import Ballot, Problem, Vote
from workbench.evidence.vocabulary import address

_PUNCTUATION = (string.punctuation + string.whitespace).encode()


class Bound(Struct, frozen=True, array_like=True, gc=False):
    key: str
    vote: str
    reason: int  # A checksum of its words; 0 for none.


class Binding(Struct, frozen=True):
    """A `binding` event, on a judge's name: what the ballot's addresses meant when it was first seen."""

    votes: dict[str, Bound] = field(default_factory=dict)  # By normal address.
    runs: dict[str, str] = field(default_factory=dict)  # Name in the ranking: the run's key.
    path: str = ""


class Addresses(NamedTuple):
    """The contest as it is now."""

    findings: Mapping[str, str]  # Keys by normal address.
    runs: Mapping[str, str]  # Keys by name.


def inherited_binding(ballot: Ballot, gone: Iterable[Binding]) -> Binding:
    """For a judge with none: that of a judge who has gone from the same file, since the name was respelled."""
    same_file = (each for each in gone if each.path == ballot.path)
    return max(same_file, key=lambda each: _fit(ballot, each.votes), default=Binding())


def on_runs_read(ballot: Ballot, earlier: Binding, now: Addresses) -> Ballot:
    """A ballot less its votes on runs that are yet to be read, which would all seem to speak for `earlier`."""
    keys = set(now.findings.values())
    places = {*now.findings, *(place for place, bound in earlier.votes.items() if bound.key in keys)}
    return replace(ballot, votes=tuple(vote for vote in giving_way(ballot.votes) if address(vote.finding) in places))


def bind(ballot: Ballot, earlier: Binding, now: Addresses) -> Binding:
    """A ballot keeps the meaning that it had, unless it reads better as written anew for today's addresses."""
    if any(now.findings.get(place, bound.key) != bound.key for place, bound in earlier.votes.items()):
        by_key = {bound.key: bound for bound in earlier.votes.values()}
        as_now = _fit(ballot, {place: by_key[key] for place, key in now.findings.items() if key in by_key})
        as_then = _fit(ballot, earlier.votes)
        # Where both fit alike, reasons that are all new show that the judge has been asked again.
        if as_then < as_now or (as_then == as_now and not as_then[1] and any(vote.reason for vote in ballot.votes)):
            earlier = Binding()
    votes = {
        place: Bound(key, vote.vote, _stamp(vote.reason))
        for vote in giving_way(ballot.votes)
        for place in [address(vote.finding)]
        if (key := earlier.votes[place].key if place in earlier.votes else now.findings.get(place))
    }
    runs = {name: key for name in ballot.ranking if (key := earlier.runs.get(name) or now.runs.get(name))}
    return Binding(votes, runs, ballot.path)


def extended(earlier: Binding, part: Binding) -> Binding:
    """What to store of a ballot `on_runs_read`. It only adds, since it takes every run to overturn a binding."""
    if any(earlier.votes.get(place, bound).key != bound.key for place, bound in part.votes.items()):
        return earlier
    return Binding(part.votes | earlier.votes, part.runs | earlier.runs, part.path)


def _fit(ballot: Ballot, expected: Mapping[str, Bound]) -> tuple[int, int]:
    """How many of a ballot's votes and reasons are as expected at their addresses, and how many of its reasons."""
    pairs = [(vote, bound) for vote in ballot.votes if (bound := expected.get(address(vote.finding)))]
    reasons = sum(bool(bound.reason) and _stamp(vote.reason) == bound.reason for vote, bound in pairs)
    return reasons + sum(vote.vote == bound.vote for vote, bound in pairs), reasons


def place_votes(ballot: Ballot, binding: Binding, keys: Container[str]) -> tuple[dict[str, Vote], Iterator[Problem]]:
    """A ballot's votes by key, and why any are not counted."""
    bounds = (binding.votes.get(address(vote.finding)) for vote in giving_way(ballot.votes))
    meant = [bound.key if bound else "" for bound in bounds]
    count = Counter(meant)
    landed = {key: vote for key, vote in zip(meant, ballot.votes, strict=True) if key in keys and count[key] == 1}

    def refusal(key: str, vote: Vote) -> Problem:
        if key in keys:
            why = "the log was renumbered, and two of the judge's votes now mean one finding"
        else:
            why = "the finding that it meant is no longer in the log" if key else "there is no such finding"
        line = f"line {vote.line}: " if vote.line else ""
        return Problem(ballot.path, f"{line}{vote.judge}'s vote on {vote.finding} is not counted: {why}")

    return landed, (refusal(key, vote) for key, vote in zip(meant, ballot.votes, strict=True) if key not in landed)


def _stamp(reason: str) -> int:
    return zlib.crc32(reason.encode(errors="replace").lower().translate(None, _PUNCTUATION))
