"""Confirmed bugs as a key for later runs. A judge's matches are proposals, which only the trustee can accept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct

from workbench.base.errors import WorkbenchError
from workbench.evidence.leaks import Mask
from workbench.evidence.models import Finding, Run
from workbench.judging import journal, shapes
from workbench.judging.briefs import Brief, as_written, instructions, shortened
from workbench.judging.calls import Call
from workbench.judging.prompts import gives_away
from workbench.judging.seats import Seat
from workbench.judging.task import Task
from workbench.review.events import Event
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.keys import digest
from workbench.review.review import Review
from workbench.review.statements import Ruling, Severity

LONGEST_TEXT = 4000


class Bug(Struct, frozen=True):
    """One entry of the key."""

    name: str
    title: str
    finding: str  # The key of a finding that stands for it. Empty where the key is another contest's.
    severity: Severity | None


class Match(Struct, frozen=True):
    """A `proposal` event, on a finding's key: a judge's proposal that it is a bug of the key."""

    bug: Bug
    reason: str
    model: str
    fingerprint: str
    given_away: bool  # The run's task prompt pointed at the bug.


class Paper(NamedTuple):
    """One run's call, with what the names in its brief stand for."""

    call: Call
    bugs: dict[str, Bug]
    findings: dict[str, tuple[str, str]]  # The finding's key and fingerprint.
    given_away: set[str] | None  # As far as the prompt's words tell. None where there is no prompt.

    def giveaways(self) -> set[str]:
        if self.given_away is None:
            return set()
        return self.given_away | set((journal.entry(self.call.id).answer or {}).get("given_away", ()))


@dataclass(kw_only=True)
class Grading(Task):
    papers: list[Paper]

    def calls(self, *, forecast: bool = False) -> list[Call]:
        return [paper.call for paper in self.papers]

    def warnings(self) -> list[str]:
        return [
            f"The task prompt of {paper.call.about} gives away “{paper.bugs[name].title}”, so finding it proves little."
            for paper in self.papers
            for name in sorted(paper.giveaways())
        ]

    def matches(self) -> Iterator[tuple[str, Match]]:
        for paper in self.papers:
            entry, given_away, said = journal.entry(paper.call.id), paper.giveaways(), defaultdict(list)
            for row in (entry.answer or {}).get("matches", ()):
                if row["same_place"] and row["same_behaviour"] and row["bug"] in paper.bugs:
                    said[row["finding"]].append(row)
            for name, (row, *others) in said.items():
                key, fingerprint = paper.findings[name]
                if all(other["bug"] == row["bug"] for other in others):
                    yield (
                        key,
                        Match(
                            paper.bugs[row["bug"]], row["reason"], entry.model, fingerprint, row["bug"] in given_away
                        ),
                    )

    def propose(self, pen: Pen) -> list[Event]:
        new = (
            (key, match) for key, match in self.matches() if pen.review.ledger.latest("proposal", key, Match) != match
        )
        return [pen.set("proposal", key, match) for key, match in new if key in pen.review.items]


def _confirmed(item: Item | None) -> bool:
    return bool(item and item.label and item.label.ruling.verdict == "real")


def _key(review: Review, without: str | None) -> dict[Bug, Finding]:
    """Each confirmed bug, in the words of its first finder. `without` is None for another contest's key."""
    found: dict[str, tuple[Bug, Finding]] = {}
    for item in sorted(review.items.values(), key=lambda item: item.missed):
        if item.label and _confirmed(item) and item.finding.run != without and item.bug_id not in found:
            name = item.bug or "-".join([*re.findall(r"\w+", item.finding.title.casefold())[:6], item.key[:4]])
            bug = Bug(name, item.finding.title, "" if without is None else item.key, item.label.ruling.severity)
            found[item.bug_id] = bug, review.as_read[item.key]
    return dict(found.values())


def _place(run: Run, finding: Finding) -> str:
    screens = dict.fromkeys(each.screen or each.id for each in run.captures if each.id in finding.captures)
    return f"Screens: {', '.join(screens) or 'not given'}"


def new_runs(review: Review) -> list[str]:
    """The run that was opened, else those on which nobody has ruled."""
    ruled = {item.finding.run for item in review.items.values() if item.labels}
    focus = review.contest.layout.focus
    return [focus] if focus else [run.id for run in review.contest.runs if run.findings and run.id not in ruled]


def set_papers(
    review: Review, key_from: Review | None, prompts: Mapping[str, str], seat: Seat, mask: Mask, **terms: Any
) -> Grading:
    """`prompts` has the task prompt, or an empty one, for each run to grade."""
    papers, holder = [], key_from or review
    keys = {finding.address: key for key, finding in review.as_read.items()}
    for name, prompt in prompts.items():
        run, key = review.runs[name], _key(holder, None if key_from else name)
        if not key:
            raise WorkbenchError(
                f"There is no answer key for {name}: no other run of {holder.contest.layout.name} has a finding "
                "labelled real. Label some, or name another contest as the key."
            )
        # Sorted, so that the order says nothing about who found what.
        bugs = {f"K{n}": bug for n, bug in enumerate(sorted(key, key=lambda bug: digest(key[bug].fingerprint)), 1)}
        findings = {f"N{n}": finding for n, finding in enumerate(run.findings, 1)}
        if all(review.items[keys[finding.address]].label for finding in run.findings):
            continue
        listed = [_entry(label, key[bug], holder) for label, bug in bugs.items()]
        written = [
            f"## Finding {label}\n{_place(run, each)}\n{shortened(as_written(run, each), LONGEST_TEXT)}"
            for label, each in findings.items()
        ]
        parts = ["# The key", *listed, "# The findings", *written]
        parts += ["# The agent's task prompt", shortened(prompt)] if prompt.strip() else []
        brief = Brief(instructions("grade"), (mask.apply("\n\n".join(parts)),), _shape(list(bugs), list(findings)))
        given_away = {label for label, bug in bugs.items() if gives_away(prompt, bug.title)}
        marks = {label: (keys[each.address], each.fingerprint) for label, each in findings.items()}
        papers.append(
            Paper(Call.of(seat, brief.sha256, name, brief), bugs, marks, given_away if prompt.strip() else None)
        )
    holds = "the key’s bugs, each run’s findings and its task prompt, with names masked"
    task = Grading(holds=holds, papers=papers, **terms)
    task.notes += task.warnings()
    return task


def _entry(label: str, finding: Finding, holder: Review) -> str:
    """Without the verdict, since an agent may have dismissed a real bug."""
    said = shortened("\n".join(filter(None, (finding.observed, finding.hypothesis))), LONGEST_TEXT)
    return f"## Bug {label}: {finding.title}\n{_place(holder.runs[finding.run], finding)}\n{said}"


def _shape(bugs: Sequence[str], findings: Sequence[str]) -> shapes.Shape:
    match = shapes.record(
        finding=shapes.one_of(findings),
        reason=shapes.TEXT,
        bug=shapes.one_of([*bugs, "none"]),
        same_place=shapes.FLAG,
        same_behaviour=shapes.FLAG,
    )
    return shapes.record(
        matches=shapes.several(match) | {"minItems": 1}, given_away=shapes.several(shapes.one_of(bugs))
    )


def proposal(review: Review, item: Item) -> Match | None:
    """The match that waits for the trustee. It lapses when the finding changes or the bug leaves the key."""
    match = None if item.labels else review.ledger.latest("proposal", item.key, Match)
    if match is None or match.fingerprint != item.finding.fingerprint:
        return None
    return match if not match.bug.finding or _confirmed(review.items.get(match.bug.finding)) else None


def accept(pen: Pen, key: str, note: str, *, votes_shown: bool | None) -> list[Event]:
    item = pen.review.items[key]
    match = proposal(pen.review, item)
    if match is None:
        raise WorkbenchError(f"No match is proposed for {item.finding.address}.")
    seen = pen.review.unblinded(pen.reviewer)
    label = pen.label(
        key, Ruling("real", note.strip(), match.bug.severity, votes_shown=votes_shown, identities_shown=seen)
    )
    return [
        label,
        *(pen.same_bug([match.bug.finding, key]) if match.bug.finding else [pen.set("bug", key, match.bug.name)]),
    ]
