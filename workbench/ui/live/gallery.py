"""A proof, large: its steps, and the capture that goes with each."""

import contextlib
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from workbench.base.errors import WorkbenchError
from workbench.evidence.trees import parse_tree
from workbench.review.events import Event
from workbench.review.proofs import Proof, Step
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.layout import column, row
from workbench.ui.kit.rows import RowList, draw_entry
from workbench.ui.kit.screen import ScreenView
from workbench.ui.kit.text import RichText
from workbench.ui.live.section import RESULTS, summary
from workbench.ui.pictures import image_from
from workbench.ui.workspace import Workspace


def script(check: str) -> QWidget:
    text = named(QPlainTextEdit(check, readOnly=True), "The check")
    text.setFont(theme.fixed_font())
    return text


def _paint(painter: QPainter, box: QRect, step: Step) -> None:
    draw_entry(painter, box, step.step, RESULTS[step.result], (step.detail, "muted"))


def open_proof(workspace: Workspace, event: Event, shot: str) -> None:
    """On the first step that shows `shot`, else on the last."""
    proof, desk = event.read(Proof), workspace.session.desk
    steps = list(proof.steps or (Step(each.name, "done", shot=each.name) for each in proof.shots))
    view = ScreenView("The proof’s capture")
    listed = RowList("Steps", 44, _paint, lambda step: f"{step.step}. {RESULTS[step.result][0]}. {step.detail}")

    def show(number: int) -> None:
        # An action has no capture of its own: the next one shows what came of it.
        name = next((each.shot for each in (*steps[number:], *reversed(steps)) if each.shot), "")
        image, tree = QImage(), None
        for each in (each for each in proof.shots if each.name == name):
            image = image_from(desk.wait(partial(desk.blob, each.image)) or b"")
            with contextlib.suppress(WorkbenchError):
                tree = parse_tree(desk.wait(partial(desk.blob, each.tree)) or b"")
        view.show_screen(None if image.isNull() else image, tree, "Its captures did not come with it.")

    tabs = named(QTabWidget(), "Steps and check")
    tabs.addTab(listed, "Steps")
    tabs.addTab(script(proof.check), "Check")
    about = RichText(summary(event, proof) + (markup.paragraph(proof.caveat, "warning small") if proof.caveat else ""))
    parts = row(column(about, tabs, spacing=4), view, spacing=14)
    parts.setStretch(0, 1)
    parts.setStretch(1, 1)
    view.setVisible(bool(proof.shots))
    dialog = Dialog(workspace, "Proof", parts)
    first = next((number for number, each in enumerate(steps) if shot and each.shot == shot), len(steps) - 1)
    listed.show_rows(steps)
    listed.move_to(first if steps else None)
    listed.picked.connect(lambda _: show(listed.currentIndex().row()))
    listed.setFocus()
    show(first)
    dialog.prefer(860, 1000 if proof.shots else 420)
    dialog.open()
