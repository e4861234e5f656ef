"""The current capture: its screenshot, its crops, whether it is intact, and what the agent did next."""

from pathlib import Path

from markupsafe import Markup
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QLabel

from workbench.evidence.models import Action
from workbench.evidence.steps import actions_after
from workbench.replay.targets import with_target
from workbench.ui import pictures
from workbench.ui.commands import Command, Commands
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import IconButton, Tool
from workbench.ui.kit.layout import Panel, column, frame, row
from workbench.ui.kit.text import Caption, RichText, set_tip
from workbench.ui.panels.inspector import Inspector
from workbench.ui.session import Session

CROPS_SHOWN = 8


class CapturePanel(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__("stage", 220)
        self._selection = selection = session.selection
        self.view = view = Inspector(selection)
        view.overlays.append(self._paint_marks)
        commands.add(
            Command("frames", "View", "Show element frames", view.toggle_frames, "F", checked=lambda: view.frames),
            Command("zoom-in", "View", "Zoom in", lambda: view.zoom_by(1.4), "Ctrl+=; Ctrl++", repeats=True),
            Command("zoom-out", "View", "Zoom out", lambda: view.zoom_by(1 / 1.4), "Ctrl+-", repeats=True),
            Command("fit", "View", "Fit the screenshot", lambda: view.zoom_by(0), "Ctrl+0"),
        )
        self.title, self.next = Caption("text", 13, strong=True), Caption()
        self.tag = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.tag.setObjectName("tag")
        self.tag.setMinimumWidth(1)
        self.tag.hide()
        self.damage = RichText()
        self._callout = frame("callout", row(self.damage, margins=(8, 4, 8, 6)))
        self._tools = frame("", row(*(IconButton.of(name, commands[name]) for name in ("frames", "fit")), spacing=2))
        self.crops = [self._crop_button() for _ in range(CROPS_SHOWN)]
        self.setLayout(
            column(
                row(self.title, self.tag, self._tools, margins=(12, 7, 6, 0)),
                row(self._callout, margins=(8, 0, 8, 0)),
                row(view, column(*self.crops, None, margins=(0, 8, 0, 0), spacing=4), margins=(0, 0, 4, 0), spacing=0),
                row(self.next, margins=(12, 0, 12, 6)),
            )
        )
        selection.capture_changed.connect(self._show)
        session.changed.connect(view.update)
        selection.finding_changed.connect(view.repaint)  # At once: the card takes a few milliseconds to lay out.
        self._run = selection.run
        self._after = actions_after(self._run)

    def _crop_button(self) -> Tool:
        button = Tool("Crop", checkable=True)
        button.setObjectName("crop")
        button.setIconSize(QSize(56, 44))
        button.hide()
        button.clicked.connect(lambda: self._show_crop(button))
        return button

    def _show(self) -> None:
        selection = self._selection
        capture, shown = selection.capture, selection.shown
        if selection.run is not self._run:
            self._run, self._after = selection.run, actions_after(selection.run)
        if self._tools.isHidden() == bool(capture):
            self._tools.setVisible(bool(capture))
        absent = "This capture has no screenshot." if capture else "This run has no captures."
        self.view.showing_crop = False
        self.view.show_screen(shown.image, shown.tree, "" if shown.image_fault else absent)
        self.title.say(capture.id if capture else selection.run.id)
        faults: list[str] = [markup.strong(f"⚠ {capture.damage}.")] if capture and capture.damaged else []
        faults += [shown.image_fault] if shown.image_fault else []
        self.damage.say(Markup("<br>").join(faults))
        self._callout.setVisible(bool(faults))
        actions = self._actions
        if shown.tree and (moves := self._moves):
            actions[actions.index(moves[0])] = with_target(moves[0], shown.tree)
        self.next.say(f"Then: {'; '.join(map(_told, actions))}" if actions else "")
        crops = capture.crops if capture else ()
        for number, button in enumerate(self.crops if crops or not self.crops[0].isHidden() else ()):
            button.setVisible(number < len(crops))
            if number < len(crops):
                image = pictures.load(selection.run.folder, crops[number], None).image
                button.setIcon(QPixmap.fromImage(image) if image else QPixmap())
                button.setChecked(False)
                button.setAccessibleName(f"Crop {Path(crops[number]).stem}")
                set_tip(button, f"{Path(crops[number]).name}\nClick to enlarge")

    def _show_crop(self, button: Tool) -> None:
        capture, wanted = self._selection.capture, button.isChecked()
        self._show()
        if capture and wanted:
            name = capture.crops[self.crops.index(button)]
            crop = pictures.load(self._run.folder, name, None)
            button.setChecked(True)
            self.title.say(Path(name).stem)
            self.view.showing_crop = True
            self.view.show_screen(crop.image, None, crop.image_fault)

    @property
    def _actions(self) -> list[Action]:
        """A wait of no length only marks the end of a recording."""
        after = self._after.get(self._selection.capture.id, []) if self._selection.capture else []
        return [action for action in after if (action.do, action.seconds) != ("wait", 0)]

    @property
    def _moves(self) -> list[Action]:
        """Only the first was surely made on this screen, so it alone is named, and the rest are drawn faintly."""
        return [action for action in self._actions[:8] if action.do != "wait"]

    def _paint_marks(self, painter: QPainter) -> None:
        capture, item = self._selection.capture, self._selection.item
        if self.view.showing_crop or not capture:
            return
        if item and item.label and (spot := item.label.ruling.spot) and spot.capture == capture.id:
            self.view.draw_frame(painter, spot.frame, theme.colour("warning"), dashed=True)
        for number, action in enumerate(self._moves):
            painter.setOpacity(0.3 if number else 1)
            self.view.draw_action(painter, action)


def _told(action: Action) -> str:
    return f"{action} (suggested)" if action.suggested else str(action)
