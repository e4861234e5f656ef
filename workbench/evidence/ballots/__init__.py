"""Judges' ballots. JSON and spreadsheet ballots count as they are; those in prose (`prose`) wait for the trustee."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence import vocabulary
from workbench.evidence.ballots import json_ballot, sheet_ballot
from workbench.evidence.ballots.written import Written
from workbench.evidence.documents import EMPTY
from workbench.evidence.models import Ballot, Problem, Vote

_READERS = {".json": json_ballot.read, ".csv": sheet_ballot.read, ".tsv": sheet_ballot.read}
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
            by_judge.setdefault(judge, (paper, []))[1].extend(_votes(judge, paper, faults))
        ballots += [
            Ballot(judge, path, tuple(votes), paper.model, paper.family, paper.ranking)
            for judge, (paper, votes) in by_judge.items()
        ]
        problems += [Problem(path, fault) for fault in faults]
    return _without_doubles(ballots, problems), tuple(problems)


def _votes(judge: str, paper: Written, faults: list[str]) -> list[Vote]:
    votes = []
    for mark in paper.marks:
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
            votes.append(Vote(judge, mark.finding, choice, vocabulary.method(mark.method), mark.reason, mark.line))
    return votes


def _without_doubles(ballots: list[Ballot], problems: list[Problem]) -> tuple[Ballot, ...]:
    """Nobody can say which of a judge's two votes on one finding was meant, so neither counts."""
    places: dict[tuple[str, str], list[tuple[str, Vote]]] = defaultdict(list)
    for ballot in ballots:
        for vote in ballot.votes:
            places[vote.judge, vocabulary.address(vote.finding)].append((ballot.path, vote))
    doubled = set()
    for (first_path, first), *others in places.values():
        for path, vote in others:
            doubled |= {first, vote}
            where = f"line {first.line}" if path == first_path else f"{first_path}, line {first.line}"
            message = f"line {vote.line}: {vote.judge} has already voted on {vote.finding} ({where})."
            problems.append(Problem(path, f"{message} Neither vote is counted; remove one."))
    return tuple(replace(each, votes=tuple(vote for vote in each.votes if vote not in doubled)) for each in ballots)
