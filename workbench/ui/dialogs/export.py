"""Asks what to export and where, and does it in a job."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QRadioButton

from workbench.base import settings
from workbench.base.wording import counted
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import Dialog, choose_file
from workbench.ui.kit.layout import column
from workbench.ui.kit.text import RichText
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace

if TYPE_CHECKING:  # Imported when first used, since this module is loaded with the window.
    from workbench.exports.truth import Progress
    from workbench.operations.exporting import Order

TITLE = "Export the ground truth"
# For each format: its name, what it is for, and how its file's name ends.
CHOICES = {
    "jsonl": ("JSON Lines", "Every label with its proof. A colleague can import it.", "labels"),
    "csv": ("Spreadsheet", "Every label as a row of CSV.", "labels"),
    "bugs": ("Bug tickets", "Each confirmed bug with steps, screenshots, source and check.", "bugs"),
    "report": ("Report", "One web page of standings, judges and contested findings.", "report"),
    "inspect": ("Inspect AI data set", "For testing the next judge.", "inspect"),
    "imagefolder": ("Hugging Face image folder", "The same questions, for the datasets library.", "imagefolder"),
}


def ask(workspace: Workspace) -> None:
    from workbench.operations.exporting import FORMATS, Order

    session = workspace.session
    if not session.whole():
        return
    items = session.review.items.values()
    labels, waiting = sum(len(item.labels) for item in items), sum(bool(item.provisional) for item in items)
    unproven = sum(bool(item.label) and item.basis == "unproven" for item in items)
    summary = f"{counted(labels, 'label')} on {counted(len(items), 'finding')}"
    about = RichText(markup.strong(summary) + (f", {unproven:,} of them unproven." if unproven else "."))
    provisional = QCheckBox(f"Add the panel’s {counted(waiting, 'unanimous vote')}, marked as provisional")
    if not waiting:
        provisional.hide()
    sealed = not session.review.unblinded(session.desk.reviewer)
    identities = QCheckBox("Say who made each run" + ". This unblinds you, for good." * sealed)
    choices = {form: QRadioButton(name) for form, (name, _, _) in CHOICES.items()}
    rows = [
        column(choices[form], column(RichText(markup.tinted("muted small", purpose)), margins=(23, 0, 0, 0)))
        for form, (_, purpose, _) in CHOICES.items()
    ]
    options = column(provisional, identities, margins=(0, 6, 0, 4), spacing=6)
    dialog = Dialog(workspace, TITLE, about, *rows, options, accept="Export…")

    def chosen() -> str:
        return next(form for form, each in choices.items() if each.isChecked())

    def offer_votes(form: str, checked: bool) -> None:
        if checked:
            provisional.setEnabled(bool(waiting) and FORMATS[form].every_label)
            provisional.setChecked(provisional.isChecked() and provisional.isEnabled())

    def choose() -> None:
        form, wanted = chosen(), (provisional.isChecked(), identities.isChecked())
        folder, ending = Path(settings.read("export-folder", str, str(Path.home()))), FORMATS[form].ending
        name = f"{session.review.contest.layout.name}-{CHOICES[form][2]}{ending}"

        def start(out: Path) -> None:
            _start(session, Order(session.path, form, out, *wanted))

        if ending:
            choose_file(workspace, TITLE, start, f"*{ending}", save_as=folder / name)
        else:  # A dialog for saving opens an earlier export's folder, and cannot choose it.
            choose_file(workspace, f"Put the folder {name} in", lambda at: start(at if at.name == name else at / name))

    for form, button in choices.items():
        button.toggled.connect(partial(offer_votes, form))
    choices["jsonl"].setChecked(True)
    dialog.accepted.connect(choose)
    dialog.open()


def _start(session: Session, order: "Order") -> None:
    from workbench.operations.exporting import Reading, Written, export_job
    from workbench.operations.scoring import NO_IDENTITIES

    settings.write("export-folder", str(order.out.parent))

    def tell(step: "Reading | Progress | Written") -> str | None:
        if isinstance(step, Reading):
            return f"Exporting: {step.done:,} of {step.total:,} runs read…"
        if not isinstance(step, Written):
            return f"Exporting: {step.done:,} of {step.total:,}…"
        session.said.emit(f"{step} {NO_IDENTITIES}" if order.identities and not step.identities else str(step))
        return None

    session.long_job("Exporting…", export_job, order, session.desk.url, progress=tell, done=lambda _: None)
