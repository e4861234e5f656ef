"""A label whose finding has left the log: keep it, give it to the finding that took its place, or discard it."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from workbench.review.items import Item
from workbench.review.statements import Ruling
from workbench.ui.dialogs.history import story
from workbench.ui.dialogs.linking import pick_finding
from workbench.ui.kit import markup
from workbench.ui.kit.controls import button
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.layout import scrolling
from workbench.ui.kit.text import LongText, RichText
from workbench.ui.session import Session


def show_orphan(parent: QWidget, session: Session, item: Item) -> None:
    about = RichText(f"This was {item.finding.address}. Its label is kept, and returns if the finding does.")
    own = item.labels_by(session.desk.reviewer)

    def move() -> None:
        dialog.accept()
        _move(parent, session, item, own[-1].ruling)

    def discard() -> None:
        dialog.accept()
        session.write(f"Discard the orphan “{item.finding.title}”", lambda pen: [pen.set("label", item.key, None)])

    dialog = Dialog(parent, "An orphaned label", about, scrolling(LongText(story(session.review.ledger, item))))
    if own:
        dialog.buttons.addButton(button("Move my label…", move), dialog.buttons.ButtonRole.ActionRole)
    dialog.buttons.addButton(button("Discard the label", discard), dialog.buttons.ButtonRole.ActionRole)
    dialog.open()


def _move(parent: QWidget, session: Session, orphan: Item, ruling: Ruling) -> None:
    review, was = session.review, orphan.finding
    free = [item for item in review.items.values() if not item.labels]
    free.sort(key=lambda item: (item.finding.run != was.run, item.finding.id != was.id))

    def take(item: Item) -> None:
        moved = replace(ruling, spot=ruling.spot if item.finding.run == was.run else None)
        name = f"Move the label on “{was.title}” to {item.finding.address}"
        if session.write(name, lambda pen: [pen.label(item.key, moved, settling=False), pen.unlabel(orphan.key)]):
            session.selection.go_to_finding(item.key)

    question = "Which unlabelled finding has taken the place of " + markup.strong(was.title) + "?"
    pick_finding(parent, review, "Move my label", question, free, take)
