"""Choosing the folder of the app's source, and opening a `file:line` that a log or a judge cites."""

from pathlib import Path

from workbench.operations.source import choose_source
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.commands import Command
from workbench.ui.digging.tools import use
from workbench.ui.kit.dialog import choose_file
from workbench.ui.workspace import Workspace


def install(workspace: Workspace) -> None:
    session, page = workspace.session, workspace.page

    def take(folder: Path) -> None:
        choose_source(session.review.contest, folder)
        session.said.emit(f"The app’s source is read from {folder}.")
        Auditor.of(session).start()
        use(workspace, "source")

    def ask() -> None:
        choose_file(workspace, "Choose the app’s source folder", take)

    def follow(target: tuple[str, ...]) -> None:
        if target[0] == "source":
            use(workspace, "source", target[1])

    workspace.commands.add(Command("choose-source", "File", "Choose the app’s source folder…", ask))
    for part in (page.card.fields, page.card.votes, page.log):
        part.followed.connect(follow)
