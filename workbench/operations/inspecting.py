"""A contest's contents, with every file checked."""

from collections import defaultdict
from typing import Any

from workbench.evidence.runs import examine
from workbench.review.review import Review


def inspect(review: Review) -> dict[str, Any]:
    findings = defaultdict(list)
    for item in review.items.values():
        fields = ("id", "title", "stance", "method", "captures")
        findings[item.finding.run].append({name: getattr(item.finding, name) for name in fields})
    runs, problems = [], review.problems
    for run, nodes in (examine(run) for run in review.contest.runs if review.in_focus(run.id)):
        problems += run.problems
        runs.append(
            {
                "id": run.id,
                "order": run.order,
                "captures": [{"id": c.id, "nodes": nodes.get(c.id), "integrity": c.integrity} for c in run.captures],
                "actions": sum(action.do != "capture" for action in run.actions),
                "findings": findings[run.id],
            }
        )
    return {"runs": runs, "problems": list(dict.fromkeys(problems))}
