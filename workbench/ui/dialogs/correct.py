"""Corrects how a finding was read, and makes a finding of text that was not read as one."""

from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.evidence.logs import read_stretch
from workbench.evidence.models import Method, Stance
from workbench.operations.desk import Desk
from workbench.review.additions import correction_between
from workbench.review.words import shown
from workbench.ui.kit import markup
from workbench.ui.kit.controls import Choice, named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace


def ask(workspace: Workspace) -> None:
    session, item = workspace.session, workspace.session.selection.item
    if item is None:
        return
    finding, run = item.finding, session.selection.run
    stance = Choice({each: shown(each) for each in get_args(Stance)}, finding.stance)
    method = Choice({each: shown(each or "none") for each in (*get_args(Method), None)}, finding.method)
    captures = named(QListWidget(), "Captures that it cites")
    captures.setSpacing(2)
    names = list(dict.fromkeys([*finding.captures, *(capture.id for capture in run.captures)]))
    for name in names:
        QListWidgetItem(name, captures).setCheckState(
            Qt.CheckState.Checked if name in finding.captures else Qt.CheckState.Unchecked
        )
    about = RichText(markup.strong(finding.title) + markup.paragraph("The log itself is never changed.", "muted small"))
    headings = [RichText(markup.heading(title)) for title in ("Stance", "Method", "Captures that it cites")]
    parts = [part for pair in zip(headings, (stance, method, captures), strict=True) for part in pair]
    dialog = Dialog(workspace, f"Correct {finding.address}", about, *parts, accept="Correct")

    def save() -> None:
        cited = tuple(name for n, name in enumerate(names) if captures.item(n).checkState() == Qt.CheckState.Checked)
        meant = replace(finding, stance=stance.chosen, method=method.chosen, captures=cited)
        if meant != finding:
            correction = correction_between(session.review.as_read[item.key], meant)
            session.write(f"Correct {finding.address}", lambda pen: [pen.set("correction", item.key, correction)])

    dialog.accepted.connect(save)
    stance.buttons[finding.stance].setFocus()
    dialog.open()


def from_log(workspace: Workspace) -> None:
    session, page, run = workspace.session, workspace.page, workspace.session.selection.run
    log, start, end = page.log.stretch() or (None, 0, 0)
    if log is None or not log.text[start:end].strip():
        page.tabs.setCurrentWidget(page.log)
        page.log.setFocus()
        session.said.emit("Select the finding’s text in the log, by dragging or with Shift+arrows. Then do this again.")
        return
    finding = read_stretch(run.id, log, start, end, run.captures)

    def write(desk: Desk) -> None:
        text = log.text[finding.start : finding.end]
        (event,) = desk.write(f"Make “{finding.title}” a finding", lambda pen: [pen.add_finding(finding, text)])
        session.selection.go_to_finding(event.subject)
        page.tabs.setCurrentWidget(page.card)
        session.said.emit(f"Added {desk.review.items[event.subject].finding.address}. Press C to correct its stance.")

    session.attempt(write)
