"""Markdown tables in a log: a finding in each row, or one finding's fields down two columns."""

import re

from workbench.evidence.logs.drafts import Draft
from workbench.evidence.logs.headings import Heading, Part, read_heading
from workbench.evidence.logs.lines import CORE, FIELDS, Line, cells, plain

_COLUMNS = FIELDS | dict.fromkeys(("#", "no", "no.", "ref", "n"), "id")
_COLUMNS |= dict.fromkeys(("finding", "issue", "bug", "defect", "problem", "summary", "candidate"), "title")


def is_divider(line: Line) -> bool:
    return "|" in line.text and "-" in line.text and not line.text.strip("|-: \t")


def _column(cell: str) -> str:
    name = plain(cell).lower().rstrip(":")
    return _COLUMNS.get(name) or _COLUMNS.get(re.split(r" ?[(/#]", name)[0], "")


def as_field(line: Line) -> Line | None:
    """A row such as `| Severity | high |`."""
    row = cells(line.text)
    name = FIELDS.get(plain(row[0]).lower().rstrip(":")) if len(row) == 2 else None
    if not name or _column(row[1]) or row[1].lower() in ("count", "value", "total"):
        return None
    return Line("field", line.start, line.end, row[1].replace("<br>", "\n"), name)


def rows_as_drafts(table: list[Line], under: Part) -> list[Draft] | None:
    """A draft for each row, or None if the columns are not those of findings."""
    names = [_column(cell) for cell in cells(table[0].text)]
    has = set(names)
    entries = len(has & set(CORE)) > 1 or ("verdict" in has and has & {"title", "description"})
    listed = has & {"severity", "expected", "actual"} or under in ("issues", "findings") or "id" in has
    issues = has & {"title", "description"} and listed and ("title" in has or "severity" in has or under == "issues")
    if not (entries or issues) or as_field(table[0]):
        return None
    drafts = []
    for line in table[1:]:
        if is_divider(line):
            continue
        fields: dict[str, list[str]] = {}
        heading = Heading("", "", False, False, "")
        for name, cell in zip(names, cells(line.text), strict=False):
            if name in ("id", "title") or (not name and not fields):
                own = read_heading(cell)
                title = own.title if name == "title" else ""
                heading = Heading(
                    heading.id or own.id, heading.title or title, heading.names_finding or own.names_finding, True, ""
                )
            fields.setdefault(name, []).append(re.sub(r"<br ?/?>", "\n", cell))
        draft = Draft(line.start, line.end, heading, under, fields, row=True)
        told = heading.title or draft.value("observed", "description", "hypothesis", "actual")
        if re.search(r"[^\W\d_]", told) and plain(told).lower() not in ("none", "n/a", "total"):
            drafts.append(draft)
    return drafts
