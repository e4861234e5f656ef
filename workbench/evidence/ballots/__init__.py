"""Judges' ballots. JSON and spreadsheet ballots count as they are; those in prose (`prose`) wait for the trustee."""

import functools
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.base.packing import zipped
from workbench.evidence import vocabulary
from workbench.evidence.ballots import json_ballot, sheet_ballot
from workbench.evidence.ballots.written import Written
from workbench.evidence.documents import EMPTY
from workbench.evidence.models import Ballot, Problem, Vote

_READERS = {".json": json_ballot.read, ".csv": sheet_ballot.read, ".tsv": sheet_ballot.read}
_ZIPPED_TOGETHER = 256  # With fewer, zlib drops and retakes the interpreter so often that other threads starve.
_UNREAD = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".rtf", ".pdf", ".jsonl", ".yaml", ".yml")


def is_ballot(path: str) -> bool:
    """Whether a path from the contest's folder is where a judge's votes would be."""
    return path.startswith("judges/") and (is_prose(path) or PurePosixPath(path).suffix.lower() in _READERS)


def is_prose(path: str) -> bool:
    file = PurePosixPath(path)
    return file.suffix.lower() in (".md", ".markdown", ".txt") and file.stem.lower() != "readme"


def read_ballots(files: Mapping[str, str]) -> tuple[tuple[Ballot, ...], tuple[Problem, ...]]:
    """One ballot for each judge in each file, from the files' texts by path."""
    ballots: list[Ballot] = []
    problems: list[Problem] = []
    spellings: dict[str, str] = {}
    shared = functools.cache(str)  # One copy of each address, whoever writes it.
    for path, text in files.items():
        file = PurePosixPath(path)
        if is_prose(path) and not text.strip():
            problems.append(Problem(path, EMPTY))
        if file.suffix.lower() in _UNREAD:
            problems.append(Problem(path, "No vote in this kind of file is counted. Save it as CSV, JSON or Markdown."))
        if file.suffix.lower() not in _READERS or file.stem.lower() == "readme":
            continue
        try:
            papers, faults = _READERS[file.suffix.lower()](text)
        except WorkbenchError as error:
            papers, faults = [], [str(error)]
        by_judge: dict[str, tuple[Written, list[Vote]]] = {}
        for paper in papers:
            name = paper.judge or file.stem
            judge = spellings.setdefault(vocabulary.address(name).rstrip("."), name)
            by_judge.setdefault(judge, (paper, []))[1].extend(_votes(judge, paper, faults, shared))
        ballots += [
            Ballot(judge, path, tuple(votes), paper.model, paper.family, paper.ranking)
            for judge, (paper, votes) in by_judge.items()
        ]
        problems += [Problem(path, fault) for fault in faults]
    return _without_doubles(ballots, problems), tuple(problems)


def _votes(judge: str, paper: Written, faults: list[str], shared: Callable[[str], str]) -> list[Vote]:
    votes = []
    for number, mark in enumerate(paper.marks):
        if not (place := number % _ZIPPED_TOGETHER):
            reasons = zipped([each.reason for each in paper.marks[number : number + _ZIPPED_TOGETHER]])
        if not mark.vote:
            continue
        choice = vocabulary.choice(mark.vote)
        if not mark.finding:
            faults.append(f"line {mark.line}: {judge}'s vote names no finding, so it is not counted.")
        elif choice is None:
            faults.append(
                f"line {mark.line}: {judge}'s vote “{mark.vote[:80]}” on {mark.finding} is not counted. "
                "Write real, not-a-bug, design-intent or unsure."
            )
        else:
            method = vocabulary.method(mark.method)
            votes.append(Vote(judge, shared(mark.finding), choice, method, mark.line, reasons, place))
    return votes


def _without_doubles(ballots: list[Ballot], problems: list[Problem]) -> tuple[Ballot, ...]:
    """Nobody can say which of a judge's two votes on one finding was meant, so neither counts."""
    doubled = set()
    for judge in dict.fromkeys(ballot.judge for ballot in ballots):
        places: dict[str, tuple[str, Vote]] = {}
        for cast in ((each.path, vote) for each in ballots if each.judge == judge for vote in each.votes):
            path, vote = cast
            if (earlier := places.setdefault(vocabulary.address(vote.finding), cast)) is not cast:
                first_path, first = earlier
                doubled |= {first, vote}
                where = f"line {first.line}" if path == first_path else f"{first_path}, line {first.line}"
                message = f"line {vote.line}: {judge} has already voted on {vote.finding} ({where})."
                problems.append(Problem(path, f"{message} Neither vote is counted; remove one."))
    if doubled:
        ballots = [replace(each, votes=tuple(vote for vote in each.votes if vote not in doubled)) for each in ballots]
    return tuple(ballots)
