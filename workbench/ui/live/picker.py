"""Choosing a device, and the questions that a device with the user's data on it calls for."""

from collections.abc import Callable, Sequence
from typing import cast

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.devices import Listed, Listing, list_devices
from workbench.ui.kit import markup
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.text import RichText, draw_text
from workbench.ui.workspace import Workspace


def ask_device(workspace: Workspace, question: str, take: Callable[[str], object]) -> None:
    def paint(painter: QPainter, box: QRect, device: Listed) -> None:
        width = draw_text(painter, box, device.title, "text")
        draw_text(painter, box.adjusted(width + 10, 0, 0, 0), device.name, "muted", 12)

    def show(listing: Listing) -> None:
        connected.show_rows(listing.devices)
        advice.say(markup.page(markup.paragraph(each, "muted small") for each in listing.advice))

    connected = RowList("Connected devices", 30, paint, lambda device: f"{device.title} {device.name}")
    connected.empty = "Looking for devices…"
    field, advice = named(QLineEdit(placeholderText="Or type one: idb:HOST:PORT, web:URL"), "Device"), RichText()
    dialog = Dialog(workspace, "Choose a device", RichText(question), connected, field, advice, accept="Connect")
    dialog.ok.setEnabled(False)
    connected.picked.connect(lambda device: field.setText(device.name))
    connected.entered_row.connect(connected.picked)
    connected.entered_row.connect(dialog.accept)
    field.textChanged.connect(lambda text: dialog.ok.setEnabled(bool(text.strip())))
    dialog.accepted.connect(lambda: take(field.text().strip()))
    dialog.finished.connect(workspace.session.jobs.wait(list_devices, show).cancel)
    dialog.prefer(540, 390)
    dialog.open()


def ask_consent(parent: QWidget, requests: Sequence[str], agreed: Callable[[], object]) -> None:
    listed = (markup.paragraph(f"•  {each}", "spaced") for each in requests)
    text = markup.page([markup.paragraph("The workbench is about to act by itself. It will:"), *listed])
    dialog = Dialog(parent, "Go ahead on this device?", RichText(text), accept="Go ahead")
    dialog.accepted.connect(agreed)
    dialog.open()
    dialog.cancel.setFocus()  # Enter also keeps a proof, and must not agree by accident.


def offer_data_back(device: str, answer: Callable[[bool], object]) -> None:
    """It has no parent, so that it outlives a window that is closing."""
    text = markup.paragraph(
        f"The app’s data on {device} was backed up before the workbench acted there. Put it back now?"
    )
    aside = markup.paragraph(
        "If not, the backup is kept, and `workbench devices` says how to put it back.", "muted spaced"
    )
    dialog = Dialog(cast(QWidget, None), "Your own data", RichText(text + aside), accept="Put it back")
    dialog.finished.connect(lambda: answer(dialog.result() == Dialog.DialogCode.Accepted))
    dialog.cancel.setText("Not now")
    dialog.setModal(True)
    dialog.show()
