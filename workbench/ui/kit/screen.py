"""A screenshot, fitted to the widget, with marks drawn over it in the tree's units."""

import itertools
import math
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.evidence.models import Action
from workbench.evidence.screen import Rect, Tree
from workbench.ui.kit import theme
from workbench.ui.kit.text import draw_text

MARGIN = 8
# Marks lie on other people's screens, so their colours do not follow the theme.
PICKED, TOUCH, FRAME = QColor("#3d8bff"), QColor("#ff5c8a"), QColor(0, 190, 200, 190)
HALO = QColor(255, 255, 255, 200)  # Keeps a mark in sight on a screen of its own colour.


class ScreenView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(150, 150)
        self.image: QImage | None = None
        self.tree: Tree | None = None
        self.message = ""
        self.zoom, self.pan = 1.0, QPointF()
        self.overlays: list[Callable[[QPainter], None]] = []
        self._fitted = QImage()

    def show_screen(self, image: QImage | None, tree: Tree | None, message: str = "") -> None:
        """Without an image the tree is drawn; without either, the message."""
        self.image, self.tree, self.message, self._fitted = image, tree, message, QImage()
        self.update()

    @property
    def units(self) -> QSizeF:
        """The size of what is shown, in the tree's units, or in pixels where there is no tree."""
        screen = self.tree.screen if self.tree else None
        if self.image is None:
            return QSizeF(*screen) if screen else QSizeF()
        return self.image.size().toSizeF() * (screen[0] / self.image.width() if screen and screen[0] else 1)

    def placement(self) -> QRectF:
        """Where the screen lies in the widget, on whole device pixels so that it stays sharp."""
        room = QSizeF(self.width() - 2 * MARGIN, self.height() - 2 * MARGIN)
        size = self.units.scaled(room, Qt.AspectRatioMode.KeepAspectRatio) * self.zoom
        corner = self.rect().toRectF().center() + self.pan - QPointF(size.width(), size.height()) / 2
        ratio = self.devicePixelRatioF()
        return QRectF(*(round(each * ratio) / ratio for each in (corner.x(), corner.y(), size.width(), size.height())))

    def to_units(self, point: QPointF) -> tuple[float, float] | None:
        """None for a point that is off the screen."""
        place = self.placement()
        if self.units.isEmpty() or not place.contains(point):
            return None
        inside = (point - place.topLeft()) * (self.units.width() / place.width())
        return inside.x(), inside.y()

    def to_widget(self, frame: Rect) -> QRectF:
        x, y, scale = self._mapping
        return QRectF(x + frame.x * scale, y + frame.y * scale, frame.width * scale, frame.height * scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("stage"))
            if self.units.isEmpty():
                painter.setPen(theme.colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 0, -16, 0), flags, self.message)
                return
            place = self.placement()
            self._mapping = place.x(), place.y(), place.width() / self.units.width()
            painter.fillRect(place.adjusted(-1, -1, 1, 1), theme.colour("edge"))
            if self.image is not None:
                self._paint_image(painter, self.image, place)
            elif self.tree:
                self._paint_wireframe(painter, self.tree, place)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for overlay in self.overlays:
                painter.save()
                overlay(painter)
                painter.restore()

    def _paint_image(self, painter: QPainter, image: QImage, place: QRectF) -> None:
        pixels = (place.size() * self.devicePixelRatioF()).toSize()
        if pixels.width() < image.width():  # The painter's own filter drops detail when it shrinks.
            if self._fitted.size() != pixels:
                self._fitted = image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            image = self._fitted
        # Far in, show the pixels as they are.
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, pixels.width() < 4 * image.width())
        painter.drawImage(place, image)

    def _paint_wireframe(self, painter: QPainter, tree: Tree, place: QRectF) -> None:
        painter.fillRect(place, theme.colour("panel"))
        painter.setClipRect(place)
        for node, following in itertools.pairwise((*tree.nodes, None)):
            if node and node.frame and not node.is_wrapper and not tree.off_screen(node):
                box = self.to_widget(node.frame).toRect()
                painter.setPen(theme.colour("line"))
                painter.drawRect(box)
                if not (following and following.depth > node.depth):  # Or it would be written over what it holds.
                    draw_text(painter, box.adjusted(2, 0, 0, 0), node.text, "text", 9)
        painter.setClipping(False)

    def draw_frame(self, painter: QPainter, frame: Rect, colour: QColor, *, dashed: bool = False) -> None:
        """For overlays: mark an element or a region."""
        wash = QColor(colour)
        wash.setAlpha(45)
        box = self.to_widget(frame).adjusted(-2, -2, 2, 2)  # Around it, so as not to hide small text.
        painter.setPen(QPen(HALO, 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(QPen(colour, 2, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        painter.setBrush(wash)
        painter.drawRoundedRect(box, 3, 3)

    def draw_action(self, painter: QPainter, action: Action) -> None:
        """For overlays: a ring for a tap, an arrow for a swipe."""
        start = action.start or (None if action.x is None or action.y is None else (action.x, action.y))
        if start is None:
            return
        here, there = (self.to_widget(Rect(*point, 0, 0)).topLeft() for point in (start, action.end or start))
        style = Qt.PenStyle.DotLine if action.suggested else Qt.PenStyle.SolidLine
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in (QPen(HALO, 4.5), QPen(TOUCH, 2.5, style)):
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.drawEllipse(here, *((5, 5) if action.end else (11, 11)))
            painter.drawPoint(here)
            if action.end:
                angle = math.atan2(here.y() - there.y(), here.x() - there.x())
                barbs = (there + QPointF(math.cos(angle + turn), math.sin(angle + turn)) * 11 for turn in (-0.5, 0.5))
                painter.drawLines([QLineF(point, there) for point in (here, *barbs)])
