"""A math-check, made by picking numbers on the run's recorded captures."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu

from workbench.base.errors import WorkbenchError
from workbench.evidence.screen import Node, Tree
from workbench.operations import aiming
from workbench.replay.checks import Check, run_check
from workbench.replay.checks.arithmetic import NUMBER, names_in
from workbench.replay.checks.reading import pick_of
from workbench.replay.checks.script import Math, Pick
from workbench.review.items import Item
from workbench.ui import pictures
from workbench.ui.kit import markup
from workbench.ui.kit.controls import button, named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.layout import column, row
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.screen import PICKED, TOUCH, ScreenView
from workbench.ui.kit.text import RichText, draw_text
from workbench.ui.live.meaning import MeaningChoice
from workbench.ui.live.section import RESULTS
from workbench.ui.workspace import Workspace

HINT = (
    "Click numbers on any capture, with signs between them. Or press Down for the list, and Enter to take one. "
    "Both sides are compared to the cent."
)


class Number(NamedTuple):
    node: Node
    place: int  # Among those in the node's text, from 1.
    text: str
    about: str  # The words that it stands in or after.


def _numbers(tree: Tree) -> Iterator[Number]:
    words = ""
    for node in tree.nodes:
        found = [number[0] for number in NUMBER.finditer(node.text)]
        for place, text in enumerate(found, 1):
            yield Number(node, place, text, node.text if any(map(str.isalpha, node.text)) else words)
        words = words if found else node.text or words


def _paint_number(painter: QPainter, box: QRect, number: Number) -> None:
    width = draw_text(painter, box, number.text, "text")
    draw_text(painter, box.adjusted(max(width + 10, 110), 0, 0, 0), number.about, "muted", 12)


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
        for sign in self.signs.values():
            sign.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # They can be typed.
        self.numbers = RowList("Numbers on this capture", 26, _paint_number, lambda each: f"{each.text} {each.about}")
        self.numbers.empty = "This capture has no numbers."
        hint, signs = RichText(markup.tinted("muted", HINT)), row(*self.signs.values())
        side = column(hint, self.sum, signs, self.numbers, self.values, self.result_, self.meaning, spacing=8)
        parts = row(column(self.captures, self.view, spacing=6), side, spacing=16)
        parts.setStretch(0, 1)
        super().__init__(workspace, "Math-check", parts, accept="Keep as proof")
        self.view.setCursor(Qt.CursorShape.CrossCursor)
        self.view.overlays.append(self._paint_picks)
        self.view.picked.connect(self._choose)
        self.numbers.picked.connect(lambda: self.view.update())
        self.numbers.entered_row.connect(self._pick)
        self.captures.addItems([capture.id for capture in self._run.captures])
        self.captures.setCurrentIndex(selection.index)
        self.captures.currentIndexChanged.connect(self._show_capture)
        self.sum.textChanged.connect(self._try)
        self.accepted.connect(lambda: run_it(self._check()))
        self.prefer(900, 1000)
        self.sum.setFocus()
        self._show_capture()
        self._try()

    def _show_capture(self) -> None:
        capture = self._run.captures[self.captures.currentIndex()] if self._run.captures else None
        shown = pictures.load(self._run.folder, capture.image, capture.tree) if capture else pictures.Shown()
        self.view.show_screen(shown.image if shown.tree else None, shown.tree, "There is no tree to read numbers from.")
        self.numbers.show_rows([*_numbers(shown.tree)] if shown.tree else [])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.sum.hasFocus():
            self.numbers.take_keys()
        else:
            super().keyPressEvent(event)

    def _choose(self, node: Node) -> None:
        numbers = [each for each in self.numbers.rows if each.node is node]
        if len(numbers) == 1:
            return self._pick(numbers[0])
        menu = QMenu(self)
        for number in numbers:
            menu.addAction(number.text, partial(self._pick, number))
        return menu.popup(QCursor.pos())

    def _pick(self, chosen: Number) -> None:
        assert self.view.tree
        node, place, number, _ = chosen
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
            raise WorkbenchError("Pick a number.")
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
        if (number := self.numbers.current) and number.node.frame:
            self.view.draw_frame(painter, number.node.frame, TOUCH, dashed=True)
