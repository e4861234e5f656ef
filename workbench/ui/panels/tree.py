"""The accessibility tree of the current capture, and the properties of the element picked."""

from typing import NamedTuple

from markupsafe import Markup
from PySide6.QtCore import QRect
from PySide6.QtGui import QCursor, QGuiApplication, QPainter
from PySide6.QtWidgets import QBoxLayout

from workbench.evidence.screen import Node, Tree
from workbench.ui.commands import Command, Commands
from workbench.ui.kit import markup
from workbench.ui.kit.controls import Field, IconButton, named
from workbench.ui.kit.layout import Panel, column, frame, row, scrolling
from workbench.ui.kit.rows import RowList
from workbench.ui.kit.text import RichText, draw_text
from workbench.ui.session import Session

INDENT, DEEPEST = 12, 9
UNBOUNDED = 2**24 - 1  # Qt's largest size.
ARROWS = {"above": "↑", "below": "↓", "left": "←", "right": "→"}


class Line(NamedTuple):
    element: int
    node: Node
    level: int
    has_children: bool = False


def outline(tree: Tree, *, wrappers: bool, keep: int | None, collapsed: set[int]) -> list[Line]:
    """The nodes to list. The children of a wrapper that is folded away take its place."""
    lines: list[Line] = []
    above: list[int] = []  # The depths of the listed ancestors.
    hidden_below: int | None = None
    for index, node in enumerate(tree.nodes):
        while above and above[-1] >= node.depth:
            above.pop()
        if hidden_below is not None and len(above) <= hidden_below:
            hidden_below = None
        if wrappers or index == keep or not node.is_wrapper:
            if lines and len(above) == lines[-1].level + 1:
                lines[-1] = lines[-1]._replace(has_children=True)
            if hidden_below is None:
                lines.append(Line(index, node, len(above)))
                hidden_below = len(above) if index in collapsed else None
            above.append(node.depth)
    return lines


def properties(tree: Tree, node: Node) -> list[tuple[str, str]]:
    frame = "x {:g}, y {:g}, {:g} × {:g}".format(*(round(each, 1) for each in node.frame)) if node.frame else ""
    named = [("role", node.role), ("label", node.label), ("value", node.value), ("identifier", node.identifier)]
    state = [("frame", frame), ("off screen", tree.off_screen(node)), ("enabled", "" if node.enabled else "no")]
    return [(name, value) for name, value in (*named, *state, *node.details) if value]


class TreePanel(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__("panel", 190)
        self._session, self._selection = session, session.selection
        self._wrappers = False
        self._collapsed: set[int] = set()
        self.field = Field("Filter elements", clearable=True)
        self.list: RowList[Line] = RowList("Accessibility tree", 24, self._paint, self._describe)
        self.properties = RichText()
        self._details = frame("details", column(named(scrolling(self.properties), "Properties"), margins=(1, 1, 0, 0)))
        self._details.hide()
        has_tree = lambda: self._selection.shown.tree  # noqa: E731
        commands.add(
            Command("wrappers", "View", "Show unlabelled wrappers", self._unfold, "W", checked=lambda: self._wrappers),
            Command("filter-tree", "View", "Filter the tree", self.field.setFocus, "/"),
        )
        commands.add(Command("copy", "Edit", "Copy the selected text, element or tree", self._copy, "Ctrl+C", has_tree))
        tools = IconButton.of("layers", commands["wrappers"]), IconButton.of("copy", commands["copy"])
        self._layout = column(
            column(row(self.field, *tools, margins=(8, 6, 6, 4), spacing=2), self.list), self._details
        )
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        self.lie_flat(False)

        self.field.textChanged.connect(self._fill)
        self.field.down.connect(self.list.take_keys)
        self.list.picked.connect(lambda line: self._selection.pick(line.element))
        self.list.clicked.connect(self._clicked)
        self.list.entered_row.connect(self._collapse)
        self._selection.capture_changed.connect(self._show)
        self._selection.element_changed.connect(self._follow)

    def lie_flat(self, flat: bool) -> None:
        """In a low, wide place the properties stand beside the list."""
        self._layout.setDirection(QBoxLayout.Direction.LeftToRight if flat else QBoxLayout.Direction.TopToBottom)
        self._details.setMinimumSize(*((260, 0) if flat else (0, 140)))
        self._details.setMaximumSize(*((260, UNBOUNDED) if flat else (UNBOUNDED, 140)))

    def step(self, by: int) -> None:
        """Pick the next or the previous element that is listed."""
        if lines := self.list.rows:
            at = self.list.currentIndex().row() if self._selection.node else -1 if by > 0 else 0
            self._selection.pick(lines[(at + by) % len(lines)].element)

    def _unfold(self) -> None:
        self._wrappers = not self._wrappers
        self._fill()

    def _show(self) -> None:
        self._collapsed.clear()
        self._details.hide()
        self._fill()

    def _fill(self) -> None:
        tree, picked, words = self._selection.shown.tree, self._selection.element, self.field.text().casefold().split()
        lines = []
        if tree and words:
            said = (f"{node.role} {node.text} {node.identifier}".casefold() for node in tree.nodes)
            matches = (n for n, text in enumerate(said) if n == picked or all(word in text for word in words))
            lines = [Line(n, tree.nodes[n], 0) for n in matches]
        elif tree:
            lines = outline(tree, wrappers=self._wrappers, keep=picked, collapsed=self._collapsed)
        absent = "This capture has no tree." if self._selection.capture else ""
        self.list.empty = "No element matches." if tree else self._selection.shown.tree_fault or absent
        self.list.show_rows(lines)
        self._mark()

    def _mark(self) -> bool:
        picked = self._selection.element
        number = (
            None if picked is None else next((n for n, e in enumerate(self.list.rows) if e.element == picked), None)
        )
        self.list.move_to(number)
        return number is not None

    def _follow(self) -> None:
        tree, node = self._selection.shown.tree, self._selection.node
        self._details.setVisible(node is not None)
        if tree and node:
            cells = Markup('<tr><td class="small muted">{}&nbsp;&nbsp;</td><td class="small">{}</td></tr>')
            rows = (cells.format(name, markup.literal(value)) for name, value in properties(tree, node))
            self.properties.say(Markup("<table>{}</table>").format(markup.page(rows)))
            self._layout.activate()
        if not self._mark() and node:
            self._collapsed.clear()
            self._fill()

    def _clicked(self) -> None:
        line, x = self.list.current, self.list.viewport().mapFromGlobal(QCursor.pos()).x()
        if line and 0 <= x - min(line.level, DEEPEST) * INDENT <= 26:
            self._collapse(line)

    def _collapse(self, line: Line) -> None:
        if line.has_children:
            self._collapsed ^= {line.element}
            self._fill()

    def _copy(self) -> None:
        tree, node = self._selection.shown.tree, self._selection.node
        if tree and node:
            text = "\n".join(f"{name}: {value}" for name, value in properties(tree, node))
        else:
            text = "\n".join("  " * line.level + self._describe(line) for line in self.list.rows)
        QGuiApplication.clipboard().setText(text)
        self._session.said.emit("Copied the element" if node else "Copied the tree")

    def _off_screen(self, node: Node) -> str:
        return self._selection.shown.tree.off_screen(node) if self._selection.shown.tree else ""

    def _describe(self, line: Line) -> str:
        node, away = line.node, self._off_screen(line.node)
        return " ".join(filter(None, (node.role, node.text or node.identifier, away and f"(off screen, {away})")))

    def _paint(self, painter: QPainter, box: QRect, line: Line) -> None:
        node, away = line.node, self._off_screen(line.node)
        box.setLeft(box.left() + min(line.level, DEEPEST) * INDENT)
        if line.has_children:
            draw_text(painter, box, "▶" if line.element in self._collapsed else "▼", "faint", 8)
        box.setLeft(box.left() + 13)
        if away:
            box.setRight(box.right() - 52)
            draw_text(
                painter, QRect(box.right() + 6, box.y(), 52, box.height()), f"{ARROWS[away]} {away}", "warning", 11
            )
        role = node.role.rpartition(".")[2].replace("Static", "").replace("GenericElement", "Element")
        box.setLeft(box.left() + draw_text(painter, box, role, "accent" if node.interactive else "muted", 11) + 6)
        draw_text(painter, box, node.text or node.identifier, "text" if node.text else "muted", 12)
