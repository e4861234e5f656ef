"""Each tool is a module here with `show(workspace, …)`. It is loaded when first wanted, off the UI thread."""

import importlib
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.ui.session import Session
from workbench.ui.workspace import Workspace


def use(workspace: Workspace, tool: str, *arguments: object) -> None:
    load = partial(importlib.import_module, f"workbench.ui.digging.{tool}")
    workspace.session.jobs.wait(load, lambda module: module.show(workspace, *arguments))


def show_element(session: Session, run: str, capture: str, element: int | None) -> None:
    """The run or its tree may have changed on disk since the element was found."""
    if run in session.review.runs:
        session.selection.go(run, capture)
        tree = session.selection.shown.tree
        session.selection.pick(element if tree and (element or 0) < len(tree.nodes) else None)


def back_to_card(workspace: Workspace) -> None:
    workspace.page.tabs.setCurrentWidget(workspace.page.card)


def show_pane(workspace: Workspace, pane: QWidget, title: str) -> None:
    """The tools take turns in one tab beside the card, so that the tabs always fit."""
    tabs = workspace.page.tabs
    workspace.tabs.setCurrentIndex(0)
    if tabs.indexOf(pane) < 0:
        for earlier in map(tabs.widget, reversed(range(tabs.count()))):
            if earlier and earlier.property("tool"):
                tabs.removeTab(tabs.indexOf(earlier))
        pane.setProperty("tool", True)
        tabs.addTab(pane, title)
    tabs.setCurrentWidget(pane)
