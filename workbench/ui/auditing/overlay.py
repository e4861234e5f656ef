"""Marks on the screenshot for what the complaint filter found there. Their tag stands above it, to hide nothing."""

from msgspec.structs import replace
from PySide6.QtGui import QColor, QPainter

from workbench.audit.warning import AuditWarning
from workbench.evidence.screen import Rect
from workbench.operations.warnings import Entry
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.kit import theme
from workbench.ui.kit.text import set_tip
from workbench.ui.workspace import Workspace


class Overlay:
    def __init__(self, workspace: Workspace) -> None:
        self._selection, self._view = workspace.session.selection, workspace.page.capture.view
        self._auditor = Auditor.of(workspace.session)
        self._tag = workspace.page.capture.tag
        self.on = True
        self.here: list[tuple[Entry, AuditWarning]] = []  # Each as it is in the capture in sight.
        self._view.overlays.append(self._paint)
        self._selection.capture_changed.connect(self.here.clear)
        self._selection.settled.connect(self._look)
        self._selection.element_changed.connect(self._name)
        self._auditor.changed.connect(self._look)

    def toggle(self) -> None:
        self.on = not self.on
        self._name()
        self._view.update()

    def _look(self) -> None:
        """The audit keeps only which captures show a thing, and where it is on this one is found again."""
        selection, before = self._selection, list(self.here)
        self.here[:] = [
            (entry, replace(warning, capture=selection.capture.id))
            for entry in self._auditor.of_run.get(selection.run.id, ())
            for warning in entry.sightings
            if selection.capture and warning.run == selection.run.id and warning.shown_in >> selection.index & 1
        ]
        if self.here and selection.shown.tree:
            from workbench.audit.complaints import complaints

            places = {each[:2]: each.element for each in reversed(list(complaints(selection.shown.tree)))}
            self.here[:] = [(entry, replace(w, element=places.get((w.code, w.mark)))) for entry, w in self.here]
        if self.here != before:
            self._view.update()
        self._name()

    def _name(self) -> None:
        if chosen := self.chosen():
            entry, warning = chosen
            more = f" +{len(self.here) - 1}" if len(self.here) > 1 else ""
            self._tag.setText(warning.headline + " · unreported" * entry.unreported + more)
            set_tip(self._tag, warning.message)
        self._tag.setVisible(self.on and bool(chosen))

    def chosen(self) -> tuple[Entry, AuditWarning] | None:
        """The one on the picked element, else one that nobody reported."""
        return min(
            self.here, key=lambda e: (e[1].element != self._selection.element, not e[0].unreported), default=None
        )

    def _paint(self, painter: QPainter) -> None:
        view, tree = self._view, self._selection.shown.tree
        for entry, warning in self.here if self.on and not view.showing_crop else ():
            node = tree.nodes[warning.element] if tree and warning.element is not None else None
            frame = node.frame if node else Rect(0, 0, view.units.width(), view.units.height())
            if frame and not (tree and node and tree.off_screen(node)):
                view.draw_frame(painter, frame, QColor(theme.AMBER), dashed=not entry.unreported)
