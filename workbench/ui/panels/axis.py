"""The run along an axis of time, or of order where times are not known, with a lane for each kind of mark."""

import bisect
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from workbench.evidence.models import Run
from workbench.ui.kit import markup, theme
from workbench.ui.kit.layout import column
from workbench.ui.panels.lanes import Lane, Mark, places
from workbench.ui.session import Session


class _Scrubber(pg.ViewBox):  # type: ignore[misc]
    """The left button scrubs. The wheel zooms, and the other buttons pan."""

    def __init__(self, scrub: Callable[[float], None]) -> None:
        super().__init__(enableMenu=False, invertY=True)
        self._scrub = scrub
        self.setMouseEnabled(x=True, y=False)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self._scrub(self.mapToView(event.pos()).x())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseClickEvent(event)
        else:
            event.accept()
            self.translateBy(x=self.mapToView(event.lastPos()).x() - self.mapToView(event.pos()).x())


class _Ticks(pg.AxisItem):  # type: ignore[misc]
    timed = False

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        steps = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600) if self.timed else (1, 2, 5, 10, 20, 50, 100, 500)
        least = (high - low) * 70 / max(size, 1)
        return [(next((step for step in steps if step >= least), -(-least // steps[-1]) * steps[-1]), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        told = "{:.0f}:{:02.0f}" if self.timed else "{2:.0f}"
        return [told.format(*divmod(value, 60), value) if value >= (not self.timed) else "" for value in values]


class Axis(QWidget):
    def __init__(self, session: Session, lanes: Sequence[Lane]) -> None:
        super().__init__()
        self._session, self._selection, self._lanes = session, session.selection, lanes
        self._run: Run | None = None
        self._places: list[float] = []
        self._marks: list[Sequence[Mark]] = []
        self._outdated = True
        self.box, self._ticks = _Scrubber(self._scrub), _Ticks("bottom", maxTickLength=3)
        self._ticks.enableAutoSIPrefix(False)
        self.plot = pg.PlotWidget(viewBox=self.box, axisItems={"bottom": self._ticks}, background=None)
        self.plot.setAccessibleName("Timeline")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.hideButtons()
        self._dots: list[pg.ScatterPlotItem] = []
        self._cursor = pg.InfiniteLine()
        self.plot.addItem(self._cursor)
        self.setLayout(column(self.plot))
        session.changed.connect(self.outdate)
        self._selection.settled.connect(self._follow)
        self._restyle()
        self._follow()

    def outdate(self) -> None:
        self._outdated = True
        self._selection.settle_soon()

    def _restyle(self) -> None:
        self.plot.setBackground(theme.colour("window"))
        self._cursor.setPen(theme.colour("accent"), width=2)
        for axis in (self._ticks, self.plot.getAxis("left")):
            axis.setPen(theme.colour("edge" if axis is self._ticks else "window"))
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(tickFont=theme.font(10), hideOverlappingLabels=False)
        self._ticks.setHeight(16)
        self.plot.getAxis("left").setWidth(56)
        self._marks = []
        self.outdate()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()
        super().changeEvent(event)

    def _follow(self) -> None:
        run, index = self._selection.run, self._selection.index
        if run is not self._run or self._outdated:
            self._draw(run)
        self._cursor.setVisible(bool(self._places))
        if self._places:
            self._cursor.setValue(self._places[index])
            low, high = self.box.viewRange()[0]
            if not low <= self._places[index] <= high:
                self.box.translateBy(x=self._places[index] - (low + high) / 2)

    def _draw(self, run: Run) -> None:
        before, (self._places, self._ticks.timed) = self._places, places(run)
        if before != self._places:
            first, last = min(self._places, default=0), max(self._places, default=1)
            spare = max((last - first) * 0.02, 0.75)
            self.box.setLimits(xMin=first - spare, xMax=last + spare, minXRange=1)
            self.box.setXRange(first - spare, last + spare, padding=0)
            self._marks = []
        self._run, self._outdated = run, False
        self.box.setYRange(-0.6, len(self._lanes) - 0.4, padding=0)
        self.plot.getAxis("left").setTicks([[(number, lane.name) for number, lane in enumerate(self._lanes)]])
        marks = [lane.marks(run) for lane in self._lanes]
        for number, lane in enumerate(self._lanes):
            if marks[number : number + 1] != self._marks[number : number + 1]:
                self._draw_lane(number, lane, marks[number])
        self._marks = marks

    def _draw_lane(self, number: int, lane: Lane, marks: Sequence[Mark]) -> None:
        if number == len(self._dots):
            tip = lambda x, y, data: markup.tip(data.text)  # noqa: E731
            self._dots.append(pg.ScatterPlotItem(pen=None, size=lane.size, symbol=lane.symbol, hoverable=True, tip=tip))
            self._dots[number].sigClicked.connect(self._clicked)
            self.plot.addItem(self._dots[number])
        brushes = {colour: pg.mkBrush(theme.colour(colour)) for colour in {mark.colour for mark in marks}}
        self._dots[number].setData(
            x=[self._place(mark.index) for mark in marks],
            y=[number] * len(marks),
            brush=[brushes[mark.colour] for mark in marks],
            data=marks,
        )

    def _place(self, index: float) -> float:
        whole = min(max(int(index // 1), 0), len(self._places) - 1)
        gap = self._places[whole + 1] - self._places[whole] if 0 <= index < len(self._places) - 1 else 0.7
        return self._places[whole] + (index - whole) * gap

    def _clicked(self, _dots: object, points: Any) -> None:
        mark: Mark = points[0].data()
        self._selection.go(self._selection.run.id, self._selection.run.captures[max(int(mark.index), 0)].id, mark.key)

    def _scrub(self, x: float) -> None:
        after = bisect.bisect_left(self._places, x)
        near = [index for index in (after - 1, after) if 0 <= index < len(self._places)]
        if near:
            self._selection.go_to_index(min(near, key=lambda index: abs(self._places[index] - x)))
