"""A source-check, made from a line that the finding or a judge cites."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit

from workbench.audit.citations import Source as SourceFiles
from workbench.base.errors import WorkbenchError, explain
from workbench.operations import aiming
from workbench.operations.source import source_folder
from workbench.replay.checks import Check
from workbench.replay.checks.script import Source
from workbench.review.items import Item
from workbench.ui.kit import markup, theme
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.layout import column, frame
from workbench.ui.kit.text import RichText
from workbench.ui.live.meaning import MeaningChoice
from workbench.ui.workspace import Workspace

AROUND = 3  # Lines shown on each side of the cited one.


def ask(workspace: Workspace, item: Item, run_it: Callable[[Check], object]) -> None:
    if not (folder := source_folder(workspace.session.review.contest)):
        workspace.session.said.emit("A source-check needs the app’s source. Choose its folder, and try again.")
        workspace.commands.run("choose-source")
        return
    files, reasons = SourceFiles(folder), [vote.reason for vote in item.votes if workspace.bench.shows_votes(item)]
    told = replace(item.finding, verdict="\n".join([item.finding.verdict, *reasons]))
    workspace.session.jobs.wait(lambda: aiming.cited_lines(told, files), partial(_open, workspace, files, run_it))


def _numbered(number: int, line: str, style: str) -> str:
    return markup.paragraph(f"{number:4}  {markup.shortened(line, 90)}".replace(" ", "\N{NO-BREAK SPACE}"), style)


def _open(workspace: Workspace, files: SourceFiles, run_it: Callable[[Check], object], steps: list[Source]) -> None:
    cited: dict[str, str] = {}
    for each in steps:  # The finding's own come first, and a judge's quotation does not displace theirs.
        cited.setdefault(f"{each.source}:{each.line}", each.contains)
    place, contains = named(QComboBox(editable=True), "File and line"), named(QLineEdit(), "Text")
    place.addItems(list(cited))
    excerpt, meaning = RichText(), MeaningChoice()
    excerpt.setFont(theme.fixed_font())
    excerpt.setMinimumHeight(140)
    excerpt.setAlignment(Qt.AlignmentFlag.AlignTop)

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
            listed = markup.page(_numbered(n, lines[n - 1], "strong" if n == source.line else "muted") for n in near)
            lacking = f"The file has only {len(lines)} lines." if lines else "Name a file of the source, as FILE:LINE."
            excerpt.say(listed or (lacking if cited or place.currentText() else f"No line is cited. {lacking}"))
        except (WorkbenchError, OSError) as error:
            excerpt.say(markup.tinted("warning", explain(error)))
        there = "".join(lines[source.line - 1 : source.line]).strip()
        contains.setText(cited.get(place.currentText()) or there)
        dialog.ok.setEnabled(bool(lines and contains.text().strip()))

    form = QFormLayout(verticalSpacing=10)
    form.addRow("The line", place)
    form.addRow("should contain", contains)
    sheet = frame("excerpt", column(excerpt, margins=(6, 6, 6, 6)))
    dialog = Dialog(workspace, "Source-check", form, sheet, meaning, accept="Keep as proof")
    place.currentTextChanged.connect(show)
    contains.textEdited.connect(lambda text: dialog.ok.setEnabled(bool(text.strip() and step().source)))
    dialog.accepted.connect(lambda: run_it(Check(title="Source-check", holds_means=meaning.chosen, steps=(step(),))))
    show()
    dialog.prefer(780, 360)
    dialog.open()
