"""The part of an audit that opens every file of a run. It owes nothing to the findings, so it can be kept."""

import contextlib
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from workbench.audit.complaints import Complaint, complaints
from workbench.audit.evidence import screen_name
from workbench.audit.search import Index
from workbench.base.errors import WorkbenchError
from workbench.evidence.images import opened
from workbench.evidence.leaks import Mask, identity_leaks
from workbench.evidence.models import Capture, Run
from workbench.evidence.recorded import recorded_image, recorded_tree
from workbench.evidence.runs import verify
from workbench.evidence.screen import Tree

MOST_OF_A_KIND = 25  # In one run. More are the same fault over again.
_BLANK_BYTES = 0.03  # A pixel. A picture that takes more has something in it, and is not decoded.


class Survey(Struct, frozen=True):
    sightings: list[tuple[Complaint, list[int]]]  # Each as first seen, with the positions of its captures.
    headings: dict[str, str]  # The first capture under each.
    damaged: list[Capture]
    leaks: list[tuple[str, str]]


def survey(run: Run, sealed: Mask | None) -> tuple[Survey, Index]:
    """`sealed` finds the names that the run must not give away. It is None if nobody is blind to its author."""
    sightings: dict[tuple[str, str], tuple[Complaint, list[int]]] = {}
    index, kinds, headings = Index(run), Counter[str](), dict[str, str]()
    for at, capture in enumerate(run.captures):
        tree = recorded_tree(run, capture)
        index.note(at, tree)
        if tree and (title := tree.heading()):
            headings.setdefault(title.text, capture.id)
        found = [*complaints(tree)] if tree else []
        if _is_blank(run, capture, tree):
            found.append(Complaint("screen-blank", " ".join(screen_name(capture)), None, "Nothing is drawn"))
        for complaint in found:
            key = complaint[:2]
            if key not in sightings and kinds[complaint.code] < MOST_OF_A_KIND:
                sightings[key] = complaint, [at]
                kinds[complaint.code] += 1
            elif key in sightings and sightings[key][1][-1] != at:
                sightings[key][1].append(at)
    # What was whole when the run was read may not be now.
    afresh = tuple(replace(each, integrity="unchecked") if each.integrity == "ok" else each for each in run.captures)
    damaged = [capture for capture in verify(replace(run, captures=afresh)).captures if capture.damaged]
    leaks = [] if sealed is None else identity_leaks(run, sealed)
    return Survey([*sightings.values()], headings, damaged, leaks), index


def _is_blank(run: Run, capture: Capture, tree: Tree | None) -> bool:
    """An empty tree is not enough where there is a screenshot, since a canvas or a web view has one too."""
    if tree and any(not node.is_wrapper and node.role not in ("Application", "Window") for node in tree.nodes):
        return False
    if not capture.image:
        return bool(tree)
    if data := recorded_image(run, capture):
        with contextlib.suppress(WorkbenchError), opened(data) as image:  # Damage is reported as a problem.
            if len(data) < 2000 + _BLANK_BYTES * image.width * image.height:
                between_bars = image.convert("L").crop((0, image.height * 0.08, image.width, image.height * 0.94))
                levels = [level for level, count in enumerate(between_bars.histogram()) if count]
                return max(levels, default=0) - min(levels, default=0) < 12
    return False
