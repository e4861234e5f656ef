"""The tools for digging, as commands and jobs call them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from workbench.audit.evidence import ALIKE, likeness, outline
from workbench.audit.search import Hit, folded, indexed_outlines, log_texts, tree_texts
from workbench.base.errors import WorkbenchError
from workbench.evidence import differences
from workbench.evidence.differences import Change, PixelDifference
from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Tree
from workbench.operations.surveys import Surveys
from workbench.replay.comparison import recorded_view
from workbench.review.review import Review


def search(review: Review, text: str) -> Iterator[Hit]:
    """Every capture and line of a log that holds a text, run by run in order."""
    if not (wanted := folded(text)):
        raise WorkbenchError("There is nothing to search for. Give some text.")
    surveys = Surveys(review.contest.layout.root, None)
    for run in review.contest.runs:
        if review.in_focus(run.id):
            yield from tree_texts(run, surveys.places(run, text))
            yield from (hit for hit in log_texts(run) if wanted in folded(hit.text))
    surveys.prune()


def same_screen(tree: Tree, indexes: Mapping[str, Path]) -> dict[str, str]:
    """The capture of each run that is most like this screen, whatever its agent called it."""
    wanted, found = outline(tree), {}
    for run, index in indexes.items():
        scores = {capture: likeness(wanted, each) for capture, each in indexed_outlines(index).items()}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= ALIKE:
            found[run] = best
    return found


def compare(*sides: tuple[str, Capture]) -> tuple[list[Change] | None, PixelDifference | None]:
    """Two captures, each with its run's folder. A difference is None where one of them lacks that part."""
    one, other = (recorded_view(Run("", folder), capture) for folder, capture in sides)
    changes = differences.tree_difference(one.tree, other.tree) if one.tree and other.tree else None
    if not one.image or not other.image:
        return changes, None
    return changes, differences.pixel_difference(
        one.image, other.image, status_bar=differences.has_status_bar(one.tree)
    )
