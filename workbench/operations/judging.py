"""Prepares the panel, a consult or grading, stores what comes of them, and blinds a contest. Nothing here sends."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.contest import read_identities
from workbench.evidence.layout import locate
from workbench.evidence.leaks import Mask, identity_names
from workbench.evidence.models import Contest
from workbench.judging import advice, answer_key, blinding, panel
from workbench.judging.credentials import find_key
from workbench.judging.prompts import task_prompt
from workbench.judging.seats import DEFAULT_EFFORT, Effort, fill
from workbench.judging.source import Source
from workbench.judging.task import Quote, Task, quote
from workbench.operations import storage
from workbench.operations.desk import Desk
from workbench.operations.opening import opened
from workbench.operations.source import source_folder
from workbench.review import words
from workbench.review.items import Item
from workbench.review.review import Review


class Terms(Struct, frozen=True):
    """What the trustee chooses for any task."""

    models: Sequence[str]
    effort: Effort = DEFAULT_EFFORT
    source: Path | None = None
    batch: bool | None = False
    retry: bool = False


class Offer(NamedTuple):
    task: Task
    quote: Quote
    lacks_key: bool


def make_offer(plan: Callable[[Terms], Task], terms: Terms) -> Offer:
    quoted = quote(task := plan(terms))
    return Offer(task, quoted, quoted.needs_key and not find_key()[0])


def _mask(*reviews: Review | None) -> Mask:
    sealed = (read_identities(review.contest.layout) for review in reviews if review)
    return Mask(identity_names(identity for identities in sealed for identity in identities.values()))


def _source(review: Review, terms: Terms, mask: Mask) -> Source | None:
    return Source(terms.source.expanduser(), review.contest, mask) if terms.source else None


def ballot_obstacle(review: Review) -> str:
    """Why no ballot could be kept in this contest, if that is so."""
    layout = review.contest.layout
    judges = Path(layout.root, "judges")
    if layout.packed:
        return f"{layout.name} was opened from a zip, which cannot take a ballot. Unpack it, and open the folder."
    bundled = judges.parent.resolve() == paths.sample().resolve()
    place = judges if os.path.lexists(judges) else judges.parent
    if bundled or place.is_symlink() or not place.is_dir() or not storage.writable(place):
        return (
            f"{layout.name} cannot take a ballot: it is the bundled sample, or {judges} cannot be written to. "
            "Copy it and open the copy. `workbench sample DIR` copies the sample."
        )
    return ""


def plan_panel(review: Review, terms: Terms) -> panel.Panel:
    seats, mask = fill(terms.models, terms.effort), _mask(review)
    if not any(run.findings for run in review.contest.runs if review.in_focus(run.id)):
        raise WorkbenchError(f"{review.contest.layout.name} has no findings to judge.")
    source = _source(review, terms, mask)
    notes = [] if source else ["No source folder is chosen. Judges who can open the source are right more often."]
    name = f"panel {review.contest.layout.root}"
    return panel.convene(
        review, seats, mask, name=name, source=source, batch=terms.batch, retry=terms.retry, notes=notes
    )


def draft_brief(review: Review, key: str) -> str:
    return advice.draft(review, review.items[key], _mask(review))


def plan_consult(
    review: Review, terms: Terms, key: str, text: str, before: str | None, reviewer: str
) -> advice.Consultation:
    """`key` is empty for a written question. Without `before`, the trustee's own label is their decision so far."""
    seats, mask, item = fill(terms.models, terms.effort), _mask(review), review.items[key] if key else None
    before = own_verdict(item, reviewer) if before is None else _decision(key, before)
    source, name = _source(review, terms, mask), f"consult {text.strip()}"
    task = advice.arrange(review, item, text, seats, mask, before, name=name, source=source, retry=terms.retry)
    task.notes += kinship(review, task.consult(), reviewer)
    return task


def own_verdict(item: Item | None, reviewer: str) -> str:
    own = item.labels_by(reviewer) if item else []
    return own[-1].ruling.verdict if own else ""


def _decision(key: str, typed: str) -> str:
    return words.verdict(typed) if key and typed else " ".join(typed.split())


def log_consult(desk: Desk, task: advice.Consultation) -> advice.Logged:
    desk.write("Log a consult", task.log)
    return next(each for each in advice.consults(desk.review) if each.subject == task.subject)


def decide(desk: Desk, number: int, typed: str) -> None:
    """Log the decision after a consult. It is no label."""
    logged = next((each for each in advice.consults(desk.review) if each.number == number), None)
    if logged is None:
        raise WorkbenchError(f"There is no consult {number}. `workbench consult PATH` lists them.")
    decision = _decision(logged.consult.key, typed) or None
    desk.write(f"Decide after consult {number}", lambda pen: [pen.set("decision", logged.subject, decision)])


def kinship(review: Review, consult: advice.Consult, reviewer: str) -> list[str]:
    item = review.items.get(consult.key)
    identities, run = read_identities(review.contest.layout), item.finding.run if item else ""
    return list(advice.kinship(consult.opinions, identities, run, blind=not review.unblinded(reviewer)))


def plan_grading(
    review: Review,
    terms: Terms,
    runs: Sequence[str],
    key_path: Path | None = None,
    prompt: Path | None = None,
    url: str | None = None,
) -> answer_key.Grading:
    if len(terms.models) != 1:
        raise WorkbenchError("Grading takes one judge. Name one model.")
    (seat,), layout, key_from = fill(terms.models, terms.effort), review.contest.layout, None
    if unknown := [run for run in runs if run not in review.runs]:
        raise WorkbenchError(f"{layout.name} has no run “{unknown[0]}”. Its first is {layout.runs[0].id}.")
    if not (runs := runs or answer_key.new_runs(review)):
        raise WorkbenchError(f"Every run of {layout.name} has labels already. Name the run to grade.")
    if key_path and locate(key_path).root != layout.root:
        key_from = _key_review(key_path, url)
    given = decode(prompt.read_bytes()) if prompt else ""
    prompts = {run: given or task_prompt(review.runs[run], layout.root) for run in runs}
    mask, name = _mask(review, key_from), f"grade {layout.root}"
    return answer_key.set_papers(review, key_from, prompts, seat, mask, name=name, batch=terms.batch, retry=terms.retry)


def _key_review(path: Path, url: str | None) -> Review:
    """With its labels from the database in use or, where that has none, from its own folder."""
    with opened(path, url) as desk:
        return desk.review if desk.review.ledger.events or not url else _key_review(path, None)


def propose_matches(desk: Desk, task: answer_key.Grading) -> None:
    desk.write("Propose matches to the key", task.propose)


def accept_match(desk: Desk, key: str, note: str = "", *, votes_shown: bool | None = None) -> None:
    name = f"Accept the match of {desk.review.items[key].finding.address}"
    desk.write(name, lambda pen: answer_key.accept(pen, key, note, votes_shown=votes_shown))


def blind(contest: Contest, dest: Path) -> blinding.Blinded:
    identities, folder = read_identities(contest.layout), source_folder(contest)
    # Source from elsewhere on the machine is not part of what is handed over.
    own = folder and contest.rules.source and folder == Path(contest.layout.root, contest.rules.source).resolve()
    source = Source(folder, contest, Mask(identity_names(identities.values()))) if folder and own else None
    return blinding.blind(contest, identities, source, dest)
