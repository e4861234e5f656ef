"""`same-screenshot`: captures that are offered as different states, and are one picture."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from workbench.audit import claims
from workbench.audit.evidence import Evidence, screen_name
from workbench.audit.warning import AuditWarning
from workbench.evidence.models import Capture, Finding
from workbench.evidence.names import split

_CONTRAST = re.compile(r"\b(?:before|compar\w+|respectively|versus|vs)\b", re.IGNORECASE)
_FIGURE = re.compile(r"(?<![\w-])\d+(?:[.,]\d+)+")
_RETURNED = re.compile(
    r"\b(back|return|clos|dismiss|cancel|clear|reset|restor|re-?open|relaunch|undo|revert|baseline|initial)",
    re.IGNORECASE,
)


def _twins(evidence: Evidence, captures: Iterable[Capture]) -> Iterator[tuple[Capture, Capture]]:
    """Each capture whose screenshot is an earlier one's, with the latest of those."""
    by_size = defaultdict(list)
    for capture in captures:
        if capture.image and os.path.isfile(file := f"{evidence.run.folder}/{capture.image}"):
            by_size[os.path.getsize(file)].append((capture, capture.image))
    latest: dict[str, Capture] = {}
    for capture, image in (each for group in by_size.values() if len(group) > 1 for each in group):
        if digest := evidence.digests[image]:
            if digest in latest:
                yield latest[digest], capture
            latest[digest] = capture


def _warning(run: str, first: Capture, second: Capture, offered: str, finding: str | None = None) -> AuditWarning:
    message = f"{first.id} and {second.id} are {offered}, and are the same file byte for byte."
    return AuditWarning("same-screenshot", run, message, finding, second.id, other=first.id)


def _only_cropped(capture: Capture, finding: Finding) -> bool:
    """A detail of a screenshot is a closer look, and is not offered as another state."""
    text = rest = " ".join(claims.whole(finding))
    for crop in capture.crops:
        rest = rest.replace(split(crop)[1], " ")
    return rest != text and not re.search(rf"(?<![\w-]){re.escape(capture.id)}(?![\w-])", rest)


def same_screenshot(evidence: Evidence, finding: Finding) -> Iterator[AuditWarning]:
    cited = evidence.cited(finding)
    twins = list(_twins(evidence, (each for each in cited if not _only_cropped(each, finding))))
    if not twins or any(map(claims.says_unchanged, claims.whole(finding))):
        return
    seen = (finding.title, finding.observed, finding.verification)
    changed = any(map(claims.says_changed, seen))
    figures = _FIGURE.findall(finding.observed)
    if not changed and len(figures) > 1 and len(set(figures)) == 1:  # The point is that the amount stayed.
        return
    if not changed and any(map(claims.says_again, seen)):
        return
    for first, second in twins:
        names = "|".join(re.escape(each.id) for each in (first, second))
        in_one_breath = rf"(?:{names})(?:\.\w+)?[`)\]]*(?:,| and| &|, and) [`(\[]*(?:\S*/)?(?:{names})"
        if not changed and not any(map(_CONTRAST.search, seen)) and re.search(in_one_breath, " ".join(seen)):
            continue
        # A capture that comes up only in the verification is a second look, which ought to match.
        second_look = second.id in finding.verification and second.id not in finding.observed
        contrasted = first.id in finding.verification.replace(second.id, "") or claims.says_changed(
            finding.verification
        )
        told_apart = changed or sum(each.id in " ".join(seen) for each in (first, second)) == 2
        if not told_apart:  # A bare list of screenshots claims nothing about them.
            continue
        if not second_look or (contrasted and changed) or _CONTRAST.search(finding.verification):
            yield _warning(finding.run, first, second, "offered as different states", finding.address)
            return


def same_steps(evidence: Evidence) -> Iterator[AuditWarning]:
    """For a report with no findings, which offers its captures as steps."""
    told: dict[str, list[str]] = defaultdict(list)
    for log in evidence.run.logs:
        for block in log.blocks:
            told[block.capture or ""].append(log.text[block.start : block.end - len(block.action)])
        for mention in log.mentions:
            start = log.text.rfind("\n", max(mention.start - 500, 0), mention.start) + 1 or max(mention.start - 500, 0)
            line = log.text[start : mention.end + 500]
            line = line[: end if (end := line.find("\n", mention.end - start)) > 0 else None]
            # An image on a line of its own is told of in the lines above it.
            alone = len(re.findall(r"\w+", re.sub(r"!?\[.*?\]\(.*?\)|\S+\.\w{3,4}\b", "", line))) < 3
            told[mention.capture].append(log.text[max(start - 200, 0) : start] * alone + line)
    for first, second in _twins(evidence, (each for each in evidence.run.captures if each.id in told)):
        words = [second.id.replace("-", " "), *told[second.id][:5]]
        came_back = screen_name(first) == screen_name(second) or any(map(_RETURNED.search, words))
        if not any(map(claims.says_unchanged, words)) and (evidence.previous(second) is first or not came_back):
            yield _warning(evidence.run.id, first, second, "presented as separate steps")
