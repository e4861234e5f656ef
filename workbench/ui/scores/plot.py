"""Values with their ranges, a line for each row of the table beside it."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QWidget

from workbench.ui.kit import markup, theme
from workbench.ui.kit.layout import column
from workbench.ui.scores.table import HEAD, ROW

END = 22  # Room for half of the last tick's text, without which it is not drawn.
Ticks = Sequence[tuple[float, str]]


class Dot(NamedTuple):
    row: int
    x: float
    title: str
    keys: Sequence[str]
    colour: str = "accent"
    hollow: bool = False


class Bar(NamedTuple):
    row: int
    low: float
    high: float
    height: float = 0.2  # In rows.
    colour: str = "accent"


class _Canvas(pg.PlotWidget):  # type: ignore[misc]
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the page.


class Plot(QWidget):
    opened = Signal(object)  # (A title, keys).

    def __init__(self, name: str, width: int) -> None:
        super().__init__()
        self.setFixedWidth(width)
        self._name = name
        self.dots = pg.ScatterPlotItem(hoverable=True, tip=lambda x, y, data: markup.tip(data.title))
        self.dots.sigClicked.connect(self._clicked)
        self._shown: tuple[int, Ticks, Sequence[Bar], Sequence[Dot]] | None = None
        QTimer.singleShot(50, self, lambda: self._canvas)  # While the figures are being worked out.

    @functools.cached_property
    def _canvas(self) -> _Canvas:
        """It takes as long to make as the rest of the page."""
        canvas = _Canvas(enableMenu=False)
        canvas.setAccessibleName(self._name)
        canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        canvas.hideButtons()
        canvas.setMouseEnabled(x=False, y=False)
        canvas.invertY()
        canvas.showAxes((False, True, False, False), showValues=(False, True, False, False))
        canvas.getPlotItem().layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(column(canvas))
        return canvas

    def draw(self, rows: int, ticks: Ticks, bars: Sequence[Bar], dots: Sequence[Dot]) -> None:
        """The axis runs from the first tick to the last."""
        self._shown = rows, ticks, bars, dots
        canvas, axis = self._canvas, self._canvas.getAxis("top")
        self.setFixedHeight(HEAD + rows * ROW)
        canvas.clear()
        canvas.setBackground(theme.colour("panel"))
        axis.setHeight(HEAD)
        axis.setPen(theme.colour("edge"))
        axis.setTextPen(theme.colour("muted"))
        axis.setStyle(tickFont=theme.font(11), tickLength=0, tickTextOffset=6)
        axis.setTicks([list(ticks)])
        canvas.setXRange(ticks[0][0], ticks[-1][0], padding=END / (self.width() - 2 * END))
        canvas.setYRange(-0.5, rows - 0.5, padding=0)
        for x, _ in ticks:
            canvas.addItem(pg.InfiniteLine(x, pen=pg.mkPen(theme.colour("line" if x else "faint"))))
        if bars:
            rows_of, lows, highs, heights, colours = zip(*bars, strict=True)
            brushes = [*map(functools.cache(lambda colour: pg.mkBrush(theme.colour(colour, 80))), colours)]
            no_pen = pg.mkPen(None)
            canvas.addItem(pg.BarGraphItem(y=rows_of, x0=lows, x1=highs, height=heights, brushes=brushes, pen=no_pen))
        look = functools.cache(_look)  # pyqtgraph draws a symbol anew for each pen that it is given.
        self.dots.setData([{"pos": (dot.x, dot.row), "data": dot, **look(dot.colour, dot.hollow)} for dot in dots])
        canvas.addItem(self.dots)

    def _clicked(self, _dots: object, points: Any) -> None:
        dot: Dot = points[0].data()
        self.opened.emit((dot.title, dot.keys))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._shown:
            self.draw(*self._shown)
        super().changeEvent(event)


def _look(name: str, hollow: bool) -> dict[str, object]:
    colour = theme.colour(name)
    pen, brush = pg.mkPen(colour, width=1.5), pg.mkBrush(None if hollow else colour)
    return {"size": 13 if hollow else 7, "pen": pen, "brush": brush}


def round_ticks(low: int, high: int) -> range:
    """A few round numbers that take in both ends, and zero."""
    low, high = min(low, 0), max(high, 1)
    step = next(step for power in range(9) for first in (1, 2, 5) if (step := first * 10**power) * 5 >= high - low)
    return range(low // step * step, high + step, step)
