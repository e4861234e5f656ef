"""The recorded screenshot under the mouse: zoom, pan, pick an element or drag out a region."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QPen, QWheelEvent

from workbench.evidence.screen import Rect
from workbench.ui.kit.screen import FRAME, PICKED, ScreenView
from workbench.ui.selection import Selection

CLOSEST = 16
SLIP = 4  # Pixels that the mouse may move in what is still a click.


class Inspector(ScreenView):
    def __init__(self, selection: Selection) -> None:
        super().__init__("Screenshot")
        self._selection = selection
        self.frames = False
        self.showing_crop = False
        self._pressed = self._last = self._clicked = QPointF()
        self._dragged = False
        self.overlays.append(self._paint_marks)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setToolTip(
            "Click an element, and again for the one behind it.\nScroll to zoom. Shift-drag marks a region."
        )
        selection.element_changed.connect(self._follow)

    def _follow(self) -> None:
        """An element picked in the tree comes into sight, however far in the screenshot is zoomed."""
        node = self._selection.node
        if self.zoom > 1 and node and node.frame and not self.showing_crop:
            place, room = self.to_widget(node.frame), self.rect().toRectF()
            if not room.intersects(place):
                self._pan_to(self.pan + room.center() - place.center())
        self.update()

    def toggle_frames(self) -> None:
        self.frames = not self.frames
        self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """Keeps the point under the mouse where it is. A factor of 0 fits the screen again."""
        before, self.zoom = self.zoom, min(max(self.zoom * factor, 1.0), CLOSEST)
        pivot = around - self.rect().toRectF().center() if around else QPointF()
        self._pan_to(pivot + (self.pan - pivot) * (self.zoom / before))

    def _pan_to(self, pan: QPointF) -> None:
        size = self.placement().size()
        across, down = max(size.width() - self.width() + 16, 0) / 2, max(size.height() - self.height() + 16, 0) / 2
        self.pan = QPointF(min(max(pan.x(), -across), across), min(max(pan.y(), -down), down))
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if touchpad and not event.modifiers():
            self._pan_to(self.pan + event.pixelDelta().toPointF())
        else:
            self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._dragged = self._dragged or (event.position() - self._pressed).manhattanLength() > SLIP
        if not self._dragged:
            return
        if self.zoom > 1 and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pan_to(self.pan + event.position() - self._last)
        elif (one := self.to_units(self._pressed)) and (other := self.to_units(event.position())):
            (left, right), (top, bottom) = (sorted(map(round, pair)) for pair in zip(one, other, strict=True))
            self._selection.pick(region=None if self.showing_crop else Rect(left, top, right - left, bottom - top))
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged or event.button() != Qt.MouseButton.LeftButton:
            return
        point, picked = self.to_units(event.position()), self._selection.element
        under = self.tree.at(*point) if self.tree and point else []
        again = (event.position() - self._clicked).manhattanLength() <= SLIP
        self._clicked = event.position()
        behind = under.index(picked) + 1 if again and picked is not None and picked in under else 0
        self._selection.pick(under[behind % len(under)] if under else None)

    def _paint_marks(self, painter: QPainter) -> None:
        if self.showing_crop:
            return
        if self.frames and self.tree:
            painter.setClipRect(self.placement())
            painter.setPen(QPen(FRAME, 1))
            painter.drawRects([self.to_widget(n.frame) for n in self.tree.nodes if n.frame and not n.is_wrapper])
            painter.setClipping(False)
        if spot := self._selection.spot:
            self.draw_frame(painter, spot.frame, PICKED)
