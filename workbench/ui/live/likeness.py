"""How the live screen compares with the capture in sight: in a heading, in words, and as a tint on the capture."""

from PySide6.QtGui import QImage, QPainter

from workbench.replay.comparison import Comparison
from workbench.ui.kit import markup
from workbench.ui.kit.screen import TOUCH
from workbench.ui.live.panel import RESULTS, LivePanel
from workbench.ui.pictures import image_from
from workbench.ui.workspace import Workspace

Place = tuple[str, str]  # A run and a capture.


class Likeness:
    def __init__(self, workspace: Workspace, panel: LivePanel) -> None:
        self._selection, self._view, self._panel = workspace.session.selection, workspace.page.capture.view, panel
        self.in_detail = False
        self._found: dict[Place, Comparison] = {}  # The latest alone.
        self._mask = QImage()
        self._view.overlays.append(self._paint)

    def take(self, place: Place | None, comparison: Comparison | None) -> None:
        self._found, self._mask = {place: comparison} if place and comparison else {}, QImage()

    @property
    def place(self) -> Place:
        return self._selection.run.id, self._selection.capture.id if self._selection.capture else ""

    @property
    def arrived(self) -> bool:
        return self.place in self._found and self._found[self.place].arrived

    @property
    def astray(self) -> bool:
        return self.place in self._found and not self.arrived

    def heading(self) -> tuple[str, str] | None:
        """Words and a colour."""
        if not (found := self._found.get(self.place)):
            return None
        lead, colour = ("? Looks like", "warning") if found.by_look else RESULTS[found.result]
        replayed = self._panel.track.results.get(self.place)
        if found.result == "not-reached" and replayed != "not-reached":  # The trustee's doing, and no failure.
            lead, colour = "Live, steered from" if replayed else lead, "text"
        return f"{lead} {self.place[1]}", colour

    def details(self) -> str:
        found = self._found.get(self.place)
        if not found or not (self.in_detail or found.misfit):
            return ""
        words = found.words if self.in_detail else found.words[:1]
        more = [f"and {len(words) - 3} more"] if len(words) > 4 else words[3:]
        return markup.page(markup.paragraph(each[:160], "small") for each in (*words[:3], *more))

    def _paint(self, painter: QPainter) -> None:
        found = self._found.get(self.place) if self.in_detail else None
        if found and found.mask and self._panel.isVisible() and not self._view.showing_crop:
            if self._mask.isNull():
                shape = image_from(found.mask).convertToFormat(QImage.Format.Format_Grayscale8)
                self._mask = QImage(shape.size(), QImage.Format.Format_ARGB32)
                self._mask.fill(TOUCH)
                self._mask.setAlphaChannel(shape)
            painter.setOpacity(0.5)
            painter.drawImage(self._view.placement(), self._mask)
