"""Export and import, and the list of what could not be read."""

from functools import partial
from pathlib import Path

from workbench.operations.desk import Desk
from workbench.ui.commands import Command
from workbench.ui.dialogs import export
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import choose_file, show_text
from workbench.ui.workspace import Workspace

PROBLEMS_SHOWN = 300


def install(workspace: Workspace) -> None:
    session = workspace.session
    workspace.commands.add(
        Command("export", "File", "Export the ground truth…", partial(export.ask, workspace), "Ctrl+E"),
        Command("import", "File", "Import labels…", partial(_ask_to_import, workspace), "Ctrl+I"),
        Command(
            "cancel-task",
            "File",
            "Cancel the task in the status bar",
            session.cancel_tasks,
            "Ctrl+.",
            lambda: session.tasks,
        ),
        Command("problems", "File", "Problems with the files", partial(_show_problems, workspace)),
    )


def _ask_to_import(workspace: Workspace) -> None:
    from workbench.operations.importing import import_job

    session = workspace.session

    def done(tally: object) -> None:
        session.attempt(Desk.refresh)
        session.said.emit(f"{tally}.")

    def start(file: Path) -> None:
        session.long_job(f"Importing {file.name}…", import_job, session.path, session.desk.url, file, done=done)

    choose_file(workspace, "Import labels", start, "Labels (*.jsonl *.csv *.tsv *.txt);;All files (*)")


def _show_problems(workspace: Workspace) -> None:
    problems = workspace.session.review.problems
    parts = [
        markup.paragraph("The rest of the contest was read." if problems else "Every file could be read.", "muted")
    ]
    for problem in problems[:PROBLEMS_SHOWN]:
        parts += markup.paragraph(problem.path, "spaced strong"), markup.paragraph(markup.literal(problem.message))
    if len(problems) > PROBLEMS_SHOWN:
        parts.append(markup.paragraph(f"`workbench inspect` lists all {len(problems):,}.", "spaced muted"))
    show_text(workspace, "Problems with the files", markup.page(parts))
