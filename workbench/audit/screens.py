"""The complaint filter over a whole run: each thing once, with the findings that reported it."""

import contextlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from workbench.audit import claims
from workbench.audit.complaints import Complaint, complaints
from workbench.audit.evidence import Evidence, screen_name
from workbench.audit.warning import AuditWarning
from workbench.base.errors import WorkbenchError
from workbench.evidence.images import read_image
from workbench.evidence.models import Capture, Finding
from workbench.evidence.screen import Tree
from workbench.replay.targets import plain

MOST_OF_A_KIND = 25  # In one run. More are the same fault over again.
_BLANK_BYTES = 0.03  # A pixel. A picture that takes more has something in it, and is not decoded.
_TOLD_AS = {
    "screen-raw-value": r"\braw\b|unformatted|not a number",
    "screen-negative-zero": r"(?:negative|minus|signed)[- ]zero|minus sign.{0,30}zero|zero.{0,30}minus sign",
    "screen-placeholder": r"placeholder|lorem|filler",
    "screen-blank": r"blank|(?:empty|white|black) (?:screen|page)",
    "screen-overlap": r"overlap|drawn over|on top of|collid",
    "screen-overflow": r"overflow|(?:runs?|spills?) (?:off|out|past)|cut off|clipped|edge",
    "screen-tiny-target": r"tiny|too small|(?:touch|tap|hit) (?:target|area)",
}


def screen_warnings(
    evidence: Evidence, trees: Iterable[Tree | None], findings: Sequence[Finding]
) -> Iterator[AuditWarning]:
    """`trees` has one for each capture. `findings` are the whole contest's."""
    run = evidence.run
    first: dict[tuple[str, str], tuple[Capture, Complaint]] = {}
    shown_in, kinds = Counter[tuple[str, str]](), Counter[str]()
    for at, (capture, tree) in enumerate(zip(run.captures, trees, strict=True)):
        found = [*complaints(tree)] if tree else []
        if _is_blank(run.folder, capture, tree):
            found.append(Complaint("screen-blank", " ".join(screen_name(capture)), None, "Nothing is drawn"))
        for complaint in found:
            key = complaint[:2]
            if key not in first and kinds[complaint.code] < MOST_OF_A_KIND:
                first[key] = capture, complaint
                kinds[complaint.code] += 1
            if key in first:
                shown_in[key] |= 1 << at
    told = [(each, plain(" ".join(claims.statement(each)))) for each in findings] if first else []
    for key, (capture, complaint) in first.items():
        reporters = []
        for finding, text in told:
            cited = evidence.cited(finding) if finding.run == run.id else []
            if _reports(text, complaint, any(shown_in[key] >> evidence.position[each.id] & 1 for each in cited)):
                reporters.append(finding.address)
        yield AuditWarning(
            complaint.code,
            run.id,
            f"{complaint.words} on {capture.screen or capture.id}.",
            capture=capture.id,
            element=complaint.element,
            mark=complaint.mark,
            shown_in=shown_in[key],
            reported_by=tuple(reporters[:20]),
        )


def _reports(text: str, complaint: Complaint, cites_it: bool) -> bool:
    token = plain(complaint.token)
    quotes_it = bool(token and token in text and re.search(rf"(?<!\w){re.escape(token)}(?!\w|\.\d)", text))
    if complaint.code in ("screen-raw-value", "screen-negative-zero", "screen-placeholder") and quotes_it:
        # "Undefined" is also a plain word, and may be said of a variable.
        return cites_it or token not in ("undefined", "null", "nil") or bool(re.search("show|read|display|say", text))
    if cites_it and token.strip("$€£¥₹%-") in re.findall(r"[a-z]+", text):
        return complaint.code == "screen-raw-value" or bool(re.search(_TOLD_AS[complaint.code], text))
    named = cites_it or quotes_it or complaint.code == "screen-negative-zero"
    return named and bool(re.search(_TOLD_AS[complaint.code], text))


def _is_blank(folder: str, capture: Capture, tree: Tree | None) -> bool:
    """An empty tree is not enough where there is a screenshot, since a canvas or a web view has one too."""
    if tree and any(not node.is_wrapper and node.role not in ("Application", "Window") for node in tree.nodes):
        return False
    if not capture.image:
        return bool(tree)
    with contextlib.suppress(WorkbenchError, OSError, SyntaxError, ValueError):  # Damage is reported as a problem.
        data = read_image(Path(folder, capture.image))
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
            if len(data) < 2000 + _BLANK_BYTES * image.width * image.height:
                between_bars = image.convert("L").crop((0, image.height * 0.08, image.width, image.height * 0.94))
                levels = [level for level, count in enumerate(between_bars.histogram()) if count]
                return max(levels, default=0) - min(levels, default=0) < 12
    return False
