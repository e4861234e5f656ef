"""Choosing the folder of the app's source."""

from pathlib import Path

from workbench.operations.source import choose_source
from workbench.ui.commands import Command
from workbench.ui.kit.dialog import choose_file
from workbench.ui.workspace import Workspace


def install(workspace: Workspace) -> None:
    def take(folder: Path) -> None:
        choose_source(workspace.session.review.contest, folder)
        workspace.session.said.emit(f"The app’s source is read from {folder}.")

    def ask() -> None:
        choose_file(workspace, "Choose the app’s source folder", take)

    workspace.commands.add(Command("choose-source", "File", "Choose the app’s source folder…", ask))
