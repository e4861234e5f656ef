"""A stretch of a log that may be a finding, and the judgement of whether it is one."""

import re
from typing import Literal

from msgspec import Struct, field

from workbench.evidence.logs.headings import Heading, Part
from workbench.evidence.logs.lines import CORE

Form = Literal["entry", "issue"]

_PASS = re.compile(
    r"\W*+(?:pass(?:ed|es)?|ok|working|works|success(?:ful)?|skipped|not (?:run|tested))"
    r"[*_ ]*+(?:\W*+$|[(—–.\n-]|as expected)|[*_ ]*+✅\W*+$",
    re.I,
)
_PASSED_TITLE = re.compile(r"^\W*PASS(?:ED)?\b|\bPASS(?:ED)?\W*$")
_PLACEHOLDER = re.compile(r"\W{0,3}?(?:\{[^{}]*\}|<[^<>]*>|\[(?!object )[^\[\]]*\]|\.\.\.|…|TODO|TBD)[.*]*")


class Draft(Struct):
    start: int
    end: int
    heading: Heading | None = None
    under: Part = ""  # The part of the report that it stands in.
    fields: dict[str, list[str]] = field(default_factory=dict)  # Lines by field; text outside any field is under "".
    capture: str | None = None  # That of the ios-qa block to which it belongs.
    row: bool = False
    claimed: bool = False  # It is an item in a list of issues.

    def value(self, *names: str) -> str:
        """The first of these fields that says anything."""
        for name in names:
            if name in self.fields and (text := "\n".join(self.fields[name]).strip()):
                return text
        return ""

    @property
    def form(self) -> Form | None:
        """Whether this is a four-field entry, an issue, or no finding at all."""
        if self.claimed:
            return "issue"
        has, heading = self.fields.keys(), self.heading
        named = bool(heading and heading.names_finding)
        titled = heading and "severity" not in has and _PASSED_TITLE.search(heading.title[:300])
        passed = titled or _PASS.match(self.value("verdict")) or _PASS.match(self.value("status"))
        if self._is_template() or (passed and "hypothesis" not in has and not named):
            return None
        core = len(has & CORE)
        listed = bool(heading and self.under in ("issues", "findings"))
        numbered = bool(heading and (heading.numbered or heading.id))
        reported = "severity" in has or len(has & {"expected", "actual", "steps"}) + ("observed" in has) > 1
        if has & {"hypothesis", "verdict"} and (core > 1 or named or listed or (reported and "verdict" in has)):
            return "entry"
        if reported and self.under != "recap" and (heading or len(has - {""}) > 1):
            return "issue"
        if named and heading and re.match(r"(?i)issue|bug|def", heading.id):
            return "issue"
        if core > 1 or (core and (named or listed)):
            return "entry"
        if named or (listed and (numbered or self.under == "issues" or "description" in has)):
            return "issue" if has or self.row else "entry"
        return None

    def _is_template(self) -> bool:
        if self.heading and _PLACEHOLDER.fullmatch(self.heading.title) and not self.value("verdict"):
            return True
        told = [self.value(name) for name in (*CORE[:3], "description", "actual") if name in self.fields]
        blank = all(not text or _PLACEHOLDER.fullmatch(text) for text in told)
        return bool(told) and blank and (any(told) or not (self.heading and self.heading.title))
