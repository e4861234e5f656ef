"""Outside judges' ballots: blank ones to hand out, and matching those that come back in prose."""

from pathlib import Path
from typing import Literal

from workbench.base.errors import WorkbenchError
from workbench.base.files import write_whole
from workbench.base.wording import counted
from workbench.evidence.ballots.blank import blank_ballot
from workbench.evidence.models import Finding
from workbench.operations.desk import Desk
from workbench.review.review import Review


def accept_clear(desk: Desk) -> int:
    """Every clear proposal, as one undo step. Returns how many."""
    clear = [match for paper in desk.review.papers for match in paper.clear]
    if clear:
        name = f"Accept {counted(len(clear), 'clear proposal')}"
        desk.write(name, lambda pen: [pen.set("match", match.subject, match.candidates[:1]) for match in clear])
    return len(clear)


def match(desk: Desk, judge: str, subject: str, key: str | None) -> None:
    """None leaves the remark out."""
    name = (
        f"Count {judge}’s verdict for {desk.review.items[key].finding.address}"
        if key
        else f"Leave out a verdict of {judge}"
    )
    desk.write(name, lambda pen: [pen.set("match", subject, [key] if key else [])])


def answer(desk: Desk, judge: str, meaning: str) -> None:
    """`meaning` is what the judge confirms on a dismissed finding: the `dismissal` or the `bug`."""
    desk.write(f"Say that {judge} confirms the {meaning}", lambda pen: [pen.set("answer", judge, meaning)])


def _judged(review: Review) -> list[Finding]:
    """As the agents wrote them: a judge is told nothing of the trustee's."""
    return [finding for run in review.runs.values() if review.in_focus(run.id) for finding in run.findings]


def blank_ballot_for(review: Review, form: Literal["json", "csv"]) -> str:
    return blank_ballot(_judged(review), form)


def write_blank_ballot(review: Review, out: Path, form: Literal["json", "csv"] | None = None) -> int:
    """Returns how many findings it lists."""
    if out.exists():
        raise WorkbenchError(f"{out} exists, and may hold a judge’s votes. Choose another name.")
    write_whole(out, blank_ballot_for(review, form or ("csv" if out.suffix.lower() == ".csv" else "json")).encode())
    return len(_judged(review))
