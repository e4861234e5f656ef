"""Asking what a check shows when it holds."""

from PySide6.QtWidgets import QButtonGroup, QWidget

from workbench.replay.checks.script import Meaning
from workbench.ui.kit.widgets import RichText, Tool, row

_WORDS: dict[Meaning, str] = {"bug": "the bug is there", "no-bug": "there is no bug", "nothing": "it is only a record"}


class MeaningChoice(QWidget):
    def __init__(self, first: Meaning = "nothing") -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = {meaning: Tool(words, checkable=True) for meaning, words in _WORDS.items()}
        for each in self.buttons.values():
            self._group.addButton(each)
        self.buttons[first].setChecked(True)
        self.setLayout(row(RichText("If it holds,", wrap=False), *self.buttons.values(), None, spacing=4))

    @property
    def chosen(self) -> Meaning:
        return next(meaning for meaning, each in self.buttons.items() if each.isChecked())
