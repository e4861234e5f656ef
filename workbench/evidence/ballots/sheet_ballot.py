"""Ballots in CSV or TSV: `judge,finding,vote[,method,reason]`."""

from workbench.evidence.ballots.written import Mark, Written
from workbench.evidence.table import from_cell, salvage_table


def read(text: str) -> tuple[list[Written], list[str]]:
    rows, faults = salvage_table(text, ("finding", "vote"))
    papers: dict[str, Written] = {}
    # A name that is written once, as in a merged cell, holds for the rows under it.
    judge = next((from_cell(row["judge"]) for _, row in rows if row.get("judge")), "")
    for line, row in rows:
        cells = {name: from_cell(cell) for name, cell in row.items()}
        if not cells["finding"] and not cells["vote"]:
            continue
        judge = cells.get("judge") or judge
        if judge not in papers:
            papers[judge] = Written(judge, [], cells.get("model", ""), cells.get("family", ""))
        papers[judge].marks.append(Mark.of(line, cells))
    return list(papers.values()), faults
