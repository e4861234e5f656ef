"""Asking what a check shows when it holds."""

from workbench.replay.checks.script import Meaning
from workbench.ui.kit.controls import Choice
from workbench.ui.kit.text import RichText

_WORDS: dict[Meaning, str] = {"bug": "the bug is there", "no-bug": "there is no bug", "nothing": "it is only a record"}


class MeaningChoice(Choice[Meaning]):
    def __init__(self, first: Meaning = "nothing") -> None:
        super().__init__(_WORDS, first, RichText("If it holds,", wrap=False))
