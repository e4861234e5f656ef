"""The blind panel: each seat votes on every finding, then ranks the runs, and leaves an ordinary ballot."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from workbench.base.errors import WorkbenchError
from workbench.evidence.leaks import Mask
from workbench.evidence.models import Choice, Finding
from workbench.evidence.vocabulary import address
from workbench.judging import ballots, journal, shapes
from workbench.judging.briefs import Brief, Exhibits, as_written, instructions
from workbench.judging.calls import Call
from workbench.judging.seats import Seat
from workbench.judging.task import Task
from workbench.review.keys import digest
from workbench.review.review import Review

# The reason comes first, so that the vote follows from it.
VOTE = shapes.record(
    reason=shapes.WORDS,
    method=shapes.one_of(["re-observe", "math-check", "source-check", "none"]),
    vote=shapes.one_of(get_args(Choice)),
)
RANKING = "the ranking"


@dataclass
class Judge:
    """A seat, with what its ballot already holds and what it has yet to be asked."""

    seat: Seat
    name: str
    file: Path
    cast: dict[str, str] = field(default_factory=dict)  # Votes by today's address.
    used: set[str] = field(default_factory=set)  # Normal addresses that the ballot cannot take another vote on.
    ranked: bool = False
    edited: bool = False  # Someone has changed the ballot, so it is theirs now.
    calls: list[Call] = field(default_factory=list)  # Each is about one address.


@dataclass(kw_only=True)
class Panel(Task):
    judges: list[Judge]
    runs: dict[str, list[Finding]]  # Those to rank, shuffled. The findings' titles are masked.
    contest: str

    def calls(self, *, forecast: bool = False) -> list[Call]:
        votes = [
            call for calls in itertools.zip_longest(*(each.calls for each in self.judges)) for call in calls if call
        ]
        return votes + [call for judge in self.judges if (call := self._ranking(judge, forecast))]

    def _ranking(self, judge: Judge, forecast: bool) -> Call | None:
        if judge.ranked or len(self.runs) < 2:
            return None
        entries = {call.about: journal.entry(call.id) for call in judge.calls}
        votes = judge.cast | {about: entry.answer["vote"] for about, entry in entries.items() if entry.answer}
        ready = votes and all(entry.answer or entry.fault for entry in entries.values())
        if not (ready or (forecast and any(self.retry or not entry.fault for entry in entries.values()))):
            return None
        listed = []
        for alias, findings in zip(self._aliases, self.runs.values(), strict=True):
            lines = [
                f"- {each.title} ({each.stance}, method: {each.method or 'none'}). "
                f"Your vote: {votes.get(each.address, 'none')}"
                for each in findings
            ]
            listed.append("\n".join([f"# Run {alias}", *(lines or ["It has no findings."])]))
        brief = Brief(
            instructions("rank"), ("\n\n".join(listed),), shapes.record(ranking=shapes.ordering(self._aliases))
        )
        subject = digest("rank", self.contest, *([each.fingerprint for each in run] for run in self.runs.values()))
        return Call.of(judge.seat, subject, RANKING, brief)

    @property
    def _aliases(self) -> list[str]:
        letters = (itertools.product("ABCDEFGHIJKLMNOPQRSTUVWXYZ", repeat=length) for length in itertools.count(1))
        return ["".join(each) for each in itertools.islice(itertools.chain.from_iterable(letters), len(self.runs))]

    def finish(self) -> list[str]:
        written, refusals = [], []
        for judge in self.judges:
            votes = {call.about: journal.entry(call.id) for call in judge.calls}
            call = self._ranking(judge, forecast=False)
            ranking = journal.entry(call.id) if call else journal.Entry()
            names = dict(zip(self._aliases, self.runs, strict=True))
            order = [names[alias] for alias in (ranking.answer or {}).get("ranking", ())]
            try:
                if ballots.add_to(judge.file, judge.name, judge.seat, votes, order, ranking):
                    written.append(str(judge.file))
            except WorkbenchError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]
        return written


def _seat_judges(review: Review, seats: list[Seat]) -> Iterator[Judge]:
    """Each seat with the ballot that it began earlier, or with a name and a file that no ballot has."""
    root = Path(review.contest.layout.root)
    cast: dict[str, dict[str, str]] = defaultdict(dict)
    for item in review.items.values():
        for vote in item.votes:
            cast[vote.judge][item.finding.address] = vote.vote
    papers = [(ballot, ballots.read(root / ballot.path)) for ballot in review.ballots]
    taken = {ballot.judge.casefold() for ballot in review.ballots}
    taken |= {file.stem.casefold() for file in root.glob("judges/*")}
    for seat in seats:
        for ballot, paper in papers:
            if paper.get("seat") == ballots.mark(seat):
                votes, edited = cast[ballot.judge], not ballots.is_untouched(root / ballot.path, paper)
                # Once a log is renumbered or a run renamed, what the ballot calls by that name may be another.
                used = {address(each) for each in (*votes, *(vote.finding for vote in ballot.votes))}
                renamed = list(ballot.ranking) != paper.get("ranking")
                ranked = edited or renamed or review.runs.keys() <= set(ballot.ranking)
                yield Judge(seat, ballot.judge, root / ballot.path, votes, used, ranked, edited)
                break
        else:
            stem = "".join(each if each.isalnum() else "-" for each in seat.agent or seat.model)
            name = next(name for n in itertools.count(1) if (name := f"{stem}-seat-{n}").casefold() not in taken)
            taken.add(name.casefold())
            yield Judge(seat, name, root / "judges" / f"{name}.json")


def convene(review: Review, seats: list[Seat], mask: Mask, **terms: Any) -> Panel:
    rules, runs = review.contest.rules, [run for run in review.contest.runs if review.in_focus(run.id)]
    contest = digest(rules.id, rules.app)
    judges = list(_seat_judges(review, seats))
    repeats = Counter[str]()
    for run in runs:
        exhibits = Exhibits(run, mask)
        for finding in run.findings:
            repeats[finding.fingerprint] += 1
            subject = digest("vote", contest, finding.fingerprint, repeats[finding.fingerprint])
            asked = [judge for judge in judges if not judge.edited and address(finding.address) not in judge.used]
            if asked:
                parts = exhibits.with_text(rules.app, as_written(run, finding), finding)
                brief = Brief(instructions("vote"), tuple(parts), VOTE, needs_source=True)
                for judge in asked:
                    judge.calls.append(Call.of(judge.seat, subject, finding.address, brief))
    shuffled = sorted(runs, key=lambda run: digest(*(each.fingerprint for each in run.findings)))
    ranked = {run.id: [_titled(each, mask) for each in run.findings] for run in shuffled}
    holds = "the findings, their trees and the actions around them, with names masked"
    task = Panel(holds=holds, judges=judges, runs=ranked, contest=contest, **terms)
    for judge in judges:
        if judge.edited:
            task.notes.append(
                f"{judge.file.name} has been edited, so nothing is added to it. Add a seat to ask afresh."
            )
        elif not judge.calls:
            task.notes.append(f"{judge.file.name} is left as it is. For a fresh opinion, name the model once more.")
    return task


def _titled(finding: Finding, mask: Mask) -> Finding:
    title = mask.apply(" ".join(finding.title.split())[:300])
    return Finding(finding.run, finding.id, title, finding.stance, finding.method, fingerprint=finding.fingerprint)
