"""What all dialogs share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QScrollArea, QWidget

from workbench.ui.kit.controls import named
from workbench.ui.kit.focus import UP_DOWN
from workbench.ui.kit.layout import Part, column, scrolling
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.text import Caption, LongText, RichText

T = TypeVar("T")
SPARE = QSize(40, 60)  # Of the window, left around a dialog for its frame.


class Dialog(QDialog):
    """Open it with `open()` and listen for `accepted`. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, *parts: Part, accept: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.ok = self.buttons.addButton(accept or "Close", QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        self.cancel = self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole) if accept else self.ok
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        heading = Caption("text", 15, strong=True)  # On macOS a dialog is a sheet, with no title bar.
        heading.setText(title)
        layout = column(heading, *parts, self.buttons, margins=(18, 12, 18, 14), spacing=10)
        layout.addStrut(424)  # A minimum width on the dialog would let wider parts be cut.
        self.setLayout(layout)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Its text can be read to the end wherever the focus is."""
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown) and (area := self.findChild(QScrollArea)):
            area.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def prefer(self, width: int, height: int) -> None:
        """Be so large, or as large as the window has room for."""
        self.resize(QSize(width, height).boundedTo(cast(QWidget, self.parentWidget()).window().size() - SPARE))


def show_text(parent: QWidget, title: str, content: str) -> None:
    dialog = Dialog(parent, title, scrolling(text := LongText(content)))
    dialog.prefer(620, min(text.heightForWidth(540) + 140, 600))
    dialog.open()


def ask_line(
    parent: QWidget,
    title: str,
    about: str,
    take: Callable[[str], object],
    *,
    accept: str,
    text: str = "",
    hint: str = "",
) -> None:
    field = named(QLineEdit(text, placeholderText=hint), title)
    dialog = Dialog(parent, title, RichText(about), field, accept=accept)
    dialog.accepted.connect(lambda: take(field.text()))
    dialog.open()


class Picker(Dialog, Generic[T]):
    """Type to narrow a list, and press Enter to take a row."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        choices: Sequence[T],
        paint: Callable[[QPainter, QRect, T], object],
        describe: Callable[[T], str],
        take: Callable[[T], object],
        *,
        accept: str,
        about: str = "",
        height: int = 30,
    ) -> None:
        self._choices = [(describe(choice).casefold(), choice) for choice in choices]
        self.field = named(QLineEdit(placeholderText="Type to narrow the list"), title)
        self.list = RowList(title, height, paint, describe)
        self.list.empty = "Nothing matches." if choices else "There are none yet."
        super().__init__(parent, title, *([RichText(about)] if about else []), self.field, self.list, accept=accept)
        self.prefer(600, 490)
        self.field.textChanged.connect(self._narrow)
        self.list.entered_row.connect(self.accept)
        self.accepted.connect(lambda: self.list.current is not None and take(self.list.current))
        self.field.setFocus()
        self._narrow("")

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        self.list.show_rows([choice for said, choice in self._choices if all(word in said for word in words)])
        self.list.move_to(0 if self.list.rows else None)
        self.ok.setEnabled(bool(self.list.rows))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in UP_DOWN and self.list.rows:
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self.list.move_to((self.list.currentIndex().row() + step) % len(self.list.rows))
        else:
            super().keyPressEvent(event)


def choose_file(
    parent: QWidget, title: str, take: Callable[[Path], object], kinds: str = "", *, save_as: Path | None = None
) -> None:
    """Without `kinds`, it asks for a folder."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(820, 500)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(save_as.suffix)
        dialog.setDirectory(str(save_as.parent))
        dialog.selectFile(save_as.name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: take(Path(name)))
    dialog.open()
