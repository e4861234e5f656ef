"""A contest and its ledger put together: every finding with its key, votes, labels and place in the queue."""

import copy
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.base.precedence import giving_way
from workbench.base.waiting import Wait, at_once
from workbench.evidence.models import Capture, Contest, Finding, Problem, Run, Vote
from workbench.evidence.vocabulary import address
from workbench.review import keys
from workbench.review.additions import corrected, placed
from workbench.review.events import Event, encoded
from workbench.review.items import Item, current_labels
from workbench.review.learning import LearnedOrder
from workbench.review.ledger import Ledger
from workbench.review.panel import Panel
from workbench.review.queue import Group, panel_groups
from workbench.review.sections import Sections
from workbench.review.statements import Addition, Correction
from workbench.review.votes import Addresses

# Events of these kinds change which findings there are or who voted on them. Others change only their subject.
STRUCTURAL = frozenset({"roster", "binding", "addition", "transcript", "match", "answer"})


class Review:
    """Plain data: it can be sent to another process, and it never touches the store."""

    def __init__(self, contest: Contest, ledger: Ledger) -> None:
        self.contest = contest
        self.ledger = ledger
        self.on_disk = {run.id: run for run in contest.runs}  # Without their transcripts, which are in the store.
        self._build()

    def _build(self) -> None:
        self.unwritten: list[tuple[str, str, object]] = []  # Rosters and bindings that the next write must carry.
        known = self.known()
        self.run_keys, self.doubtful = keys.match_runs(known, list(self.on_disk.values()))
        self.runs = {name: self._with_transcript(run) for name, run in self.on_disk.items()}
        self.contest = replace(self.contest, runs=tuple(self.runs.values()))
        self._positions: dict[str, dict[str, int]] = {}
        self.as_read = dict(self._findings(known))  # By key, in log order, before corrections.
        self._addresses = {address(finding.address): key for key, finding in self.as_read.items()}
        panel = Panel(self.contest, self.ledger, Addresses(self._addresses, self.run_keys), self._corrected)
        self.ballots, self.papers, self._vote_problems = panel.ballots, panel.papers, panel.problems
        self.unwritten += panel.unwritten
        votes = {key: tuple(panel.votes.get(key, ())) for key in self.as_read}
        groups = panel_groups(votes, panel.seats)
        findings = giving_way(self.as_read.items())
        self.items = {key: self._item(key, finding, votes[key], groups[key]) for key, finding in findings}
        self._learned = LearnedOrder(list(groups), self.items, [ballot.judge for ballot in self.ballots])
        self._sections = Sections(self._learned.keys(), self.items)
        self._by_run: dict[str, list[str]] = {run: [] for run in self.runs}
        for key, finding in self.as_read.items():
            self._by_run[finding.run].append(key)

    def known(self) -> dict[str, keys.KnownRun]:
        """The runs as the store has seen them, by key."""
        return keys.known_runs(e for key in self.ledger.subjects("roster") for e in self.ledger.history("roster", key))

    def _with_transcript(self, run: Run) -> Run:
        if not self.ledger.current("transcript", self.run_keys[run.id]):
            return run
        from workbench.evidence.transcripts import Transcript, joining

        transcript = self.ledger.current("transcript", self.run_keys[run.id])[-1].read(Transcript)
        return joining.with_transcript(run, transcript)

    def _findings(self, known_runs: dict[str, keys.KnownRun]) -> Iterator[tuple[str, Finding]]:
        additions = list(self.ledger.every("addition", Addition))
        for run in giving_way(self.contest.runs):
            run_key = self.run_keys[run.id]
            known = known_runs.get(run_key)
            found = keys.match_findings(run_key, known.entries if known else {}, run.findings)
            if roster := keys.roster_update(known, replace(self.on_disk[run.id], findings=run.findings), found):
                self.unwritten.append(("roster", run_key, encoded(roster)))
            yield from zip(found, run.findings, strict=True)
            added = [(key, placed(addition, run)) for key, addition in additions if addition.run == run_key]
            taken = {finding.id for finding in run.findings} if added else set()
            for key, finding in added:
                # Two trustees who worked apart may each have added a T1.
                yield key, replace(finding, id=f"{finding.id}-{key[:4]}") if finding.id in taken else finding
                taken.add(finding.id)

    def _corrected(self) -> dict[str, Finding]:
        return {key: self._item(key, finding).finding for key, finding in self.as_read.items()}

    def _item(self, key: str, finding: Finding, votes: tuple[Vote, ...] = (), panel: Group = "unjudged") -> Item:
        ledger = self.ledger
        finding = corrected(finding, ledger.latest("correction", key, Correction))
        proofs, bug = tuple(ledger.current("proof", key)), ledger.latest("bug", key, str) or ""
        return Item(key, finding, votes, panel, current_labels(ledger, key), proofs, bug)

    def apply(self, events: Iterable[Event], wait: Wait = at_once) -> bool:
        """Take in events from the store. Returns whether any was new."""
        affected = self.ledger.add(events)
        # A corrected stance can change what a judge's "confirmed" comes to.
        if any(event.kind in STRUCTURAL or (self.papers and event.kind == "correction") for event in affected):
            rebuilt = copy.copy(self)  # This one is still being shown meanwhile.
            wait(rebuilt._build)
            vars(self).update(vars(rebuilt))
        else:
            for key in {event.subject for event in affected if event.subject in self.items}:
                before = self.items[key]
                self.items[key] = after = self._item(key, self.as_read[key], before.votes, before.panel)
                self._learned.relabelled(after)
                self._sections.move(before, after)
        return bool(affected)

    def checked(self, checked: Run) -> None:
        """Take in what verifying a run's files has found."""
        verified = {capture.id: capture for capture in checked.captures}

        def updated(run: Run) -> Run:
            pairs = ((capture, verified.get(capture.id, capture)) for capture in run.captures)
            captures = tuple(replace(old, integrity=new.integrity, damage=new.damage) for old, new in pairs)
            return replace(run, captures=captures, problems=checked.problems)

        if run := self.runs.get(checked.id):
            self.runs[run.id], on_disk = updated(run), self.on_disk[run.id]
            self.on_disk[run.id] = self.runs[run.id] if on_disk is run else updated(on_disk)
            self.contest = replace(self.contest, runs=tuple(self.runs.values()))

    def anchored(self, anchors: Iterable[Event]) -> None:
        """Take in the events that were written for `unwritten`. They record what is so already, so nothing moves."""
        self.ledger.add(anchors)
        self.unwritten = []

    def find(self, text: str) -> Item:
        """The finding at an address. Where one run was opened, its id is enough."""
        named = [run for run in self.runs if self.in_focus(run)]
        for candidate in (text, *(f"{run}/{text}" for run in named if len(named) == 1)):
            if key := self._addresses.get(address(candidate)):
                return self.items[key]
        example = f" Findings are named like {next(iter(self.as_read.values())).address}." if self.as_read else ""
        raise WorkbenchError(f"{self.contest.layout.name} has no finding “{text}”.{example}")

    @property
    def sections(self) -> Sections:
        order = self._learned.keys()
        if self._sections.order is not order:
            self._sections = Sections(order, self.items)
        return self._sections

    def queue(self) -> list[Item]:
        """Every finding that has no current label, in the order to review them."""
        return [self.items[key] for key in self.sections.waiting()]

    def items_of(self, run: str) -> list[Item]:
        return [self.items[key] for key in self._by_run.get(run, ())]

    def orphans(self) -> list[Item]:
        """Labels whose finding has left the log."""
        lost = {key for key in self.ledger.subjects("label") if key not in self.items}
        if not lost or not self.contest.complete:
            return []
        names = {key: name for name, key in self.run_keys.items()}
        last_seen = {
            entry.key: Finding(names.get(run_key, run.name), entry.id, entry.title, fingerprint=entry.fingerprint)
            for run_key, run in self.known().items()
            for entry in (run.entries[key] for key in sorted(lost) if key in run.entries)
        }
        for key in sorted(lost - last_seen.keys()):
            added = [each.read(Addition).finding for each in self.ledger.history("addition", key)]
            last_seen[key] = added[-1] if added else Finding("?", "?", "A finding that the store has no record of")
        return [
            replace(self._item(key, finding), orphan=True)
            for key, finding in last_seen.items()
            if self.ledger.current("label", key)
        ]

    def in_focus(self, run: str) -> bool:
        """False for the other runs, when the user named one run of the contest."""
        return self.contest.layout.focus in (None, run)

    def position(self, run: str, capture: str) -> int | None:
        """Where a capture comes in its run."""
        if run not in self._positions and run in self.runs:
            self._positions[run] = {each.id: index for index, each in enumerate(self.runs[run].captures)}
        return self._positions.get(run, {}).get(capture)

    def captures(self, finding: Finding) -> list[Capture]:
        """Those that a finding cites."""
        positions = (self.position(finding.run, capture) for capture in finding.captures)
        return [self.runs[finding.run].captures[index] for index in positions if index is not None]

    def told_apart(self, key: str, other: str) -> bool:
        """Whether the trustee has said that two likely twins are different bugs."""
        return any(b in (self.ledger.latest("distinct", a, list[str]) or ()) for a, b in ((key, other), (other, key)))

    def family(self, item: Item) -> str:
        return self.ledger.latest("family", item.bug_id, str) or ""

    def unblinded(self, reviewer: str) -> bool:
        return bool(self.ledger.current("unblind", reviewer))

    @property
    def problems(self) -> list[Problem]:
        of_runs = (problem for run in self.contest.runs for problem in run.problems)
        return [*self.contest.problems, *of_runs, *self._vote_problems]
