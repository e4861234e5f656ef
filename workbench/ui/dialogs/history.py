"""What has been said, by whom and when. Nothing is ever removed from it."""

import functools
from collections.abc import Iterable, Iterator
from datetime import datetime

from markupsafe import Markup
from PySide6.QtWidgets import QWidget

from workbench.review.events import Event
from workbench.review.items import Item
from workbench.review.ledger import PERMANENT, Ledger
from workbench.review.statements import Ruling
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import show_text
from workbench.ui.session import Session

SHOWN = 300


def local_time(event: Event) -> str:
    return f"{datetime.fromisoformat(event.at).astimezone():%Y-%m-%d %H:%M}"


def _entries(ledger: Ledger, events: Iterable[Event]) -> Iterator[Markup]:
    current = functools.cache(ledger.current)
    for event in events:
        replaced = event.data != "null" and event not in current(event.kind, event.subject)
        state = "undone" if event.id in ledger.undone else "replaced" if replaced else ""
        yield markup.paragraph(markup.dotted([local_time(event), event.reviewer, state]), "spaced muted small")
        if event.kind == "label" and event.data != "null":
            ruling = event.read(Ruling)
            seen = {True: "votes shown", False: "votes not shown", None: ""}[ruling.votes_shown]
            about = markup.dotted([ruling.severity or "", ruling.reason or "", seen])
            yield markup.paragraph(markup.verdict(ruling.verdict) + markup.tinted("muted", about and " · " + about))
            yield markup.paragraph(markup.literal(ruling.note)) if ruling.note else Markup()
        else:
            yield markup.paragraph(event.gesture_name)


def _rest(total: int) -> str:
    return markup.paragraph(f"These are the latest {SHOWN:,} of {total:,}.", "spaced muted") if total > SHOWN else ""


def story(ledger: Ledger, item: Item) -> Markup:
    events = {*ledger.about(item.key), *ledger.history("family", item.bug_id)}
    entries = _entries(ledger, sorted(events, key=lambda event: event.at, reverse=True)[:SHOWN])
    nothing = [] if events else [markup.paragraph("Nothing has been said about it yet.", "muted")]
    return markup.page([markup.paragraph(item.finding.title, "strong"), *entries, *nothing, _rest(len(events))])


def of_finding(parent: QWidget, session: Session) -> None:
    if item := session.selection.item:
        show_text(parent, f"History of {item.finding.address}", story(session.review.ledger, item))


def of_contest(parent: QWidget, session: Session) -> None:
    gestures = {event.gesture: event for event in session.review.ledger.events.values() if event.kind not in PERMANENT}
    lines = [
        markup.paragraph(markup.tinted("muted", f"{local_time(event)} · {event.author} · ") + event.gesture_name)
        for event in reversed([*gestures.values()][-SHOWN:])
    ]
    show_text(
        parent, "History of the contest", markup.page([*lines, _rest(len(gestures))]) or "Nothing has been written yet."
    )
