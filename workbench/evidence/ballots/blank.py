"""A blank ballot to hand to an outside judge. It shows what was claimed, and nothing of who claimed it."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Literal

from workbench.evidence.models import Finding
from workbench.evidence.table import as_cell

_INSTRUCTIONS = (
    "Put your name in judge. Check each finding against its run's log and captures.",
    "Vote on what the app does and not on the agent's verdict: real means a bug even if the agent dismissed it.",
    "Write one of these as the vote: real / not-a-bug / design-intent (it turns on what the designer meant) / unsure.",
    "An empty vote counts as no vote. Leave the finding ids as they are.",
    "The method is how you checked: re-observe / math-check / source-check / reproduce. Give a short reason.",
)
_RANKING = "List the runs in ranking, the best first."


def blank_ballot(findings: Sequence[Finding], form: Literal["json", "csv"] = "json") -> str:
    rows = [{"finding": each.address, "title": each.title, "vote": "", "method": "", "reason": ""} for each in findings]
    if form == "json":
        paper = {"instructions": [*_INSTRUCTIONS, _RANKING], "judge": "", "model": "", "ranking": [], "votes": rows}
        return json.dumps(paper, indent=2, ensure_ascii=False) + "\n"
    out = io.StringIO()
    table = csv.writer(out, lineterminator="\n")
    table.writerows([line] for line in _INSTRUCTIONS)
    table.writerow(["judge", "finding", "title", "vote", "method", "reason"])
    table.writerows(["", *map(as_cell, row.values())] for row in rows)
    return out.getvalue()
