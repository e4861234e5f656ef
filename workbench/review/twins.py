"""Suggests which findings of different runs report the same defect."""

from collections.abc import Iterable

from workbench.evidence.models import Finding
from workbench.evidence.similarity import Index

ALIKE = 0.17  # The least similarity that is worth a trustee's glance.
MOST = 3
COMMONEST = 300  # A word that more findings than this use tells nothing, and would make the cost quadratic.
Twins = dict[str, list[str]]  # By key, the likeliest first.


def likely_twins(findings: Iterable[tuple[str, Finding]]) -> Twins:
    keys, runs, titles, bodies = [], [], [], []
    for key, finding in findings:
        keys.append(key)
        runs.append(finding.run)
        titles.append(finding.title)
        bodies.append(f"{finding.title} {finding.observed[:300]} {finding.hypothesis[:300]}")
    by_title, by_body = Index(titles, COMMONEST), Index(bodies, COMMONEST)
    twins = {}
    for place, run in enumerate(runs):
        title, body = by_title.scores(titles[place]), by_body.scores(bodies[place])
        scores = {other: (title.get(other, 0) + score) / 2 for other, score in body.items()}
        found = [other for other, score in scores.items() if score >= ALIKE and runs[other] != run]
        if found:
            twins[keys[place]] = [keys[other] for other in sorted(found, key=lambda other: -scores[other])[:MOST]]
    return twins
