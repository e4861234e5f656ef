"""Gather a log's lines into drafts: where each would-be finding begins and ends, and what its fields say."""

import re

from workbench.evidence.logs import tables
from workbench.evidence.logs.blocks import Found
from workbench.evidence.logs.drafts import Draft
from workbench.evidence.logs.headings import Heading, Part, names_report, read_heading
from workbench.evidence.logs.lines import ARROW, BOLD, BULLET, CORE, Line
from workbench.evidence.logs.method import method_of
from workbench.evidence.logs.stance import read_verdict

_REPORTED = ("severity", "description", "steps", "expected")  # The fields that can open an issue.
_ARROWS = re.compile(ARROW)
_BUTTON = re.compile(
    r"\W*(?:(?:tap|click|press|select)\w* "
    r"|(?:ok|yes|no|confirm|accept|reject|dismiss|discard|withdraw|verify|open|pending)(?: \w+)?\W*$)",
    re.IGNORECASE,
)
_LOOK = re.compile(r"\s*\d+[.)]\W*observe\b", re.IGNORECASE)
_CONTINUES = re.compile(r"\s*(?:!\[|<img |>|See\b|[-*] +(?:!\[|`?\S+\.(?:png|jpe?g|webp)))")


def gather(text: str, lines: list[Line], blocks: list[Found]) -> list[Draft]:
    gatherer = _Gatherer(text, lines)
    starts = {each.lines.start: each for each in blocks}
    index = 0
    while index < len(lines):
        if found := starts.get(index):
            gatherer.close()
            gatherer.block = found
            index = found.lines.stop
        else:
            index = gatherer.take(index)
    gatherer.close()
    return gatherer.drafts


class _Gatherer:
    def __init__(self, text: str, lines: list[Line]) -> None:
        self.text, self.lines = text, lines
        self.drafts: list[Draft] = []
        self.block: Found | None = None  # The last ios-qa block, until a heading ends its part of the log.
        self.outline: list[tuple[int, Part]] = []
        self.draft: Draft | None = None
        self.level = 0  # Of the draft's heading.
        self.field: Line | None = None  # The one being read.
        self.loose: list[Line] = []  # Lines that belong to the draft only if more of it follows them.

    @property
    def under(self) -> Part:
        return next((part for _, part in reversed(self.outline) if part), "")

    def take(self, index: int) -> int:
        """Read the line or table at `index`, and return the index after it."""
        line = self.lines[index]
        if line.kind == "blank":
            if self.draft:
                self.loose.append(line)
        elif line.kind == "field" and self._nested(line):
            self._prose(Line("text", line.start, line.end, self.text[line.start : line.end], indent=line.indent))
        elif line.kind == "field" and self._is_title(line, index):
            self._heading(Line("heading", line.start, line.end, line.text, level=line.level), index)
        elif line.kind == "field":
            self._field(line)
        elif line.kind == "row" or (
            "|" in line.text and any(map(tables.is_divider, self.lines[index + 1 : index + 2]))
        ):
            return self._table(index)
        elif line.kind == "rule":
            if self.draft and self.draft.fields:
                self.close()
        elif line.kind == "heading":
            self._heading(line, index)
        elif line.kind == "code" or not (self._chain(line) or self._title(line, index)):
            self._prose(line)
        return index + 1

    def close(self) -> None:
        if self.draft:
            if self.loose and self.draft.heading and self.draft.form != "entry":
                self._keep_loose()  # An issue is its whole section; an entry ends with its last field.
            self.drafts.append(self.draft)
        self.draft, self.field, self.loose, self.level = None, None, [], 0

    def _open(self, line: Line, heading: Heading | None = None, level: int = 0) -> Draft:
        self.close()
        # An entry belongs to the block that it follows at once, with only other entries between them.
        self.draft = Draft(line.start, line.end, heading, self.under, capture=self.block and self.block.block.capture)
        self.level = level
        return self.draft

    def _heading(self, line: Line, index: int) -> None:
        heading = read_heading(line.text)
        draft = self.draft
        if draft and not heading.names_finding and not heading.id:
            if line.level == BOLD and self.field and not draft.value(self.field.name):
                return self._prose(line)  # A value in bold, under its label.
            deeper = line.level > self.level > 0 and draft.form and not heading.numbered
            if (deeper or (line.level == BOLD and draft.fields)) and not self._opens_fields(index):
                self.loose.append(line)
                return None
        self.close()
        if line.level < BOLD:
            while self.outline and self.outline[-1][0] >= line.level:
                self.outline.pop()
            if not heading.names_finding:
                self.block = None
        elif heading.part and self.outline and self.outline[-1][0] == BOLD:
            self.outline.pop()
        whole = line.level == 1 and not heading.names_finding and names_report(heading.title)
        if not heading.part and not whole:
            self._open(line, heading, line.level)
        if line.level < BOLD or heading.part:
            self.outline.append((line.level, heading.part))
        return None

    def _following(self, index: int) -> Line | None:
        return next((each for each in self.lines[index + 1 : index + 3] if each.kind != "blank"), None)

    def _is_title(self, line: Line, index: int) -> bool:
        """Whether a field is only a heading, as "## Hypothesis 2: …" is when a whole entry stands under it."""
        following = self._following(index) if line.level and line.text and line.name in CORE[:2] else None
        return following is not None and following.name == "observed" and not following.level

    def _opens_fields(self, index: int) -> bool:
        """Whether the line at `index` stands right above the first field of another finding."""
        following = self._following(index)
        if following is None or following.name not in (*CORE, *_REPORTED):
            return False
        return (
            not self.draft
            or self._starts_anew(following, titled=True)
            or not (self.draft.fields.keys() - {""} or self._named)
        )

    @property
    def _named(self) -> bool:
        return bool(self.draft and self.draft.heading and self.draft.heading.names_finding)

    def _title(self, line: Line, index: int) -> bool:
        """Take a line of plain text as a heading, if it names or numbers the fields under it."""
        following = self._following(index)
        if following is None or following.kind != "field" or len(line.text) > 300:
            return False
        heading = read_heading(line.text)
        apart = index == 0 or self.lines[index - 1].kind in ("blank", "rule")
        nests = bool(BULLET.match(line.text)) and following.indent > line.indent
        tight = apart and following is self.lines[index + 1] and not line.text.endswith((".", ":")) and not heading.part
        if (
            heading.names_finding
            and not line.indent
            and (apart or not self.draft or self._starts_anew(following, True))
        ):
            self._open(line, heading, BOLD)
        elif (nests or tight or (apart and (heading.numbered or heading.id))) and self._opens_fields(index):
            if (
                not nests
                and self.draft
                and self.draft.heading
                and not self.draft.fields
                and self.level < BOLD
                and tight
                and not heading.numbered
            ):
                return False
            self._open(line, heading, BOLD)
        else:
            return False
        return True

    def _chain(self, line: Line) -> bool:
        """Take `saw → guessed → checked → verdict`, with no labels, as an entry."""
        parts = _ARROWS.split(line.text)
        if len(parts) != 4 or (self.field and not self.loose):
            return False
        heading = read_heading(parts[0])
        route = _BUTTON.match(parts[3]) and not (heading.names_finding or method_of(parts[2]))
        if route or not read_verdict(parts[3]):  # "Home → Trade → Buy → Confirm" is a way through the app.
            return False
        draft = self.draft if self.draft and self._named and not self.draft.fields else None
        draft = draft or self._open(line, heading._replace(title=""))
        draft.fields = {name: [part.strip()] for name, part in zip(CORE, [heading.title, *parts[1:]], strict=True)}
        draft.end = line.end
        self.close()
        return True

    def _starts_anew(self, line: Line, titled: bool = False) -> bool:
        """Whether this field is the first of another finding."""
        assert self.draft
        has = self.draft.fields
        if line.name in ("id", "title"):
            return line.name in has or "verdict" in has
        if line.name not in CORE:
            again = line.name in (*_REPORTED, "screen") and line.name in has
            return again and (titled or not self.draft.heading)
        if line.name not in has:
            apart = bool(self.loose) and "verdict" in has and len(has.keys() & CORE) > 1
            return line.name == "observed" and apart and not self.draft.heading
        if titled or line.name == next(name for name in has if name in CORE):
            return titled or "verdict" in has or not self._named
        return "verdict" in has and not self._named and line.name != "verdict"

    def _nested(self, line: Line) -> bool:
        """Whether this is only an item in a field's value, such as "- Result: the same" under a verification."""
        field = self.field
        if field and field.name == "steps" and self.draft and _LOOK.match(self.text, line.start):
            return bool(self.draft.value("description", "actual"))  # The last step is "4. Observe: …".
        if field is None or field.name not in CORE[:3] or line.name in (*CORE, "severity", "method"):
            return False
        listed = BULLET.match(self.text, line.start) and not BULLET.match(self.text, field.start)
        return bool(listed) or line.indent > field.indent

    def _field(self, line: Line) -> None:
        draft = self.draft
        if line.name in ("action", "blockers", "issues", "structural", "spec") and draft and "verdict" in draft.fields:
            return self.close()
        if draft and 0 < line.level <= self.level and line.name not in CORE:
            return self.close()  # "## Notes" after "## F3" is the next part of the report.
        if draft is None or self._starts_anew(line):
            if draft is None and line.name not in (*CORE, *_REPORTED, "id", "title", "actual", "screen"):
                return None
            draft = self._open(line)
        elif not draft.heading and line.name in CORE and self.loose and not draft.fields.keys() & CORE:
            draft = self._open(line)
        elif (
            line.name not in (*CORE, "evidence", "severity")
            and not self._named
            and any(each.text for each in self.loose)
            and "verdict" in draft.fields
        ):
            return self.close()
        self._keep_loose()
        if line.name == "verdict":
            draft.fields.pop("verdict", None)  # A later verdict revises an earlier one.
        self.field = line
        draft.fields.setdefault(line.name, []).append(line.text)
        draft.end = line.end
        return None

    def _prose(self, line: Line) -> None:
        if not self.draft:
            return
        field = self.field
        if field is None or not any(self.draft.fields[field.name][-3:]):
            belongs = True
        elif any(each.kind != "blank" for each in self.loose[:3]):
            belongs = False
        elif self.loose:
            introduced = self.draft.fields[field.name][-1].endswith(":")
            belongs = (
                introduced or line.indent > field.indent or line.kind == "code" or bool(_CONTINUES.match(line.text))
            )
            belongs = belongs and not (line.kind == "code" and field.name == "verdict")
        else:
            sibling = BULLET.match(line.text) and line.indent <= field.indent and BULLET.match(self.text, field.start)
            belongs = not sibling and not (field.name == "verdict" and "idb " in line.text[:12])
        self.loose.append(line)
        if belongs:
            self._keep_loose()

    def _keep_loose(self) -> None:
        assert self.draft
        for line in self.loose:
            if line.kind == "heading" and not (self.field and not self.draft.value(self.field.name)):
                self.field = None
            name = self.field.name if self.field else ""
            if line.kind != "blank":
                self.draft.fields.setdefault(name, []).append(line.text if line.kind == "code" else line.text.strip())
                self.draft.end = line.end
            elif name in self.draft.fields:
                self.draft.fields[name].append("")
        self.loose = []

    def _table(self, first: int) -> int:
        stop = first + 1
        while stop < len(self.lines) and self.lines[stop].kind in ("row", "text") and "|" in self.lines[stop].text:
            stop += 1
        table = self.lines[first:stop]
        rows = tables.rows_as_drafts(table, self.under)
        draft = self.draft
        if rows is not None and draft and self._named and len(rows) == 1 and not draft.fields.keys() & CORE:
            self._keep_loose()
            draft.fields |= rows[0].fields
            draft.end = rows[0].end
        elif rows is not None and not (draft and self._named and not draft.fields.keys() & {"verdict"}):
            self.close()
            self.drafts += rows
        else:
            for line in table:
                if field := tables.as_field(line):
                    self._field(field)
                    self.field = None if field.name not in CORE else field
                elif self.draft and self.field and self.field.name != "verdict" and self.field.start < table[0].start:
                    self.loose.append(line)
                    self._keep_loose()
                elif self.draft:
                    self.loose.append(Line("blank", line.start, line.end, ""))
        return stop
