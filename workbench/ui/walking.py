"""Moves through the findings in the queue's order."""

import itertools

from workbench.review.items import Item
from workbench.ui.session import Session


class Walk:
    def __init__(self, session: Session) -> None:
        self._session, self._selection = session, session.selection
        self._offered: str | None = None
        self._skipped: set[str] = set()
        self._selection.settled.connect(self._look_ahead)

    def _look_ahead(self) -> None:
        """Have the likeliest next finding's capture ready."""
        review = self._session.review
        waiting = (key for key in review.sections.waiting() if key != self._selection.key and key not in self._skipped)
        if key := next(waiting, None):
            finding = review.items[key].finding
            self._selection.prepare(review.runs[finding.run], review.captures(finding)[:1])

    def about_to_label(self, item: Item) -> None:
        """Call it first, since a label can reorder the queue."""
        if not item.label and item.key != self._offered:  # The trustee came here, passing over those before it.
            self._skipped = set(itertools.takewhile(item.key.__ne__, self._session.review.sections.waiting()))

    def advance(self) -> bool:
        """To the head of the queue, but back to what the trustee has passed over only when nothing else is left."""
        sections, listed = self._session.review.sections, self._session.listed
        ahead = (key for key in listed(sections.waiting()) if key not in self._skipped)
        key = next(
            (key for key in itertools.chain(ahead, listed(sections.waiting())) if key != self._selection.key), None
        )
        self._offered = key
        if key:
            self._selection.go_to_finding(key)
        return key is not None

    def step(self, by: int) -> None:
        """Through the findings in the order that the queue lists them."""
        keys = self._session.review.sections.listed()
        place = keys.index(self._selection.key) if self._selection.key else -1
        onward = keys[place + 1 :] if by > 0 else reversed(keys[: max(place, 0)])
        if key := next(iter(self._session.listed(onward)), None):
            self._selection.go_to_finding(key)
