"""The commands for replaying, proving and challenging. What they do is in ui/live, loaded when first wanted."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QLineEdit

from workbench.review.challenges import standings
from workbench.review.items import Item
from workbench.ui.commands import Command
from workbench.ui.live.section import ProofSection
from workbench.ui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.ui.live.controls import Controls


class Feature(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.controls: Controls | None = None
        self._waiting: list[Callable[[Controls], object]] = []

    def use(self, act: "Callable[[Controls], object]") -> None:
        if self.controls:
            act(self.controls)
            return
        self._waiting.append(act)
        if len(self._waiting) == 1:
            self._workspace.session.jobs.wait(
                partial(importlib.import_module, "workbench.ui.live.controls"), self._start
            )

    def _start(self, _: object) -> None:
        from workbench.ui.live.controls import Controls

        self.controls = Controls(self._workspace)
        self._workspace.page.beside.currentChanged.connect(self.share_keys)
        QApplication.instance().focusChanged.connect(self.share_keys)  # type: ignore[union-attr]
        for act in self._waiting:
            act(self.controls)

    def share_keys(self) -> None:
        """These keys are ours only beside a live device, and never where a field, list or button has them."""
        taken = isinstance(QApplication.focusWidget(), QLineEdit | QAbstractButton | QAbstractItemView)
        for name in ("keep-proof", "leave", "tap-element", "element-menu"):
            self._workspace.page.commands[name].setEnabled(self.in_sight() and not taken)

    def in_sight(self) -> bool:
        return bool(self.controls and self.controls.remote.in_sight)

    def connected(self) -> bool:
        return bool(self.controls and self.controls.remote.line)

    def follow(self, target: tuple[str, ...]) -> None:
        if target[0] == "command":
            self._workspace.page.card.follow(target)
        else:
            self.use(lambda controls: controls.follow(target))


def install(workspace: Workspace) -> None:
    feature, session, commands = Feature(workspace), workspace.session, workspace.page.commands

    def command(
        name: str,
        title: str,
        keys: str = "",
        when: Callable[[], object] = lambda: True,
        on: Callable[[], bool] | None = None,
        menu: str = "Device",
    ) -> Command:
        return Command(name, menu, title, lambda: feature.use(lambda controls: controls.run(name)), keys, when, on)

    def finding() -> object:
        return session.selection.item

    def recorded() -> object:
        return finding() and session.selection.run.captures

    def has_screen() -> object:
        return recorded() or (finding() and feature.connected())

    def driving() -> bool:
        return feature.connected() and feature.in_sight()

    def backed_up() -> object:
        return feature.controls and feature.controls.remote.has_backup

    def differing() -> bool:
        return bool(feature.controls and feature.controls.remote.likeness.in_detail)

    def exact() -> bool:
        return bool(feature.controls and feature.controls.replayer.exact)

    commands.add(
        command("replay", "Replay to this capture", "R"),
        command("replay-all", "Replay the whole run", "Shift+R"),
        command("replay-step", "Replay one action", "."),
        command("go-on", "Go on after a divergence", when=feature.connected),
        command("skip-suggestion", "Skip the suggested step", when=feature.connected),
        command("exact", "Tap the exact recorded coordinates", on=exact),
        command("difference", "Show the difference from the capture", on=differing),
    )
    commands.add(
        command("keep-proof", "Keep as proof", "Enter; Return", feature.connected),
        command("expect", "Pick elements to expect", "E", feature.connected),
        command("type-on-device", "Type on the device", "Shift+T", feature.connected),
        command("scroll-and-see", "Scroll and see", "S", has_screen),
        command("tap-properly", "Tap it properly", "T", has_screen),
    )
    commands.add(
        command("tap-element", "Tap the picked live element", "Space", driving),
        command("element-menu", "More for the picked live element…", "Shift+Space", driving),
        command("scroll-device-down", "Scroll the device down", "Shift+Down", driving),
        command("scroll-device-up", "Scroll the device up", "Shift+Up", driving),
    )
    commands.add(
        command("math-check", "Math-check…", when=recorded),
        command("source-check", "Source-check…", when=finding),
        command("run-check", "Run a check from a file…", when=finding),
        command("rerun-all", "Rerun every check on a new build…"),
    )
    commands.add(
        command("live", "Switch between the tree and the live device", "Shift+L"),
        command("leave", "Cancel, or go back to the tree", "Esc", feature.in_sight),
        command("device", "Choose a device…"),
        command("give-back", "Put my own data back", when=backed_up),
        command("disconnect", "Disconnect", when=feature.connected),
    )
    commands.add(
        command("challenge", "Record a challenge…", when=finding, menu="Finding"),
        command("import-challenges", "Import challenges…", menu="Finding"),
    )
    feature.share_keys()

    def tags(item: Item) -> list[tuple[str, str]]:
        states = {each.state for each in standings(session.review.ledger, item, session.desk.reviewer)}
        return [("challenged", "warning")] if states & {"to-rerun", "borne-out", "exempt"} else []

    section = ProofSection(session)
    section.followed.connect(feature.follow)
    workspace.page.card.add_section(section, 50)
    workspace.bench.changed.connect(section.refresh)
    section.refresh()
    session.taggers.append(tags)
