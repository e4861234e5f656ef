"""Each action is declared once. Menus, buttons, the palette and the list of keys all come from here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from workbench.base.precedence import take_precedence

MENUS = ("File", "Edit", "Go", "Finding", "Device", "Tools", "View", "Help")


@dataclass(frozen=True)
class Command:
    id: str
    menu: str
    title: str
    run: Callable[[], object]
    keys: str = ""  # Several are parted by "; ".
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None  # For a switch.
    repeats: bool = False  # While its key is held.

    @property
    def keys_shown(self) -> str:
        return QKeySequence(self.keys.partition("; ")[0]).toString(QKeySequence.SequenceFormat.NativeText)


class Group(NamedTuple):
    """Commands that a menu keeps together, between lines."""

    commands: tuple[Command, ...]
    rank: int


class Commands:
    """The commands of one widget. Their keys are live for as long as it is in sight."""

    def __init__(self, owner: QWidget) -> None:
        self._owner = owner
        self.groups: list[Group] = []
        self._actions: dict[str, tuple[Command, QAction]] = {}

    def add(self, *group: Command, first: bool = False, last: bool = False) -> None:
        self.groups.append(Group(group, last - first))
        for command in group:
            self._actions[command.id] = command, self._action(command)

    def _action(self, command: Command) -> QAction:
        action = QAction(command.title, self._owner, autoRepeat=command.repeats, checkable=bool(command.checked))
        action.setShortcuts(QKeySequence.listFromString(command.keys))
        action.setChecked(bool(command.checked and command.checked()))
        action.triggered.connect(lambda: self.run(command.id))
        self._owner.addAction(action)
        return action

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name][1]

    def __iter__(self) -> Iterator[Command]:
        return (command for command, _ in self._actions.values())

    def run(self, name: str) -> None:
        command, _ = self._actions[name]
        take_precedence()
        if command.enabled():
            command.run()
        for command, action in self._actions.values():
            if command.checked:
                action.setChecked(command.checked())

    @property
    def live(self) -> bool:
        return self._owner.isVisible()


def in_order(tables: Iterable[Commands]) -> list[tuple[Commands, Group]]:
    return sorted(((table, group) for table in tables for group in table.groups), key=lambda each: each[1].rank)
