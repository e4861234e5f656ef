"""The recorded screenshot: zoom, pan, pick an element, or draw a region with the mouse or the keys."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QPen, QWheelEvent

from workbench.evidence.screen import Rect
from workbench.ui.kit.focus import ARROWS, ENTER, claim_key
from workbench.ui.kit.screen import FRAME, PICKED, ScreenView
from workbench.ui.selection import Selection

CLOSEST = 16
SLIP = 4  # Pixels that the mouse may move in what is still a click.
NUDGES = 40  # Presses of an arrow key that cross the screen's shorter side.
_WAYS = dict(zip(ARROWS, ((0, -1), (0, 1), (-1, 0), (1, 0)), strict=True))


class Inspector(ScreenView):
    drawn = Signal()  # The region that the keys were shaping is finished.
    _shaping = False  # Here, since Qt sends events before `__init__` has ended.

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
        """What the keys have picked comes into sight, however far in the screenshot is zoomed."""
        if self.zoom > 1 and (spot := self._selection.spot) and not self.showing_crop:
            place, room = self.to_widget(spot.frame), self.rect().toRectF()
            if not room.intersects(place):
                self._pan_to(self.pan + room.center() - place.center())
        self.update()

    def shape_region(self) -> None:
        """Give the arrow keys a region: what is picked, else the middle of the screen."""
        width, height, spot = self.units.width(), self.units.height(), self._selection.spot
        picked = spot.frame.overlap(Rect(0, 0, width, height)) if spot else None
        self._selection.pick(region=Rect(*map(round, picked or (width / 4, height * 0.4, width / 2, height / 5))))
        self._shaping = True
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, region = Qt.Key(event.key()), self._selection.region if self._shaping else None
        if region and key in _WAYS:
            stride = max(round(min(self.units.width(), self.units.height()) / NUDGES / self.zoom), 1)
            across, down = (stride * each for each in _WAYS[key])
            stretch = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            x, width = _nudged(region.x, region.width, across, self.units.width(), stretch)
            y, height = _nudged(region.y, region.height, down, self.units.height(), stretch)
            self._selection.pick(region=Rect(x, y, width, height))
        elif region and key in (*ENTER, Qt.Key.Key_Escape):
            self._shaping = False
            self.drawn.emit() if key in ENTER else self._selection.pick()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._shaping = False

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
        if self._shaping and self._selection.region and claim_key(event, *ARROWS, *ENTER, Qt.Key.Key_Escape):
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._dragged = self._shaping = False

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


def _nudged(start: float, length: float, by: int, most: float, stretch: bool) -> tuple[int, int]:
    """One side of a region, moved or stretched, and still on the screen."""
    if stretch:
        return round(start), round(min(max(length + by, abs(by)), most - start))
    return round(min(max(start + by, 0), most - length)), round(length)
