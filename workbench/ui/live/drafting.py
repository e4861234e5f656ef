"""The checks that nobody types: what was done by hand, Scroll and see, and Tap it properly."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QMenu

from workbench.evidence.screen import Node
from workbench.operations import aiming
from workbench.operations.live import Live
from workbench.replay.checks import Draft, Outcome, StepResult
from workbench.replay.checks.arithmetic import NUMBER
from workbench.replay.checks.script import Expectation, Pick
from workbench.review.items import Item
from workbench.ui.kit import markup
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog, Picker, ask_line
from workbench.ui.kit.text import RichText, draw_text
from workbench.ui.live.line import Line
from workbench.ui.live.meaning import MeaningChoice
from workbench.ui.live.remote import Remote
from workbench.ui.live.replaying import Replayer
from workbench.ui.live.rerunning import keep_outcome
from workbench.ui.live.section import RESULTS

IN_MENU = ("replay", "replay-all", "exact", "scroll-and-see", "tap-properly", "device", "give-back", "disconnect")


class Drafter:
    def __init__(self, remote: Remote, replayer: Replayer) -> None:
        self._remote, self._replayer, self._selection = remote, replayer, remote.selection
        self._picked: dict[str, str] = {}  # What each named number's element read.
        remote.view.picked.connect(lambda node: self._add(lambda draft: draft.expect(node)))
        remote.view.asked.connect(self._menu)
        remote.panel.more.clicked.connect(lambda: self._menu(None))

    @property
    def _written(self) -> tuple[object, ...]:
        line = self._remote.line
        return line.live.written(self._selection.key or "") if line and line.live else ()

    def _finish(self, item: Item, doing: str, how: Callable[[Draft], Outcome], *, acts: bool = False) -> None:
        remote, run = self._remote, self._remote.session.review.runs[item.finding.run]

        def work(line: Line, live: Live) -> Outcome | None:
            outcome = live.finish(item.key, run, how, acts=acts)
            return outcome if line.goes_on else None

        remote.view.set_mode()
        remote.do(doing, work, lambda outcome: outcome and keep_outcome(remote.workspace, item, outcome))

    def keep(self) -> None:
        """What was done and seen. Only where the trustee has set expectations is there anything to ask."""
        remote = self._remote
        if not (item := self._selection.item):
            return remote.session.said.emit("A proof belongs to a finding. Choose one, or add one with A.")
        if not any(isinstance(step, Expectation) for step in self._written):
            if remote.likeness.astray and remote.steered_for != item.key:
                remote.steered_for = item.key
                return remote.session.said.emit("The live screen is not this capture. Enter again keeps it anyway.")
            quoted = aiming.quoted_texts(item.finding)
            return self._finish(item, "Keeping the proof…", lambda draft: draft.record(quoted))
        title, meaning = named(QLineEdit(placeholderText="A title, if you like"), "Title"), MeaningChoice()
        numbered = [f"{number}. {step}" for number, step in enumerate(self._written, 1)]
        steps = RichText(markup.page(map(markup.paragraph, numbered[-14:])))
        dialog = Dialog(remote.workspace, "Keep as proof", steps, title, meaning, accept="Keep")

        def take() -> None:
            means, words = meaning.chosen, title.text().strip() or "Checked by hand"
            self._finish(item, "Keeping the proof…", lambda draft: draft.finish(means, words))

        dialog.accepted.connect(take)
        return dialog.open()

    def scroll_and_see(self) -> None:
        """For an off-screen element that is picked in the recorded tree, else for all that is out of sight."""
        if item := self._selection.item:
            node, tree = self._selection.node, self._selection.shown.tree
            texts = aiming.out_of_sight_with(tree, node) if tree and node else []
            scroll = partial(Draft.scroll_and_see, texts=texts, quoted=aiming.quoted_texts(item.finding))
            self._replayer.arrive(lambda: self._finish(item, "Scrolling…", scroll, acts=True))

    def tap_properly(self) -> None:
        """The element picked on the recorded screenshot, else the one that the finding is about, else a chosen one."""
        selection = self._selection
        if not (item := selection.item):
            return

        def tap(node: Node) -> None:
            self._replayer.arrive(partial(self._tap, item, node))

        def paint(painter: QPainter, box: QRect, node: Node) -> None:
            draw_text(painter, box, node.text or node.identifier, "text")

        tree = selection.shown.tree or self._remote.view.tree
        capture = selection.capture.id if selection.capture else ""
        if not tree:
            self._remote.session.said.emit("This capture has no tree. Press R, and then T again.")
        elif node := aiming.meant_control(selection.run, capture, tree, item.finding, selection.node):
            tap(node)
        else:
            choices, describe = aiming.controls(tree), lambda node: node.text or node.identifier
            title, about = "Tap it properly", "Which control is the finding about? It will be tapped on its centre."
            Picker(self._remote.workspace, title, choices, paint, describe, tap, accept="Tap", about=about).open()

    def _tap(self, item: Item, node: Node) -> None:
        self._finish(item, "Tapping…", lambda draft: draft.tap_properly(node), acts=True)

    def _add(self, step: Callable[[Draft], StepResult]) -> None:
        remote, owner = self._remote, self._selection.key or ""

        def done(result: StepResult) -> None:
            remote.session.said.emit(f"Added to the check: {result.step}. {RESULTS[result.result][0]}. {result.detail}")

        remote.steered_for = owner
        remote.do("", lambda _, live: step(live.draft(owner)), done)

    def _pick(self, name: str, node: Node) -> None:
        self._picked[name] = node.text
        self._add(lambda draft: draft.pick(name, node))

    def _ask(self, title: str, hint: str, step: Callable[[Draft, str], StepResult]) -> None:
        ask_line(self._remote.workspace, title, hint, lambda text: self._add(lambda d: step(d, text)), accept="Add")

    def _menu(self, node: Node | None) -> None:
        remote, item = self._remote, self._selection.item
        menu = QMenu(remote.panel)
        menu.aboutToHide.connect(menu.deleteLater)
        names = [step.pick for step in self._written if isinstance(step, Pick)]
        if node and item:
            text = markup.shortened(" ".join(node.text.split()), 40).replace("&", "&&")
            menu.addAction(f"Expect “{text}”", lambda: self._add(lambda draft: draft.expect(node)))
            menu.addAction("Expect it not to be visible", lambda: self._add(lambda d: d.expect(node, visible=False)))
            if NUMBER.search(node.text):
                name = aiming.free_name(names)
                menu.addAction(f"Pick its number as {name}", partial(self._pick, name, node))
            menu.addAction("Tap this properly", partial(self._tap, item, node))
            menu.addSeparator()
        if remote.line:
            absent = ("Expect a text to be absent", "This text should not be visible:")
            menu.addAction(f"{absent[0]}…", lambda: self._ask(*absent, lambda d, text: d.expect(text, visible=False)))
        if names:
            told = (f"{name} is from “{markup.shortened(self._picked[name], 40)}”" for name in names)
            hint = markup.page(map(markup.paragraph, (*told, "Compare them, as in a + b = 21.75:")))
            menu.addAction("Expect a sum…", lambda: self._ask("Expect a sum", hint, Draft.math))
        if any(isinstance(step, Expectation | Pick) for step in self._written):
            menu.addAction("Forget the expectations", lambda: remote.do("", lambda _, live: live.forget()))
        menu.addSeparator()
        commands = remote.workspace.page.commands
        for command in (each for each in commands if each.id in IN_MENU and each.enabled()):
            entry = menu.addAction(f"{command.title}\t{command.keys_shown}", partial(commands.run, command.id))
            entry.setCheckable(command.checked is not None)
            entry.setChecked(bool(command.checked and command.checked()))
        more = remote.panel.more
        menu.popup(remote.view.pointed_at if node else more.mapToGlobal(more.rect().bottomLeft()))
