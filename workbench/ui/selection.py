"""Where the trustee is: the run, the capture, the finding and the element. Panels watch this."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.evidence.models import Capture, Run
from workbench.evidence.screen import Node, Rect
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.review.statements import Spot
from workbench.ui import pictures
from workbench.ui.jobs import Jobs

FRAME_MS = 16


class Selection(QObject):
    run_changed = Signal()  # Also when the same run has been read again.
    capture_changed = Signal()
    finding_changed = Signal()
    element_changed = Signal()
    settled = Signal()  # A frame after any move, for panels that should not hold up the screenshot.

    def __init__(self, parent: QObject, review: Callable[[], Review], jobs: Jobs) -> None:
        super().__init__(parent)
        self._review, self._jobs = review, jobs
        self.run = review().contest.runs[0]
        self.index = -1
        self.key: str | None = None
        self.shown = pictures.Shown()
        self.element: int | None = None
        self.region: Rect | None = None
        self._later = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._later.timeout.connect(self._settle)

    @property
    def capture(self) -> Capture | None:
        return self.run.captures[self.index] if 0 <= self.index < len(self.run.captures) else None

    @property
    def item(self) -> Item | None:
        return self._review().items.get(self.key or "")

    @property
    def node(self) -> Node | None:
        return self.shown.tree.nodes[self.element] if self.shown.tree and self.element is not None else None

    @property
    def spot(self) -> Spot | None:
        """The element or region picked on the screenshot."""
        node = self.node
        frame = node.frame if node else self.region
        name = (node.text or node.identifier or node.role) if node else ""
        return Spot(self.capture.id, frame, name) if frame and self.capture else None

    def go(self, run: str, capture: str | None = None, key: str | None = None) -> None:
        """Move to a capture. The finding stays if it is of that run, unless `key` names another."""
        review = self._review()
        if key is None and self.item and self.item.finding.run == run:
            key = self.key
        moved, refound = review.runs[run] is not self.run, key != self.key
        self.run, self.key = review.runs[run], key
        self._show(review.position(run, capture or "") or 0, again=moved)
        if moved:
            self.run_changed.emit()
        if refound:
            self.finding_changed.emit()
        self.settle_soon()

    def go_to_finding(self, key: str) -> None:
        finding = self._review().items[key].finding
        cited = self._review().captures(finding)
        self.go(finding.run, cited[0].id if cited else None, key)

    def go_to_run(self, run: str) -> None:
        """Its first capture, with no finding in sight."""
        self.key = None
        self.go(run)
        self.finding_changed.emit()

    def go_to_index(self, index: int) -> None:
        self._show(max(0, min(index, len(self.run.captures) - 1)))
        self.settle_soon()

    def step(self, by: int) -> None:
        self.go_to_index(self.index + by)

    def pick(self, element: int | None = None, region: Rect | None = None) -> None:
        self.element, self.region = element, region
        self.element_changed.emit()

    def catch_up(self) -> None:
        """Stay in the same place after the review has changed, or as near as there still is."""
        review, item = self._review(), self.item
        run = review.runs.get(item.finding.run if item else self.run.id, review.contest.runs[0])
        if run is not self.run or (self.key and not item):
            picked, shown = (self.element, self.region), self.shown
            self.go(run.id, self.capture.id if self.capture else None)
            if self.shown is shown:
                self.pick(*picked)

    def _show(self, index: int, *, again: bool = False) -> None:
        if index == self.index and not again:
            return
        self.index, self.element, self.region = index, None, None
        capture = self.capture
        self.shown = pictures.load(self.run.folder, capture.image, capture.tree) if capture else pictures.Shown()
        self.capture_changed.emit()

    def settle_soon(self) -> None:
        if not self._later.isActive():
            self._later.start()

    def close(self) -> None:
        self._later.timeout.disconnect()

    def _settle(self) -> None:
        self.settled.emit()
        self.prepare(self.run, self.run.captures[max(self.index - 1, 0) : self.index + 2])

    def prepare(self, run: Run, captures: Iterable[Capture]) -> None:
        """Load captures that are likely to be shown next."""
        for capture in captures:
            self._jobs.wait(partial(pictures.load, run.folder, capture.image, capture.tree))
