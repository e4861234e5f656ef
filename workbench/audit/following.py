"""One element's value through a run."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from workbench.audit.numbers import readings
from workbench.evidence.models import Run
from workbench.evidence.recorded import recorded_tree
from workbench.evidence.screen import Tree
from workbench.evidence.texts import wording
from workbench.replay.checks.arithmetic import NUMBER


class Reading(Struct, frozen=True, gc=False):
    index: int
    capture: str
    element: int
    text: str
    value: float | None


def _names(tree: Tree) -> Iterator[tuple[tuple[str, int], int]]:
    """What tells each element from the rest on any day: its identifier, else the words in or before it."""
    caption, seen = "", Counter[str]()
    for at, node in enumerate(tree.nodes):
        if node.text:
            shape = wording(node.label if node.value and node.label else node.text)
            has_words = len(re.findall(r"[^\W\d]", shape.replace("NaN", ""))) > 1
            name = node.identifier or (shape if has_words else f"{caption} #")
            caption = shape if has_words else caption
            seen[name] += 1
            yield (name, seen[name]), at


def follow(run: Run, tree: Tree, element: int) -> list[Reading]:
    """The element's text in each capture that has it."""
    wanted = next((name for name, at in _names(tree) if at == element), None)
    found = []
    for index, capture in enumerate(run.captures):
        other = recorded_tree(run, capture)
        if other and wanted and (at := dict(_names(other)).get(wanted)) is not None:
            node = other.nodes[at]
            found.append((index, capture.id, at, node.value or node.label))
    figures = [[readings(number) for number in NUMBER.finditer(_in_full(text))] for *_, text in found]
    # One `1.234,50` says how to read every `1.234`. Of several figures, the first that ever changes is followed.
    way = -1 if any(re.search(r"\d,\d{1,2}(?!\d)", text) for *_, text in found) else 0
    values = [[float(each[way]) for each in row if each] for row in figures]
    columns = range(max(map(len, values), default=0))
    column = next((n for n in columns if len({row[n] for row in values if len(row) > n}) > 1), 0)
    return [Reading(*each, row[column] if len(row) > column else None) for each, row in zip(found, values, strict=True)]


def _in_full(text: str) -> str:
    def spelt(short: re.Match[str]) -> str:
        return f"{float(short[1]) * 1000 ** ('KMBT'.index(short[2].upper()) + 1):.0f}"

    return re.sub(r"(?<![\d,])(\d{1,3}(?:\.\d{1,3})?)([kKMBT])\b", spelt, text)
