"""The menu bar, made from the tables of commands."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy

from workbench.ui.commands import MENUS, Commands, in_order


class Menus(QMenuBar):
    def __init__(
        self,
        tables: Callable[[], Sequence[Commands]],
        recent: Callable[[], Sequence[Path]],
        open_path: Callable[[Path], object],
    ) -> None:
        super().__init__()
        self._tables, self._recent, self._open = tables, recent, open_path
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._menus = {name: self.addMenu(name) for name in MENUS}
        for name, menu in self._menus.items():
            menu.aboutToShow.connect(partial(self._show, name))

    def fill(self) -> None:
        used = {command.menu for table in self._tables() for command in table}
        for name, menu in self._menus.items():
            menu.menuAction().setVisible(name in used)
            self._show(name)  # macOS hides a menu that is empty.

    def _show(self, name: str) -> None:
        """Entries only show their keys, after a tab. The tables own the shortcuts, so each fires once."""
        menu = self._menus[name]
        menu.clear()
        for table, group in in_order(self._tables()):
            menu.addSeparator()
            for command in (each for each in group.commands if each.menu == name):
                entry = menu.addAction(f"{command.title}\t{command.keys_shown}", partial(table.run, command.id))
                entry.setEnabled(table.live and bool(command.enabled()))
                entry.setCheckable(command.checked is not None)
                entry.setChecked(bool(command.checked and command.checked()))
                if command.id == "sample":
                    self._add_recent(menu)

    def _add_recent(self, menu: QMenu) -> None:
        recent = menu.addMenu("Open recent")
        for path in self._recent():
            recent.addAction(str(path).replace("&", "&&"), partial(self._open, path))
        recent.setEnabled(not recent.isEmpty())
