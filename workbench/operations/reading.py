"""Reading for a background job. It comes in a run at a time, so that no one message holds up the window."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.models import Contest, Run, RunSource
from workbench.evidence.runs import examine, read_run


def read_without_runs(path: Path) -> Contest:
    """A job of its own, since long ballots would leave the process large for as long as the runs take."""
    return read_contest(locate(path), [])


def read_runs(sources: Sequence[RunSource]) -> Iterator[Run]:
    yield from map(read_run, sources)


def check_runs(sources: Sequence[RunSource]) -> Iterator[Run]:
    """Each run with every file checked, and with only what that can change."""
    for source in sources:
        run, _ = examine(read_run(source))
        yield Run(run.id, run.folder, run.captures, problems=run.problems)
