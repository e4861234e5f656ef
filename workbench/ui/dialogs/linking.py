"""Marks findings as one bug, and bugs as one family."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from workbench.review.events import Event
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import Picker
from workbench.ui.kit.rows import draw_entry
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace


def same_bug(workspace: Workspace) -> None:
    _pick(workspace, "Same bug", "Which finding reports the same defect as ", Pen.same_bug)


def same_family(workspace: Workspace) -> None:
    _pick(workspace, "Same family", "Which other bug has the same root cause as ", Pen.same_family)


def _pick(workspace: Workspace, title: str, question: str, link: Callable[[Pen, Sequence[str]], list[Event]]) -> None:
    session, item = workspace.session, workspace.session.selection.item
    if item is None or not session.whole():
        return
    review = session.review
    twins = workspace.bench.twins.get(item.key, []) if link is Pen.same_bug else []
    others = [each for each in review.items.values() if each.bug_id != item.bug_id]
    nearby = (lambda each: each.finding.run == item.finding.run) if link is Pen.same_family else (lambda each: False)
    others.sort(key=lambda each: (twins.index(each.key) if each.key in twins else len(twins), not nearby(each)))

    def take(other: Item) -> None:
        name = f"{title}: {item.finding.address} and {other.finding.address}"
        session.write(name, lambda pen: link(pen, [item.key, other.key]))

    pick_finding(workspace, review, title, question + markup.strong(item.finding.title) + "?", others, take, twins)


def pick_finding(
    parent: QWidget,
    review: Review,
    title: str,
    question: str,
    items: Sequence[Item],
    take: Callable[[Item], object],
    twins: Sequence[str] = (),
) -> None:
    def about(each: Item) -> str:
        family = review.family(each)
        return " · ".join(filter(None, (each.finding.address, each.bug, family and f"family {family}")))

    def paint(painter: QPainter, box: QRect, each: Item) -> None:
        twin = "likely twin" * (each.key in twins)
        draw_entry(painter, box, each.finding.title, (about(each), "muted"), (twin, "warning"))

    def describe(each: Item) -> str:
        return f"{about(each)} {each.finding.title}"

    Picker(parent, title, items, paint, describe, take, accept="Choose", about=question, height=44).open()


def leave_bug(session: Session) -> None:
    if item := session.selection.item:
        session.write(f"Take {item.finding.address} out of {item.bug}", lambda pen: [pen.set("bug", item.key, None)])


def leave_family(session: Session) -> None:
    if item := session.selection.item:
        name = f"Take {item.bug or item.finding.address} out of {session.review.family(item)}"
        session.write(name, lambda pen: [pen.set("family", item.bug_id, None)])
