from collections.abc import Iterator
from pathlib import Path

import click

from workbench.cli.common import json_option, report, say
from workbench.evidence.screen import Tree
from workbench.evidence.trees import read_tree

_FIELDS = ("role", "label", "value", "identifier", "frame", "depth")


@click.command("tree")
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Print an accessibility tree, whatever its format."""
    tree = read_tree(file)
    nodes = [{name: getattr(node, name) for name in _FIELDS} for node in tree.nodes]
    if tree.failure:
        say(f"{file.name}: {tree.failure}", aside=True)
    value = {"screen": tree.screen, "format": tree.format, "failure": tree.failure or None, "nodes": nodes}
    report(as_json, value, _outline(tree))


def _outline(tree: Tree) -> Iterator[str]:
    if tree.failure:
        return
    screen = ", screen {:g} × {:g}".format(*tree.screen) if tree.screen else ""
    yield f"{tree.format} tree, {len(tree.nodes)} elements{screen}"
    for node in tree.nodes:
        way = tree.off_screen(node)
        parts = (
            node.role,
            node.label and f"“{node.label}”",
            node.value and node.value != node.label and f"= {node.value}",
            node.identifier and f"#{node.identifier}",
            node.frame and "({:.0f}, {:.0f}, {:.0f} × {:.0f})".format(*node.frame),
            not node.enabled and "disabled",
            way and f"off screen, {way}",
        )
        yield "  " * node.depth + " ".join(" ".join(part for part in parts if part).split())
