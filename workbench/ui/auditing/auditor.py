"""Runs the audit in the background, and keeps what it has found."""

import copy
from collections import defaultdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.evidence.models import Finding
from workbench.operations.source import source_folder
from workbench.operations.warnings import DISMISSAL, Entry, Order, RunAudit, audit_in_job, entries_of, merged, order_for
from workbench.review.twins import Twins
from workbench.ui.jobs import Job
from workbench.ui.session import Session

BREATH_MS = 400  # Between showings while runs are coming in.


class Auditor(QObject):
    changed = Signal()
    twins_found = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.audits: dict[str, RunAudit] = {}
        self.pending: list[str] = []
        self.stops: tuple[str, ...] = ()
        self.entries: list[Entry] = []
        self.dismissed: set[str] = set()
        self.of_finding: dict[str, list[Entry]] = {}
        self.of_run: dict[str, list[Entry]] = {}
        self._job, self._wants_twins = Job(), True
        self._found: dict[str, list[Entry]] = {}  # By run, before merging.
        self._findings: dict[str, Finding] = {}  # As they were when the audit was ordered.
        self._edits: dict[str, str] = {}
        self._breath = QTimer(self, singleShot=True, interval=BREATH_MS)
        self._breath.timeout.connect(self._gather)
        session.reread.connect(self.start)
        session.changed.connect(self._catch_up)
        session.selection.run_changed.connect(self._hurry)
        session.closing.connect(self._close)

    @classmethod
    def of(cls, session: Session) -> "Auditor":
        """The features share one."""
        return session.findChild(cls) or cls(session)

    @property
    def indexes(self) -> dict[str, Path]:
        """They are in the cache, which may be full, or cleared while the contest is open."""
        audits = (self.audits.get(run) for run in self._session.review.runs)
        return {each.run: each.index for each in audits if each and each.index and each.index.exists()}

    @property
    def progress(self) -> str:
        """Empty once every run is done."""
        total = len(self._session.review.contest.layout.runs)
        done = len(self._session.review.runs) - len(self.pending)
        return f"{done:,} of {total:,} runs looked at so far" if done < total else ""

    def start(self) -> None:
        self.pending, self._wants_twins = list(self._session.review.runs), True
        self._resume()

    def _resume(self) -> None:
        session, review = self._session, self._session.review
        self.pending = [run for run in self.pending if run in review.runs]
        self.pending.sort(key=lambda run: run != session.selection.run.id)
        self._findings, self._edits = review.as_read, self._edits_in_force()
        keys = tuple(review.items) if self._wants_twins and len(review.runs) > 1 else ()

        def begin(order: Order) -> None:
            self.stops = order.stops
            self._job = session.jobs.compute(audit_in_job, order, keys, progress=self._take)

        self._job.cancel()
        # A copy, since a rebuild can replace the review's parts while the thread reads them.
        ordering = partial(order_for, copy.copy(review), tuple(self.pending), source_folder(review.contest))
        self._job = session.jobs.wait(ordering, begin)

    def _take(self, audit: RunAudit | Twins) -> None:
        if not isinstance(audit, RunAudit):
            self._wants_twins = False
            self.twins_found.emit(audit)
            return
        self.audits[audit.run], self._found[audit.run] = audit, entries_of(self._session.review, audit)
        self.pending.remove(audit.run)
        if audit.run == self._session.selection.run.id or not self.pending:
            self._gather()
        elif not self._breath.isActive():
            self._breath.start()

    def _hurry(self) -> None:
        """Put the run in sight first, unless its turn is near."""
        run = self._session.selection.run
        if run.id in self.pending[1:]:
            ahead = (self._session.review.runs.get(each) for each in self.pending[: self.pending.index(run.id)])
            if sum(len(each.captures) for each in ahead if each) > 1500:
                self._resume()

    def _edits_in_force(self) -> dict[str, str]:
        """The subject of each event, by its id."""
        ledger = self._session.review.ledger
        subjects = ((kind, each) for kind in ("correction", "addition", "transcript") for each in ledger.subjects(kind))
        return {event.id: event.subject for subject in subjects for event in ledger.current(*subject)}

    def _catch_up(self) -> None:
        """This follows every label, so it looks only at the few events that bear on warnings."""
        review = self._session.review
        if (edits := self._edits_in_force()) != self._edits:
            subjects, self._edits = {subject for _, subject in edits.items() ^ self._edits.items()}, edits
            altered = (findings.get(key) for findings in (self._findings, review.as_read) for key in subjects)
            transcribed = {run for run, key in review.run_keys.items() if key in subjects}
            if runs := {finding.run for finding in altered if finding} | transcribed:
                self.pending = [*runs, *(run for run in self.pending if run not in runs)]
                self._resume()
        if self._dismissals() != self.dismissed:
            self._gather()

    def _dismissals(self) -> set[str]:
        return {subject for subject, _ in self._session.review.ledger.every(DISMISSAL, bool)}

    def _gather(self) -> None:
        self._breath.stop()
        self.entries = merged(self._found.get(run, []) for run in self._session.review.runs)
        self.dismissed = self._dismissals()
        self.of_finding, self.of_run = defaultdict(list), defaultdict(list)
        for entry in self.entries:
            if entry.subject not in self.dismissed:
                self.of_finding[entry.key or ""].append(entry)
                for run in {each.run for each in entry.sightings}:
                    self.of_run[run].append(entry)
        self.changed.emit()

    def _close(self) -> None:
        self._job.cancel()
        self._breath.stop()
