"""The Scoreboard and Judges pages, and what the trustee can tell them. Both are built when first shown."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.base.errors import WorkbenchError
from workbench.ui.commands import Command
from workbench.ui.kit.dialog import Dialog, ask_line
from workbench.ui.kit.text import RichText
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace

UNBLINDING = (
    "This shows which stack made each run, what it cost, and whether judges favour their own family. "
    "It cannot be undone, and every label that you write afterwards records that you had seen the identities."
)


def install(workspace: Workspace) -> None:
    session, selection = workspace.session, workspace.session.selection

    def scoreboard() -> QWidget:
        from workbench.ui.scores.scoreboard import ScoreboardPage

        return ScoreboardPage(workspace)

    def judges() -> QWidget:
        from workbench.ui.scores.judges import JudgesPage

        return JudgesPage(workspace)

    def sealed() -> bool:
        return not session.review.unblinded(session.desk.reviewer)

    def unfinished() -> bool:
        return bool(session.review.ledger.current("unfinished", session.review.run_keys[selection.run.id]))

    def mark_run() -> None:
        key, mark = session.review.run_keys[selection.run.id], None if unfinished() else True
        name = f"Mark {selection.run.id} as {'unfinished' if mark else 'finished'}"
        session.write(name, lambda pen: [pen.set("unfinished", key, mark)])

    pages = {"Review": 0, "Scoreboard": workspace.add_page("Scoreboard", scoreboard)}
    pages["Judges"] = workspace.add_page("Judges", judges)
    workspace.commands.add(
        *(
            Command(f"{name.lower()}-page", "Go", name, partial(workspace.tabs.setCurrentIndex, page), f"Ctrl+{key}")
            for key, (name, page) in enumerate(pages.items(), 1)
        ),
        last=True,
    )
    workspace.commands.add(Command("unblind", "Tools", "Unblind…", partial(_ask_to_unblind, workspace), enabled=sealed))
    workspace.page.commands.add(
        Command(
            "ticket", "Finding", "Ticket…", partial(_ask_ticket, workspace, session), enabled=lambda: selection.item
        ),
        Command("unfinished", "Finding", "This run did not finish", mark_run, checked=unfinished),
        last=True,
    )


def _ask_to_unblind(workspace: Workspace) -> None:
    from workbench.operations import scoring

    session = workspace.session
    if not session.whole():
        return
    try:
        if not scoring.identities_of(session.review):
            raise WorkbenchError(scoring.NO_IDENTITIES)
    except WorkbenchError as error:
        session.failed.emit(error)
        return
    dialog = Dialog(workspace, "Unblind", RichText(UNBLINDING), accept="Unblind")
    dialog.cancel.setFocus()  # Since a stray Enter could never be taken back.
    dialog.accepted.connect(lambda: session.attempt(scoring.unblind))
    dialog.open()


def _ask_ticket(parent: QWidget, session: Session) -> None:
    from workbench.operations.scoring import set_ticket

    if item := session.selection.item:
        ask_line(
            parent,
            f"Ticket of {item.finding.address}",
            "Bugs on one ticket are resampled together when two stacks are compared.",
            lambda ticket: session.attempt(lambda desk: set_ticket(desk, item, ticket)),
            accept="Save",
            text=session.review.ledger.latest("ticket", item.key, str) or "",
            hint="Its id in your tracker, such as APP-123",
        )
