"""What a trustee does at the live device."""

import re

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from workbench.review.proofs import Proof
from workbench.ui.features.device import Feature
from workbench.ui.kit.text import RichText
from workbench.ui.live.section import ProofSection


def remote(trustee):
    feature = trustee.window.workspace.findChild(Feature)
    trustee.wait(lambda: feature.controls)
    return feature.controls.remote


def panel_reads(trustee, words):
    """Wait for the live panel to say so, with the device at rest."""
    live = remote(trustee)
    trustee.wait(lambda: words in trustee.reads(live.panel) and not (live.line and live.line.waiting))


def go(trustee, address, capture=None):
    item = trustee.session.review.find(address)
    trustee.selection.go_to_finding(item.key)
    if capture:
        trustee.selection.go(item.finding.run, capture)
    trustee.settle()


def centre(view, text):
    return next(node for node in view.tree.nodes if text in (node.identifier, node.text)).frame.centre


def click(trustee, text, view=None):
    view = view or remote(trustee).view
    trustee.click(view, *centre(view, text))


def turn_wheel(view, notches):
    place, none = view.placement().center(), Qt.KeyboardModifier.NoModifier
    turn = QPoint(), QPoint(0, -120 * notches), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view, QWheelEvent(place, QPointF(), *turn))


def proof(trustee, number=1):
    """Wait for the finding in sight to have so many proofs, and return the last."""
    trustee.wait(lambda: len(trustee.selection.item.proofs) >= number or trustee.window.banner.isVisible())
    assert not trustee.window.banner.isVisible(), trustee.reads(trustee.window.banner)
    return trustee.selection.item.proofs[-1].read(Proof)


def section(trustee):
    return trustee.page.card.findChild(ProofSection)


def follow(widget, words):
    """Click the link with these words."""
    for text in widget.findChildren(RichText):
        if found := re.search(f'href="([^"]*)">{re.escape(words)}', text.text()):
            return text.linkActivated.emit(found[1])
    raise AssertionError(f"There is no link “{words}”.")
