"""The command palette and the list of keys."""

from collections.abc import Sequence

from markupsafe import Markup
from PySide6.QtCore import QRect, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from workbench.ui.commands import MENUS, Command, Commands, in_order
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import Dialog, Picker
from workbench.ui.kit.layout import row, scrolling
from workbench.ui.kit.text import LongText, RichText, draw_text


def palette(parent: QWidget, tables: Sequence[Commands]) -> None:
    def paint(painter: QPainter, box: QRect, entry: tuple[Commands, Command]) -> None:
        command = entry[1]
        draw_text(painter, box, command.menu, "muted", 12)
        draw_text(painter, box.adjusted(64, 0, -100, 0), command.title, "text")
        draw_text(painter, box.adjusted(box.width() - 96, 0, 0, 0), command.keys_shown, "muted", 12)

    def take(entry: tuple[Commands, Command]) -> None:
        QTimer.singleShot(0, parent, lambda: entry[0].run(entry[1].id))  # Once the palette has given up the focus.

    groups = ((table, group) for table, group in in_order(tables) if table.live)
    entries = [(table, command) for table, group in groups for command in group.commands if command.enabled()]
    entries.sort(key=lambda entry: MENUS.index(entry[1].menu))
    Picker(
        parent, "Commands", entries, paint, lambda entry: f"{entry[1].menu}: {entry[1].title}", take, accept="Run"
    ).open()


def keys(parent: QWidget, tables: Sequence[Commands]) -> None:
    line = Markup('<tr><td width="88" class="strong small">{}</td><td class="small">{}</td></tr>')

    def section(menu: str) -> Markup:
        commands = (each for _, group in in_order(tables) for each in group.commands if each.menu == menu)
        listed = (each for each in commands if each.keys and each.id != "keys")
        rows = markup.page(line.format(each.keys_shown, each.title) for each in listed)
        return rows and markup.heading(menu) + Markup('<table cellspacing="1">{}</table>').format(rows)

    columns = (("Finding", "Tools"), ("Go", "View"), ("Device", "Edit", "File", "Help"))
    texts = [LongText(markup.page(map(section, menus))) for menus in columns]
    about = "No key fires while you type. Enter or Esc leaves a text field. Tab reaches every link and control."
    dialog = Dialog(parent, "Keys", scrolling(row(*texts, spacing=16)), RichText(markup.tinted("muted", about)))
    dialog.prefer(1240, 720)
    dialog.open()
