"""Remembers where the trustee was in each contest, and any note that they had begun."""

import contextlib

from msgspec import Struct, field
from PySide6.QtCore import QObject, QTimer

from workbench.base import settings
from workbench.evidence.models import Layout
from workbench.ui.ruling import Bench, Details
from workbench.ui.session import Session


class Place(Struct, frozen=True):
    run: str = ""
    capture: str | None = None
    key: str | None = None
    drafts: dict[str, Details] = field(default_factory=dict)


def last_place(layout: Layout) -> Place:
    return settings.read("place", Place, Place(), about=layout.root)


class PlaceKeeper(QObject):
    def __init__(self, session: Session, bench: Bench) -> None:
        super().__init__(session)
        self._session, self._bench = session, bench
        self._kept = last_place(session.review.contest.layout)
        bench.drafts = dict(self._kept.drafts)
        self._return()
        timer = QTimer(self, singleShot=True, interval=800)
        timer.timeout.connect(self._keep)
        session.selection.settled.connect(timer.start)
        session.closing.connect(self._keep)
        session.closing.connect(timer.stop)

    def _return(self) -> None:
        review, selection, place = self._session.review, self._session.selection, self._kept
        item = review.items.get(place.key or "")
        run = item.finding.run if item else place.run
        if run in review.runs and review.in_focus(run) and (item or not place.key):
            selection.go(run, place.capture, place.key)
        elif first := next((key for key in review.sections.listed() if review.in_focus(review.as_read[key].run)), None):
            selection.go_to_finding(first)
        else:
            selection.go_to_run(next(filter(review.in_focus, review.runs)))

    def _keep(self) -> None:
        selection = self._session.selection
        capture = selection.capture.id if selection.capture else None
        place = Place(selection.run.id, capture, selection.key, dict(self._bench.drafts))
        if place != self._kept:
            with contextlib.suppress(OSError):  # Not worth stopping for. A label that cannot be saved says so.
                settings.write("place", place, about=self._session.review.contest.layout.root)
                self._kept = place
