"""The search field, and the commands that open the other tools for digging."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from workbench.ui.commands import Command
from workbench.ui.digging.tools import use
from workbench.ui.kit.controls import Field, icon
from workbench.ui.workspace import Workspace

_ACTIONS: dict[int, str] = {
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_Return: "enter",
    Qt.Key.Key_Enter: "enter",
}


class SearchField(Field):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Search every screen", clearable=True)
        self._search = partial(use, workspace, "searching", self)
        self.setMinimumWidth(120)
        self.setMaximumWidth(240)
        self.addAction(icon("search", "faint"), Field.ActionPosition.LeadingPosition)
        self.textChanged.connect(lambda: self._search())

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()
        self._search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        super().keyPressEvent(event)
        if action := _ACTIONS.get(event.key()):
            self._search(action)


def install(workspace: Workspace) -> None:
    selection, field, tool = workspace.session.selection, SearchField(workspace), partial(partial, use, workspace)

    def capture() -> object:
        return selection.capture

    workspace.tools.addWidget(field)
    workspace.commands.add(Command("search", "Tools", "Search every screen and log", field.begin, "Ctrl+F"))
    workspace.page.commands.add(
        Command("compare", "Tools", "Compare two captures…", tool("comparing"), "X", capture),
        Command("same-screen", "Tools", "The same screen in every run…", tool("grids", False), "Shift+X", capture),
        Command("follow", "Tools", "Follow the picked value through the run", tool("following"), "G", capture),
        Command("stops", "Tools", "Runs against stops…", tool("grids", True), "Shift+G"),
    )
