"""What scoring needs of a review, and no more. It is small enough to hand to a job at every label."""

import functools
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from workbench.evidence.models import Ballot, Choice, Identity, Log, Method, Run, Stance, Verdict, Vote
from workbench.evidence.vocabulary import address
from workbench.review.items import Item
from workbench.review.queue import Group
from workbench.review.review import Review


class Entry(Struct, frozen=True, gc=False, array_like=True):
    """One finding."""

    key: str
    run: str
    title: str
    stance: Stance | None  # None for one that every agent missed, which is no run's.
    verified: bool  # It names a method.
    label: Verdict | None
    provisional: bool | None  # Whether a unanimous panel's standing vote is `real`.
    blocking: bool
    bug: str
    panel: Group
    votes: tuple[Vote, ...]

    @property
    def truth(self) -> bool | None:
        """Whether it is real, going by labels alone."""
        return None if self.label in (None, "unsure") else self.label == "real"

    @property
    def stands(self) -> bool | None:
        """Whether it is real, going by what stands for it."""
        return self.truth if self.label else self.provisional


class Contestant(Struct, frozen=True):
    """One run."""

    id: str
    screens: Run  # Only what tells where it went.
    finished: bool
    identity: Identity | None  # None while sealed.

    @property
    def stack(self) -> str:
        """A run that the identities do not name is a stack of its own."""
        return (self.identity and " ".join((self.identity.stack or self.identity.model).split())) or self.id


class Sheet(Struct, frozen=True):
    entries: list[Entry]
    runs: list[Contestant]
    ballots: list[Ballot]  # Without their votes, which the entries have.
    stops: tuple[str, ...]
    families: dict[str, str]  # By bug.
    tickets: dict[str, str]  # By key.
    twins: list[tuple[str, str]]  # Keys of findings that may be one bug.
    withheld: int  # How many findings' votes were left out.

    @property
    def unblinded(self) -> bool:
        return any(run.identity for run in self.runs)

    @property
    def stacks(self) -> dict[str, list[Contestant]]:
        stacks: dict[str, list[Contestant]] = {}
        for run in self.runs if self.unblinded else ():
            stacks.setdefault(run.stack, []).append(run)
        return stacks


def sheet_of(
    review: Review,
    identities: Mapping[str, Identity] | None = None,
    twins: Mapping[str, Sequence[str]] | None = None,
    shows_votes: Callable[[Item], bool] = lambda _: True,
) -> Sheet:
    """Without `identities`, nothing that comes of it can give a stack away. `twins` is from `likely_twins`."""
    entries = [_entry(item, shows_votes(item)) for item in review.items.values()]
    withheld = sum(entry.panel != "unjudged" and not entry.votes for entry in entries)
    failed = set(map(address, review.contest.rules.unfinished))
    runs = [
        Contestant(
            run.id,
            _screens(run),
            _left_a_log(run)
            and address(run.id) not in failed
            and not review.ledger.current("unfinished", review.run_keys[run.id]),
            (identities or {}).get(run.id),
        )
        for run in review.contest.runs
    ]
    return Sheet(
        entries,
        runs,
        [replace(ballot, votes=(), ranking=() if withheld else ballot.ranking) for ballot in review.ballots],
        tuple(dict.fromkeys(review.contest.rules.stops)),
        dict(review.ledger.every("family", str)),
        dict(review.ledger.every("ticket", str)),
        [(key, twin) for key, others in (twins or {}).items() for twin in others if not review.told_apart(key, twin)],
        withheld,
    )


def _screens(run: Run) -> Run:
    first = {capture.screen or capture.id: capture for capture in reversed(run.captures)}
    logs = tuple(Log(log.path, "", blocks=log.blocks) for log in run.logs)
    return Run(run.id, "", tuple(reversed(first.values())), logs=logs)


def _left_a_log(run: Run) -> bool:
    return bool(run.findings) or any(log.text.strip() for log in run.logs)


@functools.lru_cache(1024)
def _bare(judge: str, choice: Choice, method: Method | None) -> Vote:
    """Only what is scored."""
    return Vote(judge, "", choice, method)


def _entry(item: Item, shown: bool) -> Entry:
    finding, label, provisional = item.finding, item.label, item.provisional
    return Entry(
        item.key,
        finding.run,
        finding.title,
        None if item.missed else finding.stance,
        bool(finding.method),
        label.ruling.verdict if label else None,
        provisional == "real" if provisional and shown else None,
        bool(label and label.ruling.severity == "blocking"),
        item.bug_id,
        item.panel,
        tuple(_bare(vote.judge, vote.vote, vote.method) for vote in item.votes) if shown else (),
    )
