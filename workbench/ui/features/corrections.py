"""The commands that correct how a log was read, and that add what a run or a ballot lacks."""

from workbench.ui.commands import Command
from workbench.ui.dialogs import correct
from workbench.ui.workspace import Workspace


def install(workspace: Workspace) -> None:
    selection = workspace.session.selection
    workspace.page.commands.add(
        Command(
            "correct",
            "Finding",
            "Correct the stance, method or captures…",
            lambda: correct.ask(workspace),
            "C",
            lambda: selection.item,
        ),
        Command(
            "from-log",
            "Finding",
            "Make the text selected in the log a finding",
            lambda: correct.from_log(workspace),
            "Shift+A",
        ),
    )
