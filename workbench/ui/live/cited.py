"""A source-check, made from a line that the finding cites."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit

from workbench.audit.citations import Source as SourceFiles
from workbench.base.errors import WorkbenchError, explain
from workbench.operations import aiming
from workbench.operations.source import source_folder
from workbench.replay.checks import Check
from workbench.replay.checks.script import Source
from workbench.review.items import Item
from workbench.ui.kit import markup, theme
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.widgets import RichText, named
from workbench.ui.live.meaning import MeaningChoice
from workbench.ui.workspace import Workspace

AROUND = 3  # Lines shown on each side of the cited one.


def ask(workspace: Workspace, item: Item, run_it: Callable[[Check], object]) -> None:
    if not (folder := source_folder(workspace.session.review.contest)):
        workspace.session.said.emit("A source-check needs the app’s source. Choose its folder, and try again.")
        workspace.commands.run("choose-source")
        return
    files = SourceFiles(folder)
    workspace.session.jobs.wait(
        lambda: aiming.cited_lines(item.finding, files), partial(_open, workspace, files, run_it)
    )


def _open(workspace: Workspace, files: SourceFiles, run_it: Callable[[Check], object], steps: list[Source]) -> None:
    cited = {f"{each.source}:{each.line}": each.contains for each in steps}
    place, contains = named(QComboBox(editable=True), "File and line"), named(QLineEdit(), "Text")
    place.addItems(list(cited))
    excerpt, meaning = RichText(), MeaningChoice()
    excerpt.setFont(theme.fixed_font())
    excerpt.setMinimumHeight(140)

    def step() -> Source:
        name, _, number = place.currentText().strip().rpartition(":")
        numbered = number.isdecimal() and len(number) < 10
        return Source(
            name if numbered else place.currentText().strip(), contains.text().strip(), int(number) if numbered else 0
        )

    def show() -> None:
        source, lines = step(), list[str]()
        try:
            lines = files.lines(source.source) if source.source in files.candidates(source.source) else []
            near = range(max(source.line - AROUND, 1), min(source.line + AROUND, len(lines)) + 1)
            told = [(f"{n:4}  {lines[n - 1][:90]}".replace(" ", "\N{NO-BREAK SPACE}"), n == source.line) for n in near]
            listed = markup.page(markup.paragraph(line, "strong" if meant else "muted") for line, meant in told)
            excerpt.say(
                listed
                or (f"The file has only {len(lines)} lines." if lines else "Name a file of the source, as FILE:LINE.")
            )
        except (WorkbenchError, OSError) as error:
            excerpt.say(markup.tinted("warning", explain(error)))
        there = "".join(lines[source.line - 1 : source.line]).strip()
        contains.setText(cited.get(place.currentText()) or there)
        dialog.ok.setEnabled(bool(lines and contains.text().strip()))

    parts = RichText("The line"), place, excerpt, RichText("should contain"), contains, meaning
    dialog = Dialog(workspace, "Source-check", *parts, accept="Keep as proof")
    place.currentTextChanged.connect(show)
    contains.textEdited.connect(lambda text: dialog.ok.setEnabled(bool(text.strip() and step().source)))
    dialog.accepted.connect(lambda: run_it(Check(title="Source-check", holds_means=meaning.chosen, steps=(step(),))))
    show()
    dialog.resize(720, 340)
    dialog.open()
