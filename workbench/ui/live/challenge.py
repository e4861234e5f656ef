"""Entering a challenge, by hand or from a file."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.base.errors import WorkbenchError, explain
from workbench.base.wording import counted
from workbench.operations import challenging
from workbench.operations.desk import Desk
from workbench.replay.checks import check_text, read_check
from workbench.review.items import Item
from workbench.ui.kit import markup
from workbench.ui.kit.controls import button, named
from workbench.ui.kit.dialog import Dialog, choose_file
from workbench.ui.kit.layout import row
from workbench.ui.kit.text import Caption, RichText
from workbench.ui.workspace import Workspace

CHECKS = "Checks (*.yaml *.yml *.json);;All files (*)"


def ask(workspace: Workspace, item: Item) -> None:
    wanted, check = challenging.opposite(item), ""
    by = named(QLineEdit(placeholderText="Who disputes it"), "Challenger")
    reason = named(QPlainTextEdit(placeholderText="Their reason", tabChangesFocus=True), "Reason")
    attached = Caption()
    attached.say("Without a check it is recorded, and changes nothing.")

    def attach(file: Path) -> None:
        nonlocal check
        try:
            check = challenging.made("", "", check_text(read_check(file)), wanted).check
            attached.say(f"{file.name}. It counts once you have rerun it.", "muted")
        except (WorkbenchError, OSError) as error:
            check = ""
            attached.say(explain(error), "real")
        allow()

    def allow() -> None:
        dialog.ok.setEnabled(bool(check or reason.toPlainText().strip()))

    def record() -> None:
        challenge = challenging.made(by.text(), reason.toPlainText(), check, wanted)
        if workspace.session.attempt(lambda desk: challenging.enter(desk, [(item, challenge)])):
            workspace.session.said.emit(f"The challenge to {item.finding.address} is on record.")

    claim = markup.page(
        ["Someone says that ", markup.strong(item.finding.title), " should be ", markup.verdict(wanted)]
    )
    chooser = button("Attach their check…", lambda: choose_file(dialog, "Attach a check", attach, CHECKS))
    dialog = Dialog(workspace, "Challenge", RichText(claim), by, reason, row(chooser, attached), accept="Record")
    reason.textChanged.connect(allow)
    dialog.accepted.connect(record)
    allow()
    by.setFocus()
    dialog.prefer(560, 350)
    dialog.open()


def ask_for_file(workspace: Workspace) -> None:
    session, item = workspace.session, workspace.session.selection.item

    def take(file: Path, desk: Desk) -> None:
        new = challenging.enter(desk, challenging.read_challenges(desk.review, file, item))
        session.said.emit(f"Recorded {counted(new, 'new challenge')}.")

    if session.whole():
        kinds = "Challenges (*.yaml *.yml *.json *.md *.txt);;All files (*)"
        choose_file(workspace, "Import challenges", lambda file: session.attempt(lambda desk: take(file, desk)), kinds)
