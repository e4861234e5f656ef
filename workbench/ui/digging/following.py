"""One element's value through a run, as a plot and a list."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QPainter

from workbench.audit.following import Reading, follow
from workbench.ui.digging.tools import show_element, show_pane
from workbench.ui.jobs import Job
from workbench.ui.kit import markup, theme
from workbench.ui.kit.layout import Panel, column
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.text import Caption, draw_text
from workbench.ui.workspace import Workspace


class _Whole(pg.AxisItem):  # type: ignore[misc]
    """Captures are counted, so there is no tick between two of them."""

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:.0f}" if value == round(value) else "" for value in values]


class _Plain(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,.10g}" for value in values]


class Follower(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._selection = workspace.session, workspace.session.selection
        self._job, self._run = Job(), ""
        self.title, self.about = Caption("text", 13, strong=True), Caption()
        self.plot = pg.PlotWidget(axisItems={"bottom": _Whole("bottom"), "left": _Plain("left")}, enableMenu=False)
        self.plot.setAccessibleName("Value by capture")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(x=True, y=False)
        self.plot.hideButtons()
        self.plot.getPlotItem().layout.setContentsMargins(0, 8, 0, 0)  # For the upper half of the top tick's text.
        tip = lambda x, y, data: markup.tip(_describe(data))  # noqa: E731
        self._line, self._cursor = pg.PlotCurveItem(antialias=True), pg.InfiniteLine()
        self.dots = pg.ScatterPlotItem(pen=None, size=9, hoverable=True, hoverSize=13, tip=tip)
        self.plot.addItem(self._cursor, ignoreBounds=True)
        self.plot.addItem(self._line)
        self.plot.addItem(self.dots)
        self.list: RowList[Reading] = RowList("Values", 24, _paint, _describe)
        layout = column(column(self.title, self.about, self.plot, margins=(12, 8, 12, 4), spacing=4), self.list)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.dots.sigClicked.connect(self._clicked)
        self.list.picked.connect(self._go)
        self._selection.settled.connect(self._mark)
        self._restyle()

    def _restyle(self) -> None:
        self.plot.setBackground(theme.colour("panel"))
        self._line.setPen(theme.colour("accent", 150), width=self.devicePixelRatioF())
        self._cursor.setPen(theme.colour("edge"), width=2)
        self.dots.setBrush(theme.colour("accent"))
        for axis in map(self.plot.getAxis, ("left", "bottom")):
            axis.setPen(theme.colour("line"))
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(tickFont=theme.font(10), maxTextLevel=1, maxTickLevel=1)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.layout():
            self._restyle()
        super().changeEvent(event)

    def start(self, name: str) -> None:
        selection = self._selection
        self._run = selection.run.id
        self.title.say(f"{name} through {self._run}")
        self._take([])
        self.about.say("Reading the run…")
        self._job.cancel()
        arguments = selection.run, selection.shown.tree, selection.element
        self._job = self._session.jobs.compute(follow, *arguments, done=self._take)

    def _take(self, readings: list[Reading]) -> None:
        points = [each for each in readings if each.value is not None]
        places = {"x": [each.index + 1 for each in points], "y": [each.value for each in points]}
        self._line.setData(**places)
        self.dots.setData(**places, data=points, size=9 if len(points) < 100 else 5)
        self.plot.setVisible(bool(points))
        self.plot.autoRange(padding=0.08)
        self.list.show_rows(readings)
        self.about.say(f"In {len(readings):,} of the run’s captures. Pick one to go there.")
        self._mark()

    def _mark(self) -> None:
        if self.isVisible():
            here = self._selection.index if self._selection.run.id == self._run else None
            self._cursor.setVisible(here is not None)
            self._cursor.setValue((here or 0) + 1)
            self.list.move_to(next((n for n, each in enumerate(self.list.rows) if each.index == here), None))

    def _clicked(self, _dots: object, points: Any) -> None:
        self._go(points[0].data())

    def _go(self, reading: Reading) -> None:
        show_element(self._session, self._run, reading.capture, reading.element)


def _describe(reading: Reading) -> str:
    return f"{reading.capture}: {reading.text}"


def _paint(painter: QPainter, box: QRect, reading: Reading) -> None:
    draw_text(painter, box, str(reading.index + 1), "muted", 12)
    draw_text(painter, QRect(box.left() + 40, box.top(), 130, box.height()), reading.capture, "accent", 12)
    draw_text(painter, box.adjusted(180, 0, 0, 0), reading.text, "text", 12)


def show(workspace: Workspace) -> None:
    node = workspace.session.selection.node
    if not node or not node.text:
        workspace.session.said.emit("First pick a value, on the screenshot or in the tree.")
        return
    follower = workspace.findChild(Follower) or Follower(workspace)
    show_pane(workspace, follower, "Value")
    follower.start(node.identifier or node.text)
    follower.list.setFocus()
