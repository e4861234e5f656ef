"""What the complaint filter found in a run, each thing with the findings that reported it."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from workbench.audit import claims
from workbench.audit.complaints import Complaint
from workbench.audit.survey import Survey
from workbench.audit.warning import AuditWarning
from workbench.evidence.models import Finding, Run
from workbench.evidence.texts import plain

_MOST_NAMED = 20
_TOLD_AS = {
    "screen-raw-value": r"\braw\b|unformatted|not a number",
    "screen-negative-zero": r"(?:negative|minus|signed)[- ]zero|minus sign.{0,30}zero|zero.{0,30}minus sign",
    "screen-placeholder": r"placeholder|lorem|filler",
    "screen-blank": r"blank|(?:empty|white|black) (?:screen|page)",
    "screen-overlap": r"overlap|drawn over|on top of|collid",
    "screen-overflow": r"overflow|(?:runs?|spills?) (?:off|out|past)|cut off|clipped|edge",
    "screen-tiny-target": r"tiny|too small|(?:touch|tap|hit) (?:target|area)",
}


class _Said(NamedTuple):
    run: str
    address: str
    captures: tuple[str, ...]
    text: str


class Reporters:
    """The whole contest's findings. Each is read once for a thing, however many runs show that."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._findings = findings
        self._anywhere: dict[tuple[str, str], list[int]] = {}

    @functools.cached_property
    def _said(self) -> list[_Said]:
        return [
            _Said(each.run, each.address, each.captures, plain(" ".join(claims.statement(each))))
            for each in self._findings
        ]

    @functools.cached_property
    def _of_run(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, each in enumerate(self._said):
            places[each.run].append(at)
        return places

    def of(self, complaint: Complaint, run: str, captures: set[str]) -> tuple[str, ...]:
        """`captures` are those of the run that show it."""
        said, key = self._said, (complaint.code, complaint.token)
        code, token = complaint.code, plain(complaint.token)
        if key not in self._anywhere:
            anywhere = (at for at, each in enumerate(said) if _reports(each.text, code, token, False))
            self._anywhere[key] = [*itertools.islice(anywhere, _MOST_NAMED)]
        citing = (at for at in self._of_run[run] if not captures.isdisjoint(said[at].captures))
        here = (at for at in citing if _reports(said[at].text, code, token, True))
        return tuple(said[at].address for at in sorted({*self._anywhere[key], *here})[:_MOST_NAMED])


def screen_warnings(run: Run, survey: Survey, reporters: Reporters) -> Iterator[AuditWarning]:
    for complaint, positions in survey.sightings:
        first = run.captures[positions[0]]
        yield AuditWarning(
            complaint.code,
            run.id,
            f"{complaint.words} on {first.screen or first.id}.",
            capture=first.id,
            element=complaint.element,
            mark=complaint.mark,
            shown_in=sum(1 << at for at in positions),
            reported_by=reporters.of(complaint, run.id, {run.captures[at].id for at in positions}),
        )


def _reports(text: str, code: str, token: str, cites_it: bool) -> bool:
    quotes_it = bool(token and token in text and re.search(rf"(?<!\w){re.escape(token)}(?!\w|\.\d)", text))
    if code in ("screen-raw-value", "screen-negative-zero", "screen-placeholder") and quotes_it:
        # "Undefined" is also a plain word, and may be said of a variable.
        return cites_it or token not in ("undefined", "null", "nil") or bool(re.search("show|read|display|say", text))
    if cites_it and token.strip("$€£¥₹%-") in re.findall(r"[a-z]+", text):
        return code == "screen-raw-value" or bool(re.search(_TOLD_AS[code], text))
    named = cites_it or quotes_it or code == "screen-negative-zero"
    return named and bool(re.search(_TOLD_AS[code], text))
