"""Opens a contest: whole for a command, or just enough of it for the window's first paint."""

import contextlib
import itertools
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.models import Contest, Layout, Vote
from workbench.evidence.runs import read_run
from workbench.evidence.vocabulary import address
from workbench.operations import backups
from workbench.operations.desk import Desk
from workbench.review.queue import panel_groups

AT_ONCE = 1500  # A contest of up to this many files is read whole in about a tenth of a second.
BALLOTS_AT_ONCE = 1_000_000  # And so are ballots of this many bytes.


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
    long_ballots = _ballot_bytes(layout) > BALLOTS_AT_ONCE
    if len(layout.runs) > 1 and (long_ballots or _has_many_files(layout)):
        bare = read_contest(layout, [], with_ballots=not long_ballots)
        named = {name: each for each in layout.runs for name in (address(each.id), each.id)}
        first = named.get(run or _most_contested(bare), layout.runs[0])
        desk = Desk(replace(bare, runs=(read_run(first),)), url)
        if not desk.review.doubtful:  # Telling a renamed run from another takes every run.
            return desk
        desk.close()
    return Desk(read_whole(layout), url)


def _has_many_files(layout: Layout) -> bool:
    folders = (run.folder for run in layout.runs if not os.path.islink(run.folder))
    counts = (len(files) for folder in folders for _, _, files in os.walk(folder))
    return any(total > AT_ONCE for total in itertools.accumulate(counts))


def _ballot_bytes(layout: Layout) -> int:
    with contextlib.suppress(OSError):  # Reading them names the cause.
        return sum(file.lstat().st_size for file in Path(layout.root, "judges").iterdir())
    return 0


def _most_contested(contest: Contest) -> str:
    votes: dict[str, list[Vote]] = defaultdict(list)
    for ballot in contest.ballots:
        for vote in ballot.votes:
            votes[address(vote.finding)].append(vote)
    return next(iter(panel_groups(votes, len(contest.ballots))), "").rpartition("/")[0]
