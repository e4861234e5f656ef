"""The live screen under the mouse and the keyboard."""

import re

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from workbench.evidence.models import Action, Point
from workbench.evidence.screen import Node, Rect, Tree
from workbench.ui.kit import markup, theme
from workbench.ui.kit.screen import PICKED, ScreenView

SLIP = 10  # Units that a finger may move in what is still a tap.
LEAST_SWIPE = 30  # A device takes a shorter one for a tap.
NOTCH = 110  # Units that one notch of the wheel scrolls.
_FIELD = re.compile("text ?(field|view|box|area)|search ?(field|box)|edit(able)?text", re.IGNORECASE)
_KEYS = {
    Qt.Key.Key_Return: "enter",
    Qt.Key.Key_Enter: "enter",
    Qt.Key.Key_Backspace: "backspace",
    Qt.Key.Key_Delete: "delete",
    Qt.Key.Key_Tab: "tab",
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
}
_CHORDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def _middle(frame: Rect) -> Point:
    return round(frame.centre[0]), round(frame.centre[1])


class LiveView(ScreenView):
    """It takes the keyboard only while `typing`. While `expecting`, a tap only picks an element."""

    acted = Signal(object)
    picked = Signal(object)  # A node.
    asked = Signal(object)  # A node or None, for its menu.
    moved = Signal()  # `take_swipe` or `take_drag` has something.
    mode_changed = Signal()
    hinted = Signal(str)

    def __init__(self) -> None:
        super().__init__("Live device")
        self.typing = self.expecting = False
        self.chosen: Node | None = None  # With the keys.
        self._pressed: Point | None = None
        self._pointer: Point = (0, 0)
        self._dragged: Point | None = None  # The last place that was too far from the press for a tap.
        self._followed: Point | None = None  # How far the device has been told of that.
        self._wheel = QPointF()
        self.overlays.append(self._paint_marks)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)

    def set_mode(self, *, typing: bool = False, expecting: bool = False) -> None:
        self.typing, self.expecting = typing, expecting
        self.setCursor(Qt.CursorShape.CrossCursor if expecting else Qt.CursorShape.ArrowCursor)
        if typing:
            self.setFocus()
        self.mode_changed.emit()
        self.update()

    def show_screen(self, image: QImage | None, tree: Tree | None, message: str = "") -> None:
        super().show_screen(image, tree, message)
        self.chosen = self.chosen if tree and self.chosen in tree.nodes else None

    def _part_in_sight(self, node: Node) -> Rect | None:
        return node.frame.overlap(Rect(0, 0, self.units.width(), self.units.height())) if node.frame else None

    def step(self, by: int) -> None:
        """Choose the next or the previous element in sight, and point at it."""
        nodes = (each for each in self.tree.nodes if each.role != "Application") if self.tree else ()
        parts = {node: part for node in nodes if not node.is_wrapper and (part := self._part_in_sight(node))}
        if listed := list(parts):
            at = listed.index(self.chosen) if self.chosen in parts else -1 if by > 0 else 0
            self.chosen = chosen = listed[(at + by) % len(listed)]
            self._pointer = _middle(parts[chosen])
            name, verb = markup.shortened(chosen.text, 50), "expects" if self.expecting else "taps"
            self.hinted.emit(f"{chosen.role} “{name}”: Space {verb} it, and Shift+Space offers more.")
            self.setFocus()
            self.update()

    def tap_chosen(self) -> None:
        if self.chosen and (part := self._part_in_sight(self.chosen)):
            self._tap(_middle(part), self.chosen)
        else:
            self.hinted.emit("First pick an element of the live screen, with Down or Up.")

    def _tap(self, point: Point, node: Node | None) -> None:
        if not self.expecting:
            self.set_mode(typing=any(_FIELD.search(n.role) and n.interactive for n in self._under(point)))
            self.acted.emit(Action("tap", x=point[0], y=point[1]))
        elif node:
            self.picked.emit(node)

    def scroll_by(self, thirds: int) -> None:
        """Thirds of the screen, at the chosen element or else in the middle."""
        if not self.chosen:
            self._pointer = round(self.units.width() / 2), round(self.units.height() / 2)
        self._wheel -= QPointF(0, thirds * self.units.height() / 3)
        self.moved.emit()

    @property
    def pointed_at(self) -> QPoint:
        """On the desktop, for a menu."""
        return self.mapToGlobal(self.to_widget(Rect(*self._pointer, 0, 0)).topLeft().toPoint())

    def _under(self, point: Point | None) -> list[Node]:
        return [self.tree.nodes[index] for index in self.tree.at(*point)] if self.tree and point else []

    def _element(self, point: Point | None) -> Node | None:
        return next((node for node in self._under(point) if node.text and node.role != "Application"), None)

    def _nearest(self, point: QPointF) -> Point:
        """A drag may end outside the screen."""
        place = self.placement().adjusted(1, 1, -1, -1)
        x, y = min(max(point.x(), place.left()), place.right()), min(max(point.y(), place.top()), place.bottom())
        inside = self.to_units(QPointF(x, y)) or (0, 0)
        return round(inside[0]), round(inside[1])

    def _gesture(self) -> Action | None:
        if not (start := self._pressed):
            return None
        if self._dragged:
            return Action("swipe", start=start, end=self._dragged)
        return Action("tap", x=start[0], y=start[1])

    def _track(self, event: QMouseEvent) -> None:
        x, y = self._pointer = self._nearest(event.position())
        if self._pressed and abs(x - self._pressed[0]) + abs(y - self._pressed[1]) > SLIP:
            self._dragged = self._pointer

    @property
    def dragging(self) -> bool:
        return bool(self._dragged)

    def take_drag(self) -> tuple[Point, Point] | None:
        """Where a drag began and where it has got to, if it has moved since this was last asked."""
        if not (self._pressed and self._dragged) or self._dragged == self._followed:
            return None
        self._followed = self._dragged
        return self._pressed, self._dragged

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.to_units(event.position()):
            self._pressed = self._pointer = self._nearest(event.position())
            self.chosen = None
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._track(event)
        if self._pressed or self.expecting:
            self.update()
        if self._dragged:
            self.moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._track(event)
        action, pressed = self._gesture(), self._pressed or self._pointer
        self._pressed = self._dragged = self._followed = None
        self.update()
        if action and action.do == "tap":
            self._tap(pressed, self._element(pressed))
        elif action:
            self.acted.emit(action)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.asked.emit(self._element(self.to_units(event.pos().toPointF())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.to_units(event.position()):
            self._pointer = self._nearest(event.position())
            self._wheel += event.angleDelta().toPointF() * (NOTCH / 120)
            self.moved.emit()

    def take_swipe(self) -> Action | None:
        """One swipe for all that the wheel has turned since the last, near the pointer and clear of the bars."""
        across, down = self._wheel.x(), self._wheel.y()
        if max(abs(across), abs(down)) < LEAST_SWIPE:
            return None
        self._wheel = QPointF()
        sideways = abs(across) > abs(down)
        length, at = (self.units.width(), self._pointer[0]) if sideways else (self.units.height(), self._pointer[1])
        way = min(max(across if sideways else down, -0.6 * length), 0.6 * length)
        start = round(min(max(at, 0.17 * length - min(way, 0)), 0.8 * length - max(way, 0)))
        x, y = self._pointer
        ends = [(each, y) if sideways else (x, each) for each in (start, round(start + way))]
        return Action("swipe", start=ends[0], end=ends[1])

    def event(self, event: QEvent) -> bool:
        if self.typing and isinstance(event, QKeyEvent):
            ours = not event.modifiers() & _CHORDS or event.matches(QKeySequence.StandardKey.Paste)
            if ours and event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            if ours and event.type() == QEvent.Type.KeyPress:
                self._type(event)
                return True
        return super().event(event)

    def _type(self, event: QKeyEvent) -> None:
        text = QApplication.clipboard().text() if event.matches(QKeySequence.StandardKey.Paste) else event.text()
        if event.key() == Qt.Key.Key_Escape:
            self.set_mode()
        elif key := _KEYS.get(Qt.Key(event.key())):
            self.acted.emit(Action("key", key=key))
        elif text and text.isprintable():
            self.acted.emit(Action("text", text=text))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.typing and event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.set_mode()

    def _paint_marks(self, painter: QPainter) -> None:
        if (node := self.chosen or (self.expecting and self._element(self._pointer))) and node.frame:
            self.draw_frame(painter, node.frame, PICKED)
        if gesture := self._gesture():
            self.draw_action(painter, gesture)
        if self.typing or self.expecting:
            painter.setPen(QPen(theme.colour("accent"), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.placement().adjusted(-2, -2, 2, 2), 3, 3)
