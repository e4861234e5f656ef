"""The window: a header, and one workspace or the welcome."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from workbench.base import paths, settings
from workbench.evidence.layout import locate
from workbench.operations import backups
from workbench.operations.desk import Desk, reviewer_name
from workbench.operations.opening import open_quickly
from workbench.ui.commands import Command, Commands
from workbench.ui.dialogs import commands as listings
from workbench.ui.jobs import Job, Jobs
from workbench.ui.kit import theme
from workbench.ui.kit.controls import named
from workbench.ui.kit.dialog import ask_line, choose_file
from workbench.ui.kit.layout import column, frame, row
from workbench.ui.menus import Menus
from workbench.ui.notices import Banner, StatusBar
from workbench.ui.place import last_place
from workbench.ui.workspace import Workspace

RECENT = 8
FIRST_SIZE, TITLE_BAR = QSize(1480, 920), 40


def recent_paths() -> list[Path]:
    return [path for path in map(Path, settings.read("recent", list[str], [])) if path.exists()]


def open_desk(path: Path, url: str | None) -> Desk:
    layout = locate(path)
    return open_quickly(layout, url, layout.focus or last_place(layout).run)


class Window(QMainWindow):
    def __init__(self, url: str | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._url = url
        self.workspace: Workspace | None = None
        self._jobs, self._opening = Jobs(self), Job()
        self.commands = Commands(self)
        self._declare_commands()
        self.menus = Menus(self.tables, recent_paths, self.open)
        self.banner, self.status = Banner(), StatusBar()
        self._header = row(named(self.menus, "Menus"), margins=(6, 0, 14, 0), spacing=18)
        self._header.setAlignment(self.menus, Qt.AlignmentFlag.AlignLeft)
        self._body = QWidget()
        self._layout = column(frame("header", self._header), self.banner, self._body)
        self._layout.setStretch(2, 1)
        self.setCentralWidget(frame("", self._layout))
        self.setStatusBar(self.status)
        self.status.problems_wanted.connect(lambda: self.workspace and self.workspace.commands.run("problems"))
        if not self.restoreGeometry(settings.read("geometry", bytes, b"")):
            self.resize(self.screen().availableSize().boundedTo(FIRST_SIZE))
            if self.height() + TITLE_BAR > self.screen().availableSize().height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.menus.fill()

    def tables(self) -> list[Commands]:
        return [self.commands, *([self.workspace.commands, self.workspace.page.commands] if self.workspace else [])]

    def _declare_commands(self) -> None:
        files = "Reports and zips (*.md *.txt *.zip);;All files (*)"
        self.commands.add(
            Command("open", "File", "Open a folder…", lambda: choose_file(self, "Open", self.open), "Ctrl+O"),
            Command(
                "open-file",
                "File",
                "Open a report or zip…",
                lambda: choose_file(self, "Open", self.open, files),
                "Ctrl+Shift+O",
            ),
            Command("sample", "File", "Open the sample", lambda: self.open(paths.sample())),
        )
        self.commands.add(
            Command("reviewer", "Edit", "Change my name as reviewer…", self._ask_name),
            Command("close", "File", "Close the contest", self.welcome, "Ctrl+W", lambda: self.workspace),
            Command("quit", "File", "Quit", self.close, "Ctrl+Q"),
            last=True,
        )
        self.commands.add(
            *(
                Command(name, "View", title, partial(choose_theme, name), checked=partial(is_theme, name))
                for name, title in (("light", "Light theme"), ("dark", "Dark theme"), ("system", "The system’s theme"))
            ),
            last=True,
        )
        self.commands.add(
            Command("palette", "Help", "Command palette", lambda: listings.palette(self, self.tables()), "Ctrl+K"),
            Command("keys", "Help", "List of keys", lambda: listings.keys(self, self.tables()), "?"),
        )

    def _ask_name(self) -> None:
        def change(name: str) -> None:
            settings.write("reviewer", name.strip())
            if self.workspace:
                self.workspace.session.desk.reviewer = reviewer_name()
                self.workspace.session.changed.emit()

        ask_line(self, "Reviewer", "Your labels carry this name.", change, accept="Change", text=reviewer_name())

    def open(self, path: Path, notice: str = "") -> None:
        """What is on screen stays there until the new contest has been read."""
        if self._held(partial(self.open, path, notice)):
            return
        self._opening.cancel()
        self.status.say(f"Opening {path.name}…")
        self._opening = self._jobs.wait(
            lambda: open_desk(path, self._url),
            lambda desk: self.show_desk(desk, path, notice),
            partial(self.refuse, path),
        )

    def refuse(self, path: Path, error: Exception) -> None:
        """Say why a contest did not open."""
        self.status.say("")
        if isinstance(error, backups.DamagedStore):
            self.banner.offer(error.facts, "Restore the backup", partial(self._restore, error.file, path))
        else:
            self.banner.report(error)

    def _restore(self, file: Path, path: Path) -> None:
        kept = backups.restore(file)
        self.open(path, f"The backup is restored. The damaged file is kept as {kept.name}.")

    def show_desk(self, desk: Desk, path: Path, notice: str = "") -> None:
        if self._occupied(partial(self.show_desk, desk, path, notice)):
            return
        self._leave()
        self.workspace = workspace = Workspace(desk, path.absolute())
        self._replace_body(workspace)
        self._header.addWidget(workspace.header, 1)
        self.setWindowTitle(f"{desk.review.contest.layout.name} – Evidence Workbench")
        self.banner.hide()
        self.status.watch(workspace.session)
        self.status.say(notice)
        workspace.session.failed.connect(self.banner.report)
        workspace.ready.connect(self.menus.fill)
        workspace.ready.connect(lambda: _remember(workspace.session.path))

    def welcome(self) -> None:
        from workbench.ui.welcome import Welcome

        if self._held(self.welcome):
            return
        self._leave()
        self._replace_body(Welcome(self.commands, recent_paths(), self.open))
        self.setWindowTitle("Evidence Workbench")
        self.menus.fill()

    def _held(self, leave: Callable[[], object]) -> bool:
        """Whether the trustee must be asked first. If so, `leave` is called once they may go."""
        if self.workspace and self.workspace.holds:
            self.workspace.holds[0](leave)
            return True
        return self._occupied(leave)

    def _occupied(self, leave: Callable[[], object]) -> bool:
        """Whether the workspace is in the middle of a write or an export, say. If so, `leave` is tried again later."""
        session = self.workspace.session if self.workspace else None
        if session and session.jobs.is_paused:
            QTimer.singleShot(50, self, leave)
        elif session and session.tasks:
            session.leave_after_tasks(leave)
        else:
            return False
        return True

    def close_unasked(self) -> None:
        """For a signal. An export may finish first, unless the window was waiting to close already."""
        if self.workspace:
            self.workspace.holds.clear()
            if self.workspace.session.leave == self.close:
                self.workspace.session.cancel_tasks()
        QApplication.closeAllWindows()

    def _leave(self) -> None:
        if self.workspace:
            self.workspace.session.close()
            self.workspace.header.hide()
            self.workspace.header.deleteLater()
            self.workspace = None
            self.status.watch(None)

    def _replace_body(self, body: QWidget) -> None:
        self._layout.replaceWidget(self._body, body)
        self._body.hide()
        self._body.deleteLater()
        self._body = body
        body.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An Escape that nothing else wanted."""
        if event.key() == Qt.Key.Key_Escape:
            self.banner.hide()
            self.setFocus()
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._held(self.close):
            event.ignore()
            return
        self._leave()
        self._jobs.close()
        with contextlib.suppress(OSError):
            settings.write("geometry", self.saveGeometry().data())
        super().closeEvent(event)


def _remember(path: Path) -> None:
    with contextlib.suppress(OSError):
        settings.write("recent", [*dict.fromkeys(map(str, (path, *recent_paths())))][:RECENT])


def is_theme(name: str) -> bool:
    return theme.chosen() == name


def choose_theme(name: str) -> None:
    settings.write("theme", name)
    theme.apply()
