"""Writes docs/reference.md from the commands and keys themselves: `python -m tools.reference`."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from workbench.cli.main import workbench
from workbench.ui.commands import MENUS, Commands, in_order

FILE = Path(__file__).parent.parent / "docs" / "reference.md"
OPENING = """\
# Commands and keys

`python -m tools.reference` writes this page from the program.

## Keys

Every action is also in the menus and in the command palette. No key fires while you type; Enter or Esc leaves a text
field. On macOS, Ctrl is ⌘.

| menu | action | key |
|---|---|---|"""
COMMANDS = """
## Commands

`workbench [PATH]` opens the window, and nothing else needs a display. A command prints for a person, or JSON alone on
standard output with `--json`. Damage to single files is reported as problems, and the rest is still read.

| exit status | meaning |
|---|---|
| 0 | done |
| 1 | could not be done; one message gives the cause |
| 2 | wrong usage |
| 3 | a check ran and does not hold |

| variable | meaning |
|---|---|
| `WORKBENCH_HOME` | the folder for settings, caches, backups, and labels that cannot stay with their contest |
| `WORKBENCH_REVIEWER` | the name on your labels; by default the one set in the Edit menu, else your login |
"""


def _lines(tables: Sequence[Commands]) -> Iterator[str]:
    yield OPENING
    actions = [command for _, group in in_order(tables) for command in group.commands if command.keys]
    for action in sorted(actions, key=lambda each: MENUS.index(each.menu)):
        yield f"| {action.menu} | {action.title} | {', '.join(f'`{key}`' for key in action.keys.split('; '))} |"
    yield COMMANDS
    top = click.Context(
        workbench, info_name="workbench", terminal_width=100, max_content_width=100, help_option_names=[]
    )
    for name in workbench.list_commands(top):
        command = workbench.get_command(top, name)
        assert command
        yield f"### {name}\n\n```\n{command.get_help(click.Context(command, top, name))}\n```\n"


def render(tables: Sequence[Commands]) -> str:
    return "\n".join(_lines(tables))


def main() -> None:
    from PySide6.QtWidgets import QApplication

    from workbench.base import paths
    from workbench.ui.window import Window, open_desk

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WORKBENCH_HOME=home, QT_QPA_PLATFORM="offscreen")
        app, window = QApplication([]), Window()
        window.show_desk(open_desk(paths.sample(), None), paths.sample())
        assert window.workspace
        window.workspace.ready.connect(lambda: FILE.write_text(render(window.tables()), encoding="utf-8"))
        window.workspace.ready.connect(lambda: app.exit())
        window.show()
        app.exec()
        window.close()


if __name__ == "__main__":
    main()
