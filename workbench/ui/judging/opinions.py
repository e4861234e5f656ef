"""Advisers' answers side by side, and the log of consults."""

from collections.abc import Iterator
from typing import get_args

from markupsafe import Markup
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QLabel

from workbench.base.prices import dollars
from workbench.evidence.models import Verdict
from workbench.judging.advice import Logged, Opinion, consults, influence
from workbench.operations.judging import decide, kinship
from workbench.review.words import shown
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog, Picker
from workbench.ui.kit.layout import row, scrolling
from workbench.ui.kit.markup import dotted, heading, literal, paragraph, tinted
from workbench.ui.kit.rows import draw_entry
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace


def decision_field(name: str, chosen: str, *, on_finding: bool) -> QComboBox:
    """A verdict for a finding, and any words for a question."""
    field = named(QComboBox(editable=not on_finding), name)
    if on_finding:
        for verdict in ("", *get_args(Verdict)):
            field.addItem(shown(verdict or "undecided"), verdict)
    field.setCurrentText(shown(chosen) if on_finding else chosen)
    return field


def decision(field: QComboBox) -> str:
    return field.currentText() if field.isEditable() else str(field.currentData())


def answer(opinion: Opinion) -> Markup:
    if opinion.answer in theme.VERDICTS:
        return markup.verdict(opinion.answer)
    return markup.strong(literal(opinion.answer)) if opinion.answer else tinted("muted", "No answer")


def _column(opinion: Opinion) -> Iterator[Markup]:
    yield paragraph(dotted([opinion.adviser, f"cost {dollars(opinion.usage.cost)}"]), "muted small")
    yield paragraph(answer(opinion), "title")
    yield paragraph(literal(opinion.reason or opinion.fault), "spaced")
    for title, text in (("What would change its mind", opinion.would_change), ("Opened", "\n".join(opinion.opened))):
        if text:
            yield heading(title) + paragraph(literal(text))


def show_consult(workspace: Workspace, logged: Logged) -> None:
    session, consult = workspace.session, logged.consult
    kin = kinship(session.review, consult, session.desk.reviewer)
    opening = [paragraph(literal(consult.title), "strong"), *(paragraph(line, "warning small") for line in kin)]
    answers = row(*(scrolling(RichText(markup.page(_column(each)))) for each in consult.opinions), spacing=8)
    after = decision_field("Your decision now", logged.after, on_finding=bool(consult.key))
    after.setMinimumWidth(130 if consult.key else 300)
    if consult.before and not consult.key:
        after.insertItem(0, consult.before)
        after.setCurrentText(logged.after)
    before = (shown(consult.before).lower() if consult.key else consult.before) or "undecided"
    remark = RichText(tinted("muted", f"It goes in the log, and is no label. Before: {before}."))
    footer = row(QLabel("Your decision now"), after, remark, spacing=10)
    footer.setStretch(2, 1)
    dialog = Dialog(workspace, "Second opinions", RichText(markup.page(opening)), answers, footer)
    dialog.prefer(120 + 340 * len(consult.opinions), 490)

    def record() -> None:
        if (now := decision(after)) != logged.after:
            session.attempt(lambda desk: decide(desk, logged.number, now))

    dialog.finished.connect(record)
    dialog.open()


def show_log(workspace: Workspace) -> None:
    logged = consults(workspace.session.review)

    def about(each: Logged) -> str:
        return f"{each.at[:10]} · {each.consult.before or 'undecided'} → {each.after or 'undecided'}"

    def paint(painter: QPainter, box: QRect, each: Logged) -> None:
        draw_entry(
            painter, box, each.consult.title, (about(each), "muted"), ("changed" if each.changed else "", "accent")
        )

    Picker(
        workspace,
        "Log of consults",
        logged[::-1],
        paint,
        lambda each: f"{each.consult.title} {about(each)}",
        lambda each: show_consult(workspace, each),
        accept="Show",
        about=influence(logged),
        height=44,
    ).open()
