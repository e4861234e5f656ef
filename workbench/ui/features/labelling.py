"""The commands for ruling, linking findings and moving through the queue."""

from functools import partial
from typing import get_args

from workbench.evidence.models import Verdict
from workbench.review.items import Item
from workbench.review.words import shown
from workbench.ui.commands import Command
from workbench.ui.dialogs import add_finding, history, linking
from workbench.ui.workspace import Workspace


def install(workspace: Workspace) -> None:
    session, bench, commands = workspace.session, workspace.bench, workspace.page.commands
    selection, card = session.selection, workspace.page.card

    def finding() -> object:
        return selection.item

    def twins() -> list[Item]:
        return card.twins(selection.item) if selection.item else []

    commands.add(
        *(
            Command(
                verdict, "Finding", f"Label: {shown(verdict).lower()}", partial(bench.rule, verdict), str(key), finding
            )
            for key, verdict in enumerate(get_args(Verdict), 1)
        ),
        Command("unlabel", "Finding", "Remove my label", bench.unlabel, enabled=lambda: bench.own_label),
        first=True,
    )
    commands.add(
        Command("same-bug", "Finding", "Same bug as…", partial(linking.same_bug, workspace), "D", finding),
        Command(
            "same-family", "Finding", "Same family as…", partial(linking.same_family, workspace), "Shift+D", finding
        ),
        Command(
            "not-twin",
            "Finding",
            "Its likely twin is another bug",
            lambda: card.answer_twin(twins()[0], same=False),
            "Ctrl+D",
            twins,
        ),
        Command(
            "leave-bug",
            "Finding",
            "Take it out of its bug",
            partial(linking.leave_bug, session),
            enabled=lambda: selection.item and selection.item.bug,
        ),
        Command(
            "leave-family",
            "Finding",
            "Take its bug out of the family",
            partial(linking.leave_family, session),
            enabled=lambda: selection.item and session.review.family(selection.item),
        ),
    )
    commands.add(
        Command(
            "add-finding", "Finding", "Add a finding that every agent missed…", partial(add_finding.ask, workspace), "A"
        ),
        Command(
            "history",
            "Finding",
            "History of this finding",
            partial(history.of_finding, workspace, session),
            "H",
            finding,
        ),
    )
    commands.add(
        Command("next-finding", "Go", "Next finding", lambda: bench.walk.step(1), "J", repeats=True),
        Command("previous-finding", "Go", "Previous finding", lambda: bench.walk.step(-1), "K", repeats=True),
        Command("filter-queue", "Go", "Filter the queue", workspace.page.queue.field.setFocus, "Q"),
    )
    workspace.commands.add(
        Command("undo", "Edit", "Undo", bench.undo, "Ctrl+Z"),
        Command("redo", "Edit", "Redo", bench.redo, "Ctrl+Shift+Z"),
        Command("all-history", "Edit", "History of the contest", partial(history.of_contest, workspace, session)),
    )
