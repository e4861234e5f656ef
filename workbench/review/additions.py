"""Findings as the trustee has corrected or added them."""

from collections.abc import Iterable

from msgspec.structs import replace

from workbench.evidence.checksums import Digests
from workbench.evidence.fingerprint import fingerprint
from workbench.evidence.models import Capture, Finding, Run
from workbench.review.statements import Addition, Correction


def corrected(finding: Finding, correction: Correction | None) -> Finding:
    if correction is None:
        return finding
    finding = replace(finding, stance=correction.stance or finding.stance)
    if correction.method:
        finding = replace(finding, method=None if correction.method == "none" else correction.method)
    return finding if correction.captures is None else replace(finding, captures=correction.captures, unresolved=())


def correction_between(read: Finding, meant: Finding) -> Correction | None:
    """Only what differs, so that a better parser still has its say on the rest."""
    correction = Correction(
        None if meant.stance == read.stance else meant.stance,
        None if meant.method == read.method else meant.method or "none",
        None if meant.captures == read.captures else meant.captures,
    )
    return None if correction == Correction() else correction


def placed(addition: Addition, run: Run) -> Finding:
    """An added finding in its run as that is now, so that it too goes stale when its words or evidence change."""
    finding, text = replace(addition.finding, run=run.id), addition.text
    if finding.log:
        log = next((log for log in run.logs if text in log.text), None)
        start = max(log.text.find(text, finding.start), log.text.find(text)) if log else 0
        text = text if log else ""
        finding = replace(finding, log=log.path if log else finding.log, start=start, end=start + len(text))
    checksums = cited_checksums(run, (capture for capture in run.captures if capture.id in finding.captures))
    return replace(finding, fingerprint=fingerprint(text, checksums.values()))


def cited_checksums(run: Run, captures: Iterable[Capture]) -> dict[str, str]:
    """The SHA-256 of the captures' files as they are now, by path within the run."""
    digests = Digests(run.folder)
    return {name: digests[name] for each in captures for name in (each.image, each.tree) if name and digests[name]}
