"""Asks what to export, and where."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QRadioButton

from workbench.base import settings
from workbench.base.wording import counted
from workbench.operations.exporting import export
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import Dialog, choose_file
from workbench.ui.kit.widgets import RichText
from workbench.ui.workspace import Workspace

TITLES = {"jsonl": "JSON Lines: every label, with its proof and the proof’s captures", "csv": "CSV, for a spreadsheet"}


def ask(workspace: Workspace) -> None:
    session = workspace.session
    if not session.whole():
        return
    items = session.review.items.values()
    labels, waiting = sum(len(item.labels) for item in items), sum(bool(item.provisional) for item in items)
    unproven = sum(bool(item.label) and item.basis == "unproven" for item in items)
    summary = f"{counted(labels, 'label')} on {counted(len(items), 'finding')}"
    choices = {form: QRadioButton(title) for form, title in TITLES.items()}
    choices["jsonl"].setChecked(True)
    provisional = QCheckBox(f"Add the panel’s {counted(waiting, 'unanimous vote')}, marked as provisional")
    provisional.setEnabled(bool(waiting))
    about = RichText(markup.strong(summary) + (f", {unproven} of them unproven." if unproven else "."))
    dialog = Dialog(workspace, "Export the ground truth", about, *choices.values(), provisional, accept="Export…")

    def choose() -> None:
        form, with_votes = next(form for form, each in choices.items() if each.isChecked()), provisional.isChecked()
        folder = Path(settings.read("export-folder", str, str(Path.home())))

        def write(file: Path) -> None:
            settings.write("export-folder", str(file.parent))
            count = export(session.desk, form, file, provisional=with_votes)
            session.said.emit(f"Wrote {counted(count, 'record')} to {file}")

        name = f"{session.review.contest.layout.name}-labels.{form}"
        choose_file(workspace, "Export the ground truth", write, f"*.{form}", save_as=folder / name)

    dialog.accepted.connect(choose)
    dialog.open()
