"""A math-check, made by clicking numbers on the run's recorded captures."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCursor, QMouseEvent, QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu

from workbench.base.errors import WorkbenchError
from workbench.evidence.screen import Node
from workbench.operations import aiming
from workbench.replay.checks import Check, run_check
from workbench.replay.checks.arithmetic import NUMBER, names_in
from workbench.replay.checks.reading import pick_of
from workbench.replay.checks.script import Math, Pick
from workbench.review.items import Item
from workbench.ui import pictures
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.screen import PICKED, ScreenView
from workbench.ui.kit.widgets import RichText, button, column, named, row
from workbench.ui.live.meaning import MeaningChoice
from workbench.ui.live.section import RESULTS
from workbench.ui.workspace import Workspace


class NumberView(ScreenView):
    picked = Signal(object)  # A node that holds a number.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.tree and (point := self.to_units(event.position())):
            nodes = (self.tree.nodes[index] for index in self.tree.at(*point))
            if node := next((each for each in nodes if NUMBER.search(each.text)), None):
                self.picked.emit(node)


class SumDialog(Dialog):
    def __init__(self, workspace: Workspace, item: Item, run_it: Callable[[Check], object]) -> None:
        selection = workspace.session.selection
        self._run = selection.run
        self._picks: list[tuple[Pick, Node, str]] = []  # Each with its element and its number as shown.
        self.view, self.captures = NumberView("Recorded capture"), named(QComboBox(), "Capture")
        self.sum = named(QLineEdit(placeholderText="a × b = c"), "The sum")
        self.values, self.result_, self.meaning = RichText(), RichText(), MeaningChoice("no-bug")
        self.signs = {sign: button(sign, partial(self._write, sign)) for sign in "+−×÷=()"}
        hint = RichText("Click numbers on any capture, with signs between them. Both sides are compared to the cent.")
        left = column(
            hint, self.sum, row(*self.signs.values()), self.values, self.result_, None, self.meaning, spacing=10
        )
        parts = row(column(self.captures, self.view, spacing=6), left, spacing=16)
        parts.setStretch(0, 1)
        super().__init__(workspace, "Math-check", parts, accept="Keep as proof")
        self.view.setCursor(Qt.CursorShape.CrossCursor)
        self.view.overlays.append(self._paint_picks)
        self.view.picked.connect(self._choose)
        self.captures.addItems([capture.id for capture in self._run.captures])
        self.captures.setCurrentIndex(selection.index)
        self.captures.currentIndexChanged.connect(self._show_capture)
        self.sum.textChanged.connect(self._try)
        self.accepted.connect(lambda: run_it(self._check()))
        self.resize(860, workspace.window().height() - 20)
        self.sum.setFocus()
        self._show_capture()
        self._try()

    def _show_capture(self) -> None:
        capture = self._run.captures[self.captures.currentIndex()] if self._run.captures else None
        shown = pictures.load(self._run.folder, capture.image, capture.tree) if capture else pictures.Shown()
        self.view.show_screen(shown.image if shown.tree else None, shown.tree, "There is no tree to read numbers from.")

    def _choose(self, node: Node) -> None:
        numbers = [number[0] for number in NUMBER.finditer(node.text)]
        if len(numbers) == 1:
            return self._pick(node, 1, numbers[0])
        menu = QMenu(self)
        for place, number in enumerate(numbers, 1):
            menu.addAction(number, partial(self._pick, node, place, number))
        return menu.popup(QCursor.pos())

    def _pick(self, node: Node, place: int, number: str) -> None:
        assert self.view.tree
        name = aiming.free_name([pick.pick for pick, *_ in self._picks])
        try:
            pick = replace(pick_of(name, self.view.tree, node, place), capture=self.captures.currentText())
        except WorkbenchError as error:
            return self.result_.say(markup.tinted("warning", str(error)))
        self._picks.append((pick, node, number))
        lines = (
            markup.strong(f"{each.pick} = {shown}")
            + markup.tinted("muted", f"  {each.after or each.identifier} in {each.capture}")
            for each, _, shown in self._picks
        )
        self.values.say(markup.page(map(markup.paragraph, lines)))
        self.view.update()
        return self._write(name)

    def _write(self, word: str) -> None:
        self.sum.insert(f"{word} ")
        self.sum.setFocus()

    def _check(self) -> Check:
        text = " ".join(self.sum.text().split())
        used = [(pick, number) for pick, _, number in self._picks if pick.pick in names_in(text)]
        if not used:
            raise WorkbenchError("Click a number on the capture.")
        mark = aiming.decimal_mark([number for _, number in used])
        steps = (*(pick for pick, _ in used), Math(text))
        return Check(title="Math-check", holds_means=self.meaning.chosen, decimal_mark=mark, steps=steps)

    def _try(self) -> None:
        try:
            outcome = run_check(self._check(), None, self._run)
        except WorkbenchError:  # The sum is not finished yet.
            self.result_.say("")
            self.ok.setEnabled(False)
        else:
            words, colour = RESULTS[outcome.result]
            self.result_.say(markup.tinted(colour, markup.strong(words)) + f" {outcome.steps[-1].detail}")
            self.ok.setEnabled(outcome.result != "could-not-run")

    def _paint_picks(self, painter: QPainter) -> None:
        for pick, node, _ in self._picks:
            if node.frame and pick.capture == self.captures.currentText():
                self.view.draw_frame(painter, node.frame, PICKED)
