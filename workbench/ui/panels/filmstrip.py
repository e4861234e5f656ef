"""The run's captures as small pictures. Only those in sight are ever decoded."""

from pathlib import Path

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from workbench.evidence.models import Capture
from workbench.ui import pictures
from workbench.ui.kit import theme
from workbench.ui.kit.text import draw_text, set_tip
from workbench.ui.session import Session

SLOT, PICTURE = 76, 54


class Filmstrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._selection = session.selection
        self._left = 0.0  # How far it is scrolled, in pixels.
        self._thumbnails = pictures.Thumbnails(session.jobs, self, PICTURE)
        self._followed: tuple[str, int] | None = None
        self.setFixedHeight(PICTURE + 24)
        self.setAccessibleName("Filmstrip")
        self._selection.settled.connect(self._follow)
        session.reread.connect(self._thumbnails.forget)
        session.reread.connect(self.update)

    def _follow(self) -> None:
        place = self._selection.run.id, self._selection.index
        if place != self._followed:
            self._followed, start = place, self._selection.index * SLOT
            self._scroll_to(min(max(self._left, start + 2 * SLOT - self.width()), start - SLOT))
        self.update()

    def _scroll_to(self, left: float) -> None:
        self._left = max(min(left, len(self._selection.run.captures) * SLOT - self.width()), 0)
        self.update()

    def _index_at(self, x: float) -> int:
        return int((x + self._left) // SLOT)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_to(self._left - event.angleDelta().x() - event.angleDelta().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event.position().x())) < len(self._selection.run.captures):
            self._selection.go_to_index(index)

    mouseMoveEvent = mousePressEvent

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = self._selection.run.captures[self._index_at(event.x()) :][:1]
            set_tip(self, "\n".join(filter(None, (under[0].id, under[0].damage))) if under else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        captures, item = self._selection.run.captures, self._selection.item
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for index in range(self._index_at(0), min(self._index_at(self.width()) + 1, len(captures))):
                slot = QRect(round(index * SLOT - self._left), 0, SLOT, self.height())
                cited = bool(item and captures[index].id in item.finding.captures)
                self._paint_slot(painter, slot, captures[index], current=index == self._selection.index, cited=cited)

    def _paint_slot(self, painter: QPainter, slot: QRect, capture: Capture, *, current: bool, cited: bool) -> None:
        damaged = capture.damaged
        if current or damaged:
            painter.setPen(QPen(theme.colour("real" if damaged else "accent"), 1.5 if current else 1))
            painter.setBrush(theme.colour("selected") if current else theme.colour("real", 30))
            painter.drawRoundedRect(QRectF(slot).adjusted(2, 1, -2, -1), 6, 6)
        image = self._thumbnails.get(Path(self._selection.run.folder, capture.image)) if capture.image else None
        place = QRect(0, 0, 26, PICTURE)
        if image:
            place.setSize(image.size().scaled(SLOT - 10, PICTURE, Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(slot.center() - QRect(0, 0, 0, 16).center())
        painter.fillRect(place.adjusted(-1, -1, 1, 1), theme.colour("line"))
        if image:
            painter.drawImage(place, image)
        if cited:
            draw_text(painter, QRect(slot.right() - 15, 4, 12, 12), "●", "accent", 9)
        name = f"⚠ {capture.integrity}" if damaged else capture.id
        painter.setFont(theme.font(10))
        spare = max(SLOT - painter.fontMetrics().horizontalAdvance(name), 10) // 2
        colour = "real" if damaged else "text" if current else "muted"
        draw_text(painter, slot.adjusted(spare - 1, PICTURE + 6, -4, -2), name, colour, 10)
