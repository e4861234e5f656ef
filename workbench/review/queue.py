"""The queue's groups, and the order within them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from workbench.base.precedence import giving_way
from workbench.evidence.models import Vote
from workbench.review.keys import digest

Group = Literal["stale", "disputed", "split", "design-intent", "incomplete", "unjudged", "spot-check", "unanimous"]
GROUPS: tuple[Group, ...] = get_args(Group)
SMALLEST_PANEL = 3


def panel_groups(votes: Mapping[str, Sequence[Vote]], judges: int) -> dict[str, Group]:
    """Each key's group going by the votes alone, in the order to review them. `votes` is in log order."""
    groups = {key: _group(cast, judges) for key, cast in giving_way(votes.items())}
    unanimous = sorted((key for key, group in groups.items() if group == "unanimous"), key=digest)
    groups.update(dict.fromkeys(unanimous[: max(2, math.ceil(len(unanimous) / 10))], "spot-check"))
    ranks = {key: (GROUPS.index(group), margin(votes[key])) for key, group in giving_way(groups.items())}
    return {key: groups[key] for key in sorted(groups, key=ranks.__getitem__)}


def _group(votes: Sequence[Vote], judges: int) -> Group:
    cast = {vote.vote for vote in votes}
    if not cast:
        return "unjudged"
    if {"real", "not-a-bug"} <= cast:
        return "split"
    if "design-intent" in cast:
        return "design-intent"
    return "incomplete" if "unsure" in cast or len(votes) < max(judges, SMALLEST_PANEL) else "unanimous"


def lead(votes: Sequence[Vote]) -> int:
    """How many more judges said `real` than `not-a-bug`."""
    return sum((vote.vote == "real") - (vote.vote == "not-a-bug") for vote in votes)


def margin(votes: Sequence[Vote]) -> int:
    return abs(lead(votes))


def minority_first(votes: Sequence[Vote]) -> list[Vote]:
    tally = Counter(vote.vote for vote in votes)
    return sorted(votes, key=lambda vote: (tally[vote.vote], vote.vote))
