"""Audits a contest, a run at a time."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from workbench.audit import conduct
from workbench.audit.citations import Source
from workbench.audit.evidence import Evidence
from workbench.audit.rules import finding_warnings
from workbench.audit.screens import Reporters, screen_warnings
from workbench.evidence.contest import read_identities
from workbench.evidence.folders import Unreadable
from workbench.evidence.leaks import identity_names
from workbench.evidence.models import Identity, Run
from workbench.evidence.runs import read_run
from workbench.operations.surveys import Surveys
from workbench.operations.warnings import Order, RunAudit


def audit(order: Order, runs: Sequence[Run] = ()) -> Iterator[RunAudit]:
    """`runs` are those that have been read already. A job reads its own, which is quicker than being sent them."""
    identities: dict[str, Identity] = {}
    with contextlib.suppress(Unreadable):  # Its cause may quote a sealed name. Unblinding reports it.
        identities = read_identities(order.layout)
    sources, read = {each.id: each for each in order.layout.runs}, {run.id: run for run in (*runs, *order.transcribed)}
    # Nobody is blind to the author of a lone run.
    surveys = Surveys(order.layout.root, sorted(identity_names(identities.values())) if len(sources) > 1 else None)
    starts = {each.run: [each] for each in conduct.start_states(order.layout.runs, identities)}
    source = Source(Path(order.source)) if order.source else None
    reporters = Reporters(order.findings())
    for name in order.runs:
        run = read.get(name) or read_run(sources[name])
        survey, index = surveys.of(run)
        damaged = {capture.id: capture for capture in survey.damaged}
        run = replace(run, captures=tuple(damaged.get(each.id, each) for each in run.captures))
        stops = conduct.Stops(run, survey.headings)
        warnings = (
            *finding_warnings(Evidence(run), [each for each in order.findings(name) if each.log], source),
            *starts.get(name, ()),
            *conduct.coverage(run, stops, order.rules.stops),
            *conduct.budget(run, order.rules.budget_minutes),
            *conduct.leaks(name, survey.leaks),
            *screen_warnings(run, survey, reporters),
        )
        reached = {stop: capture for stop in order.stops if (capture := stops.capture_of(stop, order.stops))}
        yield RunAudit(name, tuple(dict.fromkeys(warnings)), reached, index)
    surveys.prune()
