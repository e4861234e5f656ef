"""What the window shows when no contest is open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel

from workbench.base import paths
from workbench.ui.commands import Commands
from workbench.ui.kit import markup
from workbench.ui.kit.controls import button
from workbench.ui.kit.layout import Panel, column, row
from workbench.ui.kit.text import RichText


class Welcome(Panel):
    def __init__(self, commands: Commands, recent: list[Path], open_path: Callable[[Path], object]) -> None:
        super().__init__()
        picture = QLabel(pixmap=QIcon(str(paths.resource("app-icon.svg"))).pixmap(64, 64))
        about = RichText(
            markup.paragraph("Decide what is true", "title")
            + markup.paragraph(
                "Drop a folder here: one agent’s run, with its screenshots, trees and log, or a contest of several "
                "runs with the judges’ ballots. A report or a zip will do too. Looking at it changes nothing.",
                "spaced muted",
            )
        )
        links = (markup.paragraph(markup.link(str(path), str(path))) for path in recent)
        self.recent = RichText(markup.page([markup.heading("Recent"), *links]) if recent else "")
        self.recent.followed.connect(lambda target: open_path(Path(target[0])))
        buttons = row(
            button("Open a folder…", lambda: commands.run("open"), "primary"),
            button("Open a report or zip…", lambda: commands.run("open-file")),
            button("Try the sample", lambda: commands.run("sample")),
            None,
        )
        about.setFixedWidth(480)
        self.setLayout(row(None, column(None, picture, about, buttons, self.recent, None, None, spacing=14), None))
