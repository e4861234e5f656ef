"""Suggests which findings of different runs report the same defect."""

from collections.abc import Mapping

from workbench.evidence.models import Finding


def likely_twins(findings: Mapping[str, Finding]) -> dict[str, list[str]]:
    return {}
