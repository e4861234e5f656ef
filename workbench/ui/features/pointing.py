"""The keys for what a mouse does by pointing: scrolling, reaching links and menus, picking, and drawing a region."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractScrollArea, QMenuBar, QTextEdit, QWidget

from workbench.ui.commands import Command
from workbench.ui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.ui.live.panel import LivePanel
    from workbench.ui.panels.tree import TreePanel

SHAPING = "Arrows move the region, and Shift+arrows resize it. Enter marks it, and Esc drops it."


def install(workspace: Workspace) -> None:
    session, bench, page = workspace.session, workspace.bench, workspace.page
    view = page.capture.view

    def scroll(pages: int) -> None:
        shown = cast(QWidget, (page.tabs if page.isVisible() else workspace).currentWidget())
        if area := shown if isinstance(shown, QAbstractScrollArea) else shown.findChild(QAbstractScrollArea):
            bar = area.verticalScrollBar()
            bar.setValue(bar.value() + pages * bar.pageStep() * 4 // 5)

    def step(by: int) -> None:
        cast("TreePanel | LivePanel", page.beside.currentWidget()).step(by)

    def enter_tab() -> None:
        tab = page.tabs.currentWidget()
        first = page.card.fields if tab is page.card else tab.findChild(QAbstractItemView) or tab.findChild(QTextEdit)
        (first or tab).setFocus(Qt.FocusReason.TabFocusReason)

    def open_menus() -> None:
        menus = cast(QMenuBar, workspace.window().findChild(QMenuBar))
        menus.setActiveAction(menus.actions()[0])

    def can_shape() -> object:
        return session.selection.item and not (view.units.isEmpty() or view.showing_crop)

    def shape() -> None:
        view.shape_region()
        session.said.emit(SHAPING)

    def mark() -> None:
        if session.selection.spot != bench.details.spot:  # Marking it a second time would take the mark off.
            session.said.emit("The region is marked.")
            bench.mark()

    workspace.commands.add(
        Command("read-on", "Go", "Scroll the finding, log or page down", partial(scroll, 1), "PgDown", repeats=True),
        Command("read-back", "Go", "Scroll the finding, log or page up", partial(scroll, -1), "PgUp", repeats=True),
        Command("menus", "Go", "Into the menus", open_menus, "F10"),
    )
    page.commands.add(
        Command("next-element", "Go", "Next element", partial(step, 1), "Down", repeats=True),
        Command("previous-element", "Go", "Previous element", partial(step, -1), "Up", repeats=True),
        Command("enter-tab", "Go", "Into the finding’s links, or the open tab", enter_tab, "F6"),
    )
    page.commands.add(
        Command(
            "mark", "Finding", "Mark the picked element or region", bench.mark, "M", lambda: session.selection.item
        ),
        Command("region", "Finding", "Mark a region with the arrow keys", shape, "Shift+M", can_shape),
    )
    view.drawn.connect(mark)
