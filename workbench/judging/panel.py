"""The blind panel: each seat votes on every finding, then ranks the runs, and leaves an ordinary ballot."""

import hashlib
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from workbench.base.files import write_whole
from workbench.evidence.leaks import Mask
from workbench.evidence.models import Ballot, Choice, Finding, Run
from workbench.evidence.vocabulary import address
from workbench.judging import journal, shapes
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
_USAGE = {
    "input_tokens": "input",
    "output_tokens": "output",
    "cache_write_tokens": "cache_write",
    "cache_read_tokens": "cache_read",
}


@dataclass
class Judge:
    """A seat, with what its ballot already holds and what it has yet to be asked."""

    seat: Seat
    name: str
    file: Path
    cast: dict[str, str] = field(default_factory=dict)  # Votes by today's address.
    ranked: bool = False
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
        return [str(judge.file) for judge in self.judges if self._write(judge)]

    def _write(self, judge: Judge) -> bool:
        """A ballot of ours that lacks votes gains them. Nothing that a ballot already says is changed."""
        ballot = _own_ballot(judge.file) if judge.file.exists() else _blank(judge)
        if ballot is None:
            return False
        there = {address(vote["finding"]) for vote in ballot["votes"]}
        entries = {call.about: journal.entry(call.id) for call in judge.calls if address(call.about) not in there}
        votes = [_vote(about, entry) for about, entry in entries.items() if entry.answer]
        paid = [entry for entry in entries.values() if entry.answer]
        ranking = self._ranking(judge, forecast=False)
        if ranking and not ballot.get("ranking") and (entry := journal.entry(ranking.id)).answer:
            names = dict(zip(self._aliases, self.runs, strict=True))
            ballot["ranking"] = [names[alias] for alias in entry.answer["ranking"]]
            paid.append(entry)
        if not paid:
            return False
        ballot["votes"] += votes
        ballot["model"] = ballot["model"] or paid[0].model
        briefs = "".join(sorted(str(vote.get("brief_sha256")) for vote in ballot["votes"]))
        ballot["brief_sha256"] = hashlib.sha256(briefs.encode()).hexdigest()
        usage = sum((entry.usage for entry in paid), journal.Usage())
        for name, part in _USAGE.items():
            ballot[name] = None if judge.seat.agent else (ballot.get(name) or 0) + getattr(usage, part)
        before = ballot.get("cost")
        ballot["cost"] = None if before is None or usage.cost is None else round(before + float(usage.cost), 6)
        judge.file.parent.mkdir(exist_ok=True)
        write_whole(judge.file, f"{json.dumps(ballot, indent=2, ensure_ascii=False)}\n".encode(errors="replace"))
        return True


def _mark(seat: Seat) -> dict[str, Any]:
    return {"asked": seat.model, "agent": seat.agent, "number": seat.number, "effort": seat.effort}


def _blank(judge: Judge) -> dict[str, Any]:
    seat = judge.seat
    about = {"judge": judge.name, "model": "", "family": seat.family, "effort": seat.effort, "seat": _mark(seat)}
    return about | {"brief_sha256": "", **dict.fromkeys(_USAGE), "cost": 0, "ranking": [], "votes": []}


def _vote(about: str, entry: journal.Entry) -> dict[str, Any]:
    answer = entry.answer or {}
    method = None if answer["method"] == "none" else answer["method"]
    vote = {"finding": about, "vote": answer["vote"], "method": method, "reason": answer["reason"]}
    return vote | {"opened": entry.opened, "model": entry.model, "brief_sha256": entry.brief}


def _own_ballot(file: Path) -> dict[str, Any] | None:
    """The ballot, if the workbench wrote it and it can still be added to."""
    try:
        ballot: dict[str, Any] = json.loads(file.read_bytes())
        sound = all(isinstance(vote["finding"], str) for vote in ballot["votes"]) and "model" in ballot
        counts = all(isinstance(ballot.get(name), int | float | None) for name in (*_USAGE, "cost"))
        return ballot if sound and counts and "seat" in ballot and not file.is_symlink() else None
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _seat_judges(review: Review, seats: list[Seat]) -> Iterator[tuple[Judge, Ballot | None]]:
    """Each seat with the ballot that it began earlier, or with a name and a file that no ballot has."""
    root = Path(review.contest.layout.root)
    ours = [(own["seat"], ballot) for ballot in review.ballots if (own := _own_ballot(root / ballot.path))]
    taken = {ballot.judge.casefold() for ballot in review.ballots}
    taken |= {file.stem.casefold() for file in root.glob("judges/*")}
    for seat in seats:
        if earlier := next((ballot for mark, ballot in ours if mark == _mark(seat)), None):
            yield Judge(seat, earlier.judge, root / earlier.path, ranked=bool(earlier.ranking)), earlier
            continue
        stem = "".join(each if each.isalnum() else "-" for each in seat.agent or seat.model)
        name = next(name for n in itertools.count(1) if (name := f"{stem}-seat-{n}").casefold() not in taken)
        taken.add(name.casefold())
        yield Judge(seat, name, root / "judges" / f"{name}.json"), None


def convene(review: Review, seats: list[Seat], mask: Mask, **terms: Any) -> Panel:
    rules, runs = review.contest.rules, [run for run in review.contest.runs if review.in_focus(run.id)]
    contest = digest(rules.id, rules.app)
    cast: dict[str, dict[str, str]] = defaultdict(dict)
    for item in review.items.values():
        for vote in item.votes:
            cast[vote.judge][item.finding.address] = vote.vote
    judges, closed = [], []
    for judge, ballot in _seat_judges(review, seats):
        judge.cast = cast[judge.name]
        judges.append(judge)
        # After a renumbering, an address that the ballot has used may mean another finding, and cannot be used twice.
        closed.append(
            {address(each) for each in (*judge.cast, *(vote.finding for vote in (ballot.votes if ballot else ())))}
        )
    repeats = Counter[str]()
    for run in runs:
        exhibits = Exhibits(run, mask)
        for finding in run.findings:
            repeats[finding.fingerprint] += 1
            subject = digest("vote", contest, finding.fingerprint, repeats[finding.fingerprint])
            asked = [judge for judge, used in zip(judges, closed, strict=True) if address(finding.address) not in used]
            if asked:
                brief = _brief(rules.app, run, finding, exhibits, mask)
                for judge in asked:
                    judge.calls.append(Call.of(judge.seat, subject, finding.address, brief))
    shuffled = sorted(runs, key=lambda run: digest(*(each.fingerprint for each in run.findings)))
    ranked = {run.id: [_titled(each, mask) for each in run.findings] for run in shuffled}
    holds = "the findings, their trees and the actions around them, with names masked"
    return Panel(holds=holds, judges=judges, runs=ranked, contest=contest, **terms)


def _titled(finding: Finding, mask: Mask) -> Finding:
    title = mask.apply(" ".join(finding.title.split())[:300])
    return Finding(finding.run, finding.id, title, finding.stance, finding.method, fingerprint=finding.fingerprint)


def _brief(app: str, run: Run, finding: Finding, exhibits: Exhibits, mask: Mask) -> Brief:
    opening = f"# The finding{f', in the app {app}' if app else ''}\n\n{as_written(run, finding)}"
    return Brief(instructions("vote"), (mask.apply(opening), *exhibits.of(finding)), VOTE, needs_source=True)
