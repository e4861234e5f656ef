"""A contest's warnings as the trustee sees them: each once, and without those that were dismissed."""

import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct, msgpack
from msgspec.structs import replace

from workbench.audit.warning import HEADLINES, AuditWarning, listed
from workbench.base.precedence import giving_way
from workbench.base.wording import counted
from workbench.evidence.models import Finding, Layout, Rules, Run
from workbench.review.review import Review
from workbench.review.twins import Twins, likely_twins

DISMISSAL = "warning-dismissal"  # The kind of event. Its subject is `Entry.subject`.
MOST_STOPS = 12


class Order(Struct, frozen=True):
    """What an audit needs. A run that can be read from its folder is only named."""

    layout: Layout
    rules: Rules
    runs: tuple[str, ...]
    packed: dict[str, bytes]  # Each run's findings, as corrected. Unpacked all at once, they would double a job's size.
    stops: tuple[str, ...]  # The columns of the grid.
    source: str
    transcribed: tuple[Run, ...]  # The runs that have a transcript, which is in the store and not in their folder.

    def findings(self, *runs: str) -> Iterator[Finding]:
        """Of these runs, or else of all."""
        for run in runs or self.packed:
            yield from msgpack.decode(self.packed[run], type=list[Finding])


class RunAudit(Struct, frozen=True):
    run: str
    warnings: tuple[AuditWarning, ...]
    stops: dict[str, str]  # The first capture of each stop that was reached.
    index: Path | None


def order_for(review: Review, runs: Sequence[str], source: Path | None) -> Order:
    contest = review.contest
    findings = {run: msgpack.encode([item.finding for item in review.items_of(run)]) for run in giving_way(review.runs)}
    stops = contest.rules.stops or _usual_screens(review)
    transcribed = tuple(review.runs[run] for run in runs if review.ledger.current("transcript", review.run_keys[run]))
    return Order(contest.layout, contest.rules, tuple(runs), findings, stops, str(source or ""), transcribed)


def audit_in_job(order: Order, keys: Sequence[str]) -> Iterator[RunAudit | Twins]:
    """The window names this and not `audit`, so that the rules are imported only in the job's process.

    Given the findings' keys, it also looks for twins once the first run is done. That saves a process.
    """
    from workbench.operations.auditing import audit

    audits = audit(order)
    yield from itertools.islice(audits, 1)
    if keys:
        yield likely_twins(zip(keys, order.findings(), strict=True))
    yield from audits


def _usual_screens(review: Review) -> tuple[str, ...]:
    """For a contest that names no stops: the screens that most runs came to early on."""
    screens = (dict.fromkeys(each.screen or each.id for each in run.captures[:100]) for run in review.contest.runs)
    return tuple(name for name, _ in Counter(name for run in screens for name in run).most_common(MOST_STOPS))


class Entry(Struct, gc=False):
    """A warning. One on a screen stands for every run that shows the same thing."""

    subject: str  # Lasts through renaming and renumbering, and not through a change to the finding.
    key: str | None
    sightings: list[AuditWarning]

    @property
    def warning(self) -> AuditWarning:
        return self.sightings[0]

    @property
    def reported_by(self) -> list[str]:
        return list(dict.fromkeys(address for each in self.sightings for address in each.reported_by))

    @property
    def unreported(self) -> bool:
        return self.warning.on_screen and not self.reported_by

    @property
    def message(self) -> str:
        if not self.warning.on_screen:
            return self.warning.message
        captures = sum(each.shown_in.bit_count() for each in self.sightings)
        runs = listed([each.run for each in self.sightings], 4)
        spread = f" It is in {counted(captures, 'capture')} of {runs}." if captures > 1 else ""
        reported = "No agent reported it." if self.unreported else f"Reported in {listed(self.reported_by, 3)}."
        return f"{self.warning.message}{spread} {reported}"

    def is_dismissed(self, review: Review) -> bool:
        return bool(review.ledger.current(DISMISSAL, self.subject))


def entries(review: Review, audits: Iterable[RunAudit]) -> list[Entry]:
    """Run by run in the contest's order."""
    of_run = {each.run: each for each in audits}
    return merged(entries_of(review, of_run[run]) for run in review.runs if run in of_run)


def entries_of(review: Review, audit: RunAudit) -> list[Entry]:
    """One for each of a run's warnings, the weightiest first."""
    items = {item.finding.address: item for item in review.items_of(audit.run)}
    weight = {code: rank for rank, code in enumerate(HEADLINES)}
    found = []
    for warning in sorted(audit.warnings, key=lambda each: weight[each.code]):
        item = items.get(warning.finding or "")
        place = item.key + item.finding.fingerprint if item else review.run_keys[audit.run]
        # Other runs' names are left out, since they may change.
        about = warning.mark if warning.on_screen else place + warning.message * (warning.code != "start-state")
        subject = f"{warning.code}:{hashlib.sha256(about.encode(errors='replace')).hexdigest()[:20]}"
        found.append(Entry(subject, item.key if item else None, [warning]))
    return found


def merged(runs: Iterable[list[Entry]]) -> list[Entry]:
    """Each subject once, with all its sightings."""
    first: dict[str, Entry] = {}
    more: dict[str, list[AuditWarning]] = defaultdict(list)
    for entry in itertools.chain.from_iterable(runs):
        if first.setdefault(entry.subject, entry) is not entry:
            more[entry.subject] += entry.sightings
    first.update((each, replace(first[each], sightings=first[each].sightings + more[each])) for each in more)
    return list(first.values())
