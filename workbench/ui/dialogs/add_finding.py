"""Adds a finding that every agent missed, on the capture in sight."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.evidence.models import Finding
from workbench.operations.desk import Desk
from workbench.review.statements import Spot
from workbench.ui.kit import markup
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace


def ask(workspace: Workspace) -> None:
    selection = workspace.session.selection
    cites = f"It will cite {selection.capture.id} of {selection.run.id}, and" if selection.capture else "It will"
    title = named(QLineEdit(placeholderText="What is wrong, in a line"), "Title")
    observed = named(QPlainTextEdit(placeholderText="What you see (optional)", tabChangesFocus=True), "Observed")
    observed.setFixedHeight(90)
    about = RichText(markup.tinted("muted", f"{cites} earn no run any credit."))
    dialog = Dialog(workspace, "Add a finding that every agent missed", title, observed, about, accept="Add")
    dialog.ok.setEnabled(False)
    title.textChanged.connect(lambda text: dialog.ok.setEnabled(bool(text.strip())))
    dialog.accepted.connect(
        lambda: add(workspace, title.text().strip(), observed.toPlainText().strip(), selection.spot)
    )
    dialog.open()


def add(workspace: Workspace, title: str, observed: str, spot: Spot | None) -> None:
    """It is then in sight, waiting for its verdict."""
    session, selection = workspace.session, workspace.session.selection
    captures = (selection.capture.id,) if selection.capture else ()
    finding = Finding(selection.run.id, "", title, "claimed", observed=observed, captures=captures)

    def write(desk: Desk) -> None:
        (event,) = desk.write(f"Add “{title}”", lambda pen: [pen.add_finding(finding, f"{title}\n{observed}")])
        selection.go_to_finding(event.subject)
        workspace.bench.draft(spot=spot)
        session.said.emit(f"Added {desk.review.items[event.subject].finding.address}. Now rule on it.")

    session.attempt(write)
