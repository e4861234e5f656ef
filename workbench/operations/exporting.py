"""Writes the ground truth to a file or a folder, whole or not at all."""

import contextlib
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.evidence.contest import read_contest
from workbench.evidence.layout import locate
from workbench.evidence.leaks import Mask, identity_names
from workbench.evidence.runs import read_run
from workbench.exports.destination import refuse_the_contest, replacing_file, replacing_folder
from workbench.exports.truth import Progress, Truth, masked
from workbench.operations import scoring
from workbench.operations.desk import Desk
from workbench.operations.source import source_folder


class Format(NamedTuple):
    """Its writer is `write` in the module of `workbench.exports` that has its name."""

    noun: str  # What it holds.
    ending: str  # Empty for a folder.
    every_label: bool = False  # Stale and disputed ones too, marked as such, and provisional votes on request.


FORMATS = {
    "jsonl": Format("record", ".jsonl", every_label=True),
    "csv": Format("record", ".csv", every_label=True),
    "inspect": Format("sample", ""),
    "imagefolder": Format("row", ""),
    "bugs": Format("ticket", ""),
    "report": Format("contested finding", ".html"),
}


class Order(Struct, frozen=True):
    contest: Path  # As the user named it.
    form: str
    out: Path
    provisional: bool = False
    identities: bool = False


class Reading(NamedTuple):
    """Of the runs."""

    done: int
    total: int


class Written(Struct, frozen=True):
    format: str
    path: str
    records: int
    left_out: dict[str, int]  # Labelled findings, by the reason.
    identities: bool

    def __str__(self) -> str:
        form = FORMATS[self.format]
        unlike = form.every_label and not self.path.lower().endswith(form.ending)
        what = counted(self.records, form.noun) + f" as {self.format.upper()}" * unlike
        left = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out.items())
        said = f"Wrote {f'a report with {what}' if self.format == 'report' else what} to {self.path}"
        return f"{said}. Labels left out: {left}." if left else f"{said}."


def export_job(order: Order, url: str | None) -> Iterator[Reading | Progress | Written]:
    """It reads the contest afresh, so the window hands over nothing large and the checksums are of this moment."""
    layout, runs = locate(order.contest), []
    for source in layout.runs:
        runs.append(read_run(source))
        yield Reading(len(runs), len(layout.runs))
    with contextlib.closing(Desk(read_contest(layout, runs), url)) as desk:
        yield from export(desk, order)


def export(desk: Desk, order: Order) -> Iterator[Progress | Written]:
    """Yields how far it has got, and last what was written."""
    truth, form, out = _truth(desk, order), FORMATS[order.form], order.out.expanduser().resolve()
    kept = [each for each in (order.contest, desk.database.place, truth.source) if isinstance(each, Path)]
    refuse_the_contest(out, truth.review.contest.layout, kept, folder=not form.ending)
    if not out.parent.is_dir():
        raise WorkbenchError(f"There is no folder {out.parent} to write {out.name} in. Make it, or choose another.")
    count = 0
    with contextlib.ExitStack() as placing:
        for progress in _writing(order.form, truth, out, placing):
            count += 1
            if progress.done % max(1, progress.total // 100) == 0:
                yield progress
        if truth.identities:  # Before anybody can read them, and not if the export failed.
            scoring.unblind(desk)
    left_out = {} if form.every_label else dict(truth.unsettled())
    if order.form == "imagefolder" and (unseen := len(truth.settled()) - count):
        left_out["with no screenshot"] = unseen
    elif order.form == "report":
        left_out.pop("unsure", None)
    yield Written(order.form, str(order.out), count, left_out, bool(truth.identities))


def _writing(form: str, truth: Truth, out: Path, placing: contextlib.ExitStack) -> Iterator[Progress]:
    """What it writes takes its place when `placing` closes."""
    writer = importlib.import_module(f"workbench.exports.{form}")  # Only now: some need Pillow or Jinja.
    if form == "inspect" and out.suffix.lower() == ".jsonl":
        images = out.with_name(f"{out.stem}-images")
        file, folder = map(placing.enter_context, (replacing_file(out), replacing_folder(images)))
        yield from writer.write_samples(truth, file, folder, images.name)
    else:
        replacing = replacing_file if FORMATS[form].ending else replacing_folder
        yield from writer.write(truth, placing.enter_context(replacing(out)))


def _truth(desk: Desk, order: Order) -> Truth:
    review = desk.review
    try:
        identities = scoring.identities_of(review)
        sealed = bool(identities) and not order.identities
    except WorkbenchError:
        if order.identities:
            raise
        identities, sealed = {}, True  # A damaged file of identities is no reason to hold back the labels.
    mask = Mask(identity_names(identities.values()))
    # An import and other tools join the records to the contest by their addresses, so those keep the runs' names.
    review = masked(review, mask, rename=not FORMATS[order.form].every_label) if sealed else review
    named = identities if order.identities else None
    return Truth(review, desk.blob, source_folder(review.contest), named, mask, sealed, order.provisional)
