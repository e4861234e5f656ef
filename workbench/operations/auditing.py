"""Audits a contest, a run at a time."""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from workbench.audit import conduct
from workbench.audit.citations import Source
from workbench.audit.evidence import Evidence
from workbench.audit.rules import finding_warnings
from workbench.audit.screens import screen_warnings
from workbench.audit.search import Index
from workbench.audit.warning import AuditWarning
from workbench.evidence.contest import read_identities
from workbench.evidence.folders import Unreadable
from workbench.evidence.leaks import identity_leaks, identity_names
from workbench.evidence.models import Identity, Run
from workbench.evidence.runs import read_run, verify
from workbench.operations.warnings import Order, RunAudit


def audit(order: Order, runs: Sequence[Run] = ()) -> Iterator[RunAudit]:
    """`runs` are those that have been read already. A job reads its own, which is quicker than being sent them."""
    identities: dict[str, Identity] = {}
    with contextlib.suppress(Unreadable):  # Its cause may quote a sealed name. Unblinding reports it.
        identities = read_identities(order.layout)
    names = identity_names(identities.values())
    starts = list(conduct.start_states(order.layout.runs, identities))
    source = Source(Path(order.source)) if order.source else None
    sources, read = {each.id: each for each in order.layout.runs}, {run.id: run for run in runs}
    for name in order.runs:
        run = verify(read.get(name) or read_run(sources[name]))
        evidence = Evidence(run)
        stops = conduct.Stops(evidence)
        own = [finding for finding in order.findings if finding.run == name and finding.log]
        # Nobody is blind to the author of a lone run.
        leaks = identity_leaks(run, names) if len(sources) > 1 else []
        index, trees = Index(run), map(evidence.tree, run.captures)
        if order.indexes:
            trees = map(index.note, run.captures, trees)
        warnings = (
            *finding_warnings(evidence, own, source),
            *(each for each in starts if each.run == name),
            *conduct.coverage(run, stops, order.rules.stops),
            *conduct.budget(run, order.rules.budget_minutes),
            *(
                AuditWarning("identity-leak", name, f"{file}: {message}" if file else message)
                for file, message in leaks
            ),
            *screen_warnings(evidence, trees, order.findings),
        )
        file = Path(order.indexes, hashlib.sha256(name.encode()).hexdigest()[:16]) if order.indexes else None
        if file:
            index.write(file)
        reached = {stop: capture for stop in order.stops if (capture := stops.capture_of(stop, order.stops))}
        yield RunAudit(name, tuple(dict.fromkeys(warnings)), reached, file)
