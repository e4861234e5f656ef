"""Any two captures: side by side, under a slider or as a pixel difference, with the trees' difference in words."""

from functools import partial

from PySide6.QtCore import QLineF, QRect, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtWidgets import QComboBox, QSlider, QTabBar, QWidget

from workbench.base.errors import explain
from workbench.base.wording import counted
from workbench.evidence.differences import Change, PixelDifference
from workbench.evidence.models import Capture
from workbench.operations.digging import compare
from workbench.ui import pictures
from workbench.ui.jobs import Job
from workbench.ui.kit import markup
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.layout import column, frame, row
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.screen import PICKED, TOUCH, ScreenView
from workbench.ui.kit.text import Caption, RichText, draw_text
from workbench.ui.pictures import image_from
from workbench.ui.session import Session
from workbench.ui.workspace import Workspace

Place = tuple[str, str]  # A run and a capture.
SIDE_BY_SIDE, SLIDER, PIXELS = range(3)
_COLOURS = {"changed": "text", "removed": "real", "added": "not_a_bug", "moved": "muted"}


class Chooser(QWidget):
    chosen = Signal()

    def __init__(self, session: Session, name: str, place: Place) -> None:
        super().__init__()
        self._runs = dict(session.review.runs)
        self.run, self.captures = named(QComboBox(), f"{name} run"), named(QComboBox(), f"{name} capture")
        for box in (self.run, self.captures):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(6 if box is self.run else 14)
        self.run.addItems([name for name, run in self._runs.items() if run.captures])
        self.run.setCurrentText(place[0])
        self._fill(place[1])
        self.run.currentIndexChanged.connect(lambda: self._fill(self.captures.currentText()))
        self.captures.currentIndexChanged.connect(self.chosen)
        self.setLayout(row(None, self.run, self.captures, None))

    def _fill(self, wanted: str) -> None:
        self.captures.blockSignals(True)
        self.captures.clear()
        self.captures.addItems([capture.id for capture in self._runs[self.run.currentText()].captures])
        self.captures.setCurrentText(wanted)
        self.captures.blockSignals(False)
        self.chosen.emit()

    @property
    def side(self) -> tuple[str, Capture]:
        run = self._runs[self.run.currentText()]
        return run.folder, run.captures[self.captures.currentIndex()]


class Comparer(Dialog):
    def __init__(self, workspace: Workspace, before: Place, after: Place) -> None:
        self._session, self._job = workspace.session, Job()
        self._mask: QImage | None = None
        self.choosers = Chooser(self._session, "First", before), Chooser(self._session, "Second", after)
        self.views = ScreenView("First capture"), ScreenView("Second capture")
        self.modes = named(QTabBar(expanding=False), "Way of comparing")
        for title in ("Side by side", "Slider", "Pixel difference"):
            self.modes.addTab(title)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Share of the first capture")
        self.slider.setRange(0, 100)
        self.slider.setValue(50)
        self.pixels, self.words = Caption(), Caption("text", 13, strong=True)
        self.changes: RowList[Change] = RowList("Changes", 26, _paint_change, lambda change: change.words)
        self.changes.setFixedWidth(380)
        self._change = RichText()  # The current one in full, since a row may cut it.
        stage = frame("stage", column(row(*self.views, spacing=0), row(self.slider, margins=(60, 0, 60, 6))))
        left = column(row(self.modes, None), stage, row(*self.choosers), spacing=8)
        right = column(self.words, self.pixels, self.changes, self._change, margins=(0, 6, 0, 0), spacing=4)
        parts = row(left, right, spacing=14)
        parts.setStretch(0, 1)
        super().__init__(workspace, "Compare two captures", parts)
        self.prefer(1600, 1100)
        for number, view in enumerate(self.views):
            view.overlays.append(partial(self._paint, number))
            self.choosers[number].chosen.connect(self._load)
        for signal in (self.modes.currentChanged, self.slider.valueChanged, self.changes.picked):
            signal.connect(self._redraw)
        self.finished.connect(lambda: self._job.cancel())
        self._load()
        self.modes.setFocus()

    def _load(self) -> None:
        sides = [chooser.side for chooser in self.choosers]
        for view, (folder, capture) in zip(self.views, sides, strict=True):
            shown = pictures.load(folder, capture.image, capture.tree)
            view.show_screen(shown.image, shown.tree, shown.image_fault or "This capture has no screenshot.")
        self._mask = None
        self.changes.show_rows([])
        self.words.say("Comparing…")
        self._job.cancel()
        self._job = self._session.jobs.wait(partial(compare, *sides), self._take, lambda e: self.words.say(explain(e)))
        self._redraw()

    def _take(self, found: tuple[list[Change] | None, PixelDifference | None]) -> None:
        changes, pixels = found
        self.words.say("No trees to compare" if changes is None else f"{counted(len(changes), 'change')} in the tree")
        self.changes.empty = "One of the two has no tree." if changes is None else "The trees say the same."
        self.changes.show_rows(changes or [])
        share = pixels and (f"{pixels.share:.2%} of the pixels differ" if pixels.share else "No pixel differs")
        self.pixels.say(share or "One of the two has no screenshot")
        if pixels:
            self._mask = image_from(pixels.mask).convertToFormat(QImage.Format.Format_Indexed8)
            self._mask.setColorTable(
                [TOUCH.rgba() if colour & 0xFF else 0xB0000000 for colour in self._mask.colorTable()]
            )
        self._redraw()

    def _redraw(self) -> None:
        self._change.say(markup.paragraph(self.changes.current.words[:600], "small") if self.changes.current else "")
        self.views[1].setVisible(self.modes.currentIndex() == SIDE_BY_SIDE)
        self.slider.setVisible(self.modes.currentIndex() == SLIDER)
        for view in self.views:
            view.update()

    def _paint(self, number: int, painter: QPainter) -> None:
        view, mode, second = self.views[number], self.modes.currentIndex(), self.views[1].image
        place = view.placement()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if mode == PIXELS and self._mask is not None:
            painter.drawImage(place, self._mask)
        elif mode == SLIDER and second is not None:
            right = place.adjusted(place.width() * self.slider.value() / 100, 0, 0, 0)
            size = (place.size() * view.devicePixelRatioF()).toSize()
            painter.setClipRect(right)
            painter.drawImage(place, second.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
            painter.setClipping(False)
            painter.setPen(QPen(PICKED, 2))
            painter.drawLine(QLineF(right.topLeft(), right.bottomLeft()))
        if change := self.changes.current:
            painter.setClipRect(place)
            for node in (change.after if number else change.before)[:200]:
                if node.frame:
                    view.draw_frame(painter, node.frame, PICKED)


def _paint_change(painter: QPainter, box: QRect, change: Change) -> None:
    draw_text(painter, box, change.words, _COLOURS[change.kind], 12)


def _likeliest(session: Session, here: Capture) -> Capture:
    """Another that the finding cites, else the last visit to this screen, else the capture before."""
    selection = session.selection
    cited = session.review.captures(selection.item.finding) if selection.item else []
    earlier, later = selection.run.captures[: selection.index][::-1], selection.run.captures[selection.index + 1 :]
    visits = (each for each in (*earlier, *later) if each.screen == here.screen)
    return next((c for c in (*(cited if here in cited else ()), *visits, *earlier, *later) if c != here), here)


def show(workspace: Workspace, other: Place | None = None) -> None:
    session, selection = workspace.session, workspace.session.selection
    if capture := selection.capture:
        places = [other or (selection.run.id, _likeliest(session, capture).id), (selection.run.id, capture.id)]
        if places[0][0] == places[1][0]:
            places.sort(key=lambda place: session.review.position(*place) or 0)
        Comparer(workspace, *places).open()
