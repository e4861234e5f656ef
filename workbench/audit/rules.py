"""Every rule, applied to one run."""

import bisect
from collections.abc import Iterator, Sequence

from workbench.audit.citations import Source
from workbench.audit.evidence import Evidence
from workbench.audit.identical import same_screenshot, same_steps
from workbench.audit.quotes import wrong_citations
from workbench.audit.scrolling import never_scrolled
from workbench.audit.sums import wrong_sums
from workbench.audit.tapping import tap_missed
from workbench.audit.values import value_not_in_evidence
from workbench.audit.warning import AuditWarning, listed
from workbench.evidence.checksums import ALTERED
from workbench.evidence.models import Finding
from workbench.evidence.names import base_name


def finding_warnings(evidence: Evidence, findings: Sequence[Finding], source: Source | None) -> Iterator[AuditWarning]:
    """`findings` are the run's own, as the trustee has corrected them."""
    for finding in findings:
        for rule in (never_scrolled, tap_missed, same_screenshot, value_not_in_evidence, _unsupported):
            yield from rule(evidence, finding)
    if not findings:
        yield from same_steps(evidence)
    yield from _altered(evidence, findings)
    trees = {base_name(each.tree) for each in evidence.run.captures if each.tree}  # A line of one is not source.
    for log in evidence.run.logs:
        own = sorted((each for each in findings if each.log == log.path), key=lambda each: each.start)
        faults = [("bad-arithmetic", at, message, "") for at, message in wrong_sums(log.text)]
        if source:
            wrong = (each for each in wrong_citations(log.text, source) if base_name(each[0].path) not in trees)
            faults += [("bad-source", citation.start, message, str(citation)) for citation, message in wrong]
        for code, at, message, cited in faults:
            before = bisect.bisect_right(own, at, key=lambda each: each.start)
            holder = own[before - 1] if before and at < own[before - 1].end else None
            capture = next((each.id for each in evidence.cited(holder)), None) if holder else None
            yield AuditWarning(
                code, evidence.run.id, message, holder.address if holder else None, capture, source=cited
            )


def _unsupported(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    if finding.stance != "claimed":
        return
    cited = evidence.cited(finding)
    gone = [*finding.unresolved, *(each.id for each in cited if each.integrity == "missing" and not each.image)]
    if gone or not cited:
        lost = f"It cites {listed(gone, 4)}, which the run does not hold."
        yield AuditWarning("missing-evidence", finding.run, lost if gone else "It cites no capture.", finding.address)
    if not finding.method:
        yield AuditWarning("no-method", finding.run, "It does not say how it was verified.", finding.address)


def _altered(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[AuditWarning]:
    run = evidence.run
    for capture in run.captures:
        if "is altered" in capture.damage:
            message = f"A checksum does not match: {capture.damage}."
            citing: list[str | None] = [each.address for each in findings if capture.id in each.captures]
            for address in citing or [None]:
                yield AuditWarning("altered-evidence", run.id, message, address, capture.id)
    of_captures = {f"{run.id}/{path}" for capture in run.captures for path, _ in capture.checksums}
    for problem in run.problems:
        if problem.message == ALTERED and problem.path not in of_captures:
            name = problem.path.removeprefix(f"{run.id}/")
            yield AuditWarning("altered-evidence", run.id, f"A checksum does not match: {name} is altered.")
