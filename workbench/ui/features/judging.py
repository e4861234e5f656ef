"""The commands for the panel, second opinions, grading and blinding. What they need is imported when first used."""

import functools
from typing import TYPE_CHECKING

from workbench.review.items import Item
from workbench.ui.commands import Command
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.ui.judging.actions import Actions


def install(workspace: Workspace) -> None:
    session, section = workspace.session, RichText()

    @functools.cache
    def actions() -> "Actions":
        from workbench.ui.judging.actions import Actions

        return Actions(workspace)

    def proposed(item: Item | None) -> object:
        return item and session.review.ledger.history("proposal", item.key) and actions().proposal(item)

    def show() -> None:
        item, ledger = session.selection.item, session.review.ledger
        section.say(actions().section(item) if item and (proposed(item) or ledger.subjects("consult")) else "")
        section.setVisible(bool(section.text()))

    workspace.commands.add(
        Command("panel", "Tools", "Run the blind panel…", lambda: actions().panel(), "Ctrl+Shift+J"),
        Command("grade", "Tools", "Grade new runs against the answer key…", lambda: actions().grade()),
        Command("question", "Tools", "Consult on a written question…", lambda: actions().consult(None)),
        Command("consults", "Tools", "Log of consults", lambda: actions().log()),
        Command("blind", "Tools", "Make a blind copy…", lambda: actions().blind()),
    )
    workspace.page.commands.add(
        Command(
            "consult", "Finding", "Get second opinions…", lambda: actions().consult(session.selection.item), "Ctrl+J"
        ),
        Command(
            "accept-match",
            "Finding",
            "Accept the match to the key",
            lambda: actions().accept(),
            "4",
            lambda: proposed(session.selection.item),
        ),
    )
    section.setContentsMargins(0, 14, 0, 0)
    section.followed.connect(lambda target: actions().follow(target))
    workspace.page.card.add_section(section, 60)
    workspace.bench.changed.connect(show)
    session.taggers.append(lambda item: [("matches key", "accent")] if proposed(item) else [])
    show()
