"""Audits a contest, a run at a time."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from workbench.audit import conduct
from workbench.audit.citations import Source
from workbench.audit.evidence import Evidence, outline
from workbench.audit.rules import finding_warnings
from workbench.audit.screens import screen_warnings
from workbench.audit.search import texts, write_index
from workbench.evidence.contest import read_identities
from workbench.evidence.folders import Unreadable
from workbench.evidence.models import Identity, Run
from workbench.evidence.runs import read_run, verify
from workbench.operations.warnings import Order, RunAudit


def audit(order: Order, runs: Sequence[Run] = ()) -> Iterator[RunAudit]:
    """`runs` are those that have been read already. A job reads its own, which is quicker than being sent them."""
    identities: dict[str, Identity] = {}
    with contextlib.suppress(Unreadable):  # Its cause may quote a sealed name. Unblinding reports it.
        identities = read_identities(order.layout)
    starts = list(conduct.start_states(order.layout.runs, identities))
    source = Source(Path(order.source)) if order.source else None
    sources, read = {each.id: each for each in order.layout.runs}, {run.id: run for run in runs}
    for number, name in enumerate(order.runs):
        run = verify(read.get(name) or read_run(sources[name]))
        evidence = Evidence(run)
        stops = conduct.Stops(evidence)
        own = [finding for finding in order.findings if finding.run == name and finding.log]
        warnings = (
            *finding_warnings(evidence, own, source),
            *(each for each in starts if each.run == name),
            *conduct.coverage(run, stops, order.rules.stops),
            *conduct.budget(run, order.rules.budget_minutes),
            *screen_warnings(evidence, order.findings),
        )
        index = Path(order.indexes, f"{number}.db") if order.indexes else None
        if index:
            trees = ((capture.id, evidence.tree(capture)) for capture in reversed(run.captures))
            write_index(index, texts(run, evidence.tree), {outline(tree): each for each, tree in trees if tree})
        reached = {stop: capture for stop in order.stops if (capture := stops.capture_of(stop, order.stops))}
        yield RunAudit(name, tuple(dict.fromkeys(warnings)), reached, index)
