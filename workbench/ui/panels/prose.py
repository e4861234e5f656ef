"""An agent's or a judge's words, shown as written, with what they cite as links."""

import bisect
import re
from collections.abc import Mapping

from markupsafe import Markup

from workbench.audit.citations import citations
from workbench.evidence.models import Finding, Run
from workbench.ui.kit.markup import LONGEST, link, literal, page


def cited_names(run: Run, finding: Finding) -> dict[str, str]:
    """The captures that a finding cites, by the words that it uses for them."""
    log = next((log for log in run.logs if log.path == finding.log), None)
    if log is None:
        return {}
    low, high = (bisect.bisect_left(log.mentions, at, key=lambda m: m.start) for at in (finding.start, finding.end))
    return {log.text[each.start : each.end]: each.capture for each in log.mentions[low:high]}


def prose(text: str, captures: Mapping[str, str]) -> Markup:
    """Links are ("capture", id) and ("source", "file:line")."""
    if len(text) > LONGEST:
        return literal(text)
    parts, done = [], 0
    for cited in citations(text):
        ticked = text.endswith("`", done, cited.start) and text.startswith("`", cited.end)
        parts.append(_with_captures(text[done : cited.start - ticked], captures))
        parts.append(link(text[cited.start : cited.end], "source", str(cited)))
        done = cited.end + ticked
    return page([*parts, _with_captures(text[done:], captures)])


def _with_captures(text: str, captures: Mapping[str, str]) -> Markup:
    names = "|".join(map(re.escape, sorted(captures, key=len, reverse=True)))
    if not names:
        return literal(text)
    parts = re.split(rf"`?(?<![\w-])({names})(?![\w-])`?", text)
    return page(link(part, "capture", captures[part]) if n % 2 else literal(part) for n, part in enumerate(parts))
