"""Opens a contest: whole for a command, or just enough of it for the window's first paint."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.models import Contest, Layout, Vote
from workbench.evidence.runs import read_run
from workbench.operations import backups
from workbench.operations.desk import Desk
from workbench.review.queue import panel_groups

AT_ONCE = 1500  # A contest of up to this many files is read whole in about a tenth of a second.


def read_whole(layout: Layout) -> Contest:
    return read_contest(layout, map(read_run, layout.runs))


@contextlib.contextmanager
def opened(path: Path, url: str | None = None) -> Iterator[Desk]:
    with contextlib.closing(Desk(read_whole(locate(path)), url)) as desk:
        yield desk


def restore_backup(path: Path, url: str | None) -> Path:
    """Returns where the damaged database is kept."""
    try:
        with opened(path, url) as desk:
            raise WorkbenchError(f"The labels in {desk.database} are not damaged. Nothing was changed.")
    except backups.DamagedStore as error:
        return backups.restore(error.file)


def open_quickly(layout: Layout, url: str | None, run: str | None) -> Desk:
    """A large contest comes with one run read: `run`, else the likeliest to head the queue. `adopt` the rest."""
    if sum(source.files for source in layout.runs) > AT_ONCE and len(layout.runs) > 1:
        bare = read_contest(layout, [])
        sources = {source.id: source for source in layout.runs}
        first = sources.get(run or _most_contested(bare), layout.runs[0])
        desk = Desk(replace(bare, runs=(read_run(first),)), url)
        # Telling a renamed run from another, or naming a contest that a shared database lacks, takes every run.
        named = desk.travels or bare.rules.id or desk.review.ledger.events or first == layout.runs[0]
        if named and not desk.review.doubtful:
            return desk
        desk.close()
    return Desk(read_whole(layout), url)


def _most_contested(contest: Contest) -> str:
    votes: dict[str, list[Vote]] = defaultdict(list)
    for ballot in contest.ballots:
        for vote in ballot.votes:
            votes[vote.finding].append(vote)
    return next(iter(panel_groups(votes, len(contest.ballots))), "").rpartition("/")[0]
