"""Finding what a check asks about: text and numbers in a tree, and a line in a source file."""

import re
from pathlib import Path, PurePosixPath

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.folders import MAX_TEXT_BYTES, is_hidden, read_bytes
from workbench.evidence.screen import Node, Tree
from workbench.evidence.texts import plain
from workbench.replay.checks.arithmetic import NUMBER
from workbench.replay.checks.script import Pick, Source

# What React Native, Metro, Expo, webpack, Vite and Chromium show when there is no app to test.
_NO_APP = re.compile(
    r"unable to resolve module|no (bundle|script) url (present|provided)|unable to load script|transformerror"
    r"|could not connect to (the )?development server|metro has encountered an error|has not been registered\. "
    r"|there was a problem loading the (project|requested app)|failed to compile|compiled with problems"
    r"|\[plugin:vite|this site can't be reached|^50[234] (bad gateway|service|gateway)"
)


def require_app(tree: Tree) -> None:
    """Refuse a screen on which any expectation would say something about the tools, and nothing about the app."""
    if tree.failure or not any(node.text for node in tree.nodes if node.role != "Application"):
        raise WorkbenchError("The device shows no app: its tree is empty.")
    if error := next((node.text for node in tree.nodes if _NO_APP.search(plain(node.text))), None):
        raise WorkbenchError(f"The device shows an error screen and not the app: “{error[:200]}”.")


def showing(tree: Tree, text: str, identifier: str = "") -> list[Node]:
    """The innermost elements that hold a text as whole words and whole numbers: `$0.00` is not in `−$0.00`."""
    wanted = plain(text)
    opening = r"(?<![-\w])(?<!\d[.,])(?<!-[$€£¥₹])" if NUMBER.match(wanted) else r"(?<!\w)" * wanted[:1].isalnum()
    ending = r"(?!\w|[.,]\d)" if wanted[-1:].isdigit() else r"(?!\w)" * wanted[-1:].isalnum()
    # Scripts such as Chinese put no space between words.
    pattern = re.compile(opening + re.escape(wanted) + ending, re.ASCII)
    holders = {at: tree.ancestors(at) for at, node in enumerate(tree.nodes) if pattern.search(plain(node.text))}
    inside = {
        at: above
        for at, above in holders.items()
        if tree.nodes[at].role != "Application"
        and (not identifier or any(tree.nodes[each].identifier == identifier for each in (at, *above)))
    }
    outer = {each for above in inside.values() for each in above}
    return [tree.framed(at) for at in inside if at not in outer]


def picked(tree: Tree, pick: Pick) -> re.Match[str]:
    """The number that a pick means."""
    label = plain(pick.after)
    starts = [at for at, node in enumerate(tree.nodes) if not pick.identifier or node.identifier == pick.identifier]
    if label and not pick.identifier:
        starts = [at for at in starts if plain(tree.nodes[at].text) == label] or [
            at for at in starts if any(tree.nodes[at].text == node.text for node in showing(tree, label))
        ]
    if len(starts) != 1:
        raise WorkbenchError(f"“{pick.identifier or pick.after}” is on the screen {len(starts)} times, and not once.")
    first, *following = tree.nodes[starts[0] :]
    texts = [first.text]
    if label:
        texts = [re.split(re.escape(pick.after), first.text, maxsplit=1, flags=re.IGNORECASE)[-1]]
        if plain(first.text) == label or not NUMBER.search(texts[0]):
            texts = [node.text for node in following if node.text][:1]
    numbers = [number for text in texts for number in NUMBER.finditer(text)]
    if len(numbers) < pick.number:
        raise WorkbenchError(f"There is no such number in “{' '.join(texts)}”.")
    return numbers[pick.number - 1]


def pick_of(name: str, tree: Tree, node: Node, number: int = 1) -> Pick:
    """A pick that finds this number of this element again: by its identifier, its own words, or the label before it."""
    numbers = list(NUMBER.finditer(node.text))
    if not numbers or node not in tree.nodes:
        raise WorkbenchError("That element has no number, or has left the screen.")
    earlier = [each.text for each in tree.nodes[: tree.nodes.index(node)] if each.text][-1:]
    words = node.text[: numbers[0].start()].strip()
    ways = [{"identifier": node.identifier}, *({"after": label} for label in (words, *earlier))]
    for way in (each for each in ways if all(each.values())):
        try:
            pick = Pick(name, number=number, **way)
            if (found := picked(tree, pick))[0] == numbers[number - 1][0] and found.string in node.text:
                return pick
        except WorkbenchError:
            continue
    raise WorkbenchError("That number has no identifier and no label of its own by which to find it again.")


def in_source(folder: Path | None, step: Source) -> tuple[bool, str]:
    """Whether the file has the text. What it has instead is never quoted, since proofs are shared."""
    if not folder:
        raise WorkbenchError("A source-check needs the folder of the app's source, and none was given.")
    relative = PurePosixPath(step.source.replace("\\", "/").replace("\0", ""))
    file = (folder / relative).resolve()
    if not file.is_relative_to(folder.resolve()) or any(map(is_hidden, file.relative_to(folder.resolve()).parts)):
        raise WorkbenchError(f"{step.source} is hidden or outside the source folder, and was not read.")
    wanted = " ".join(step.contains.split())
    lines = decode(read_bytes(file, MAX_TEXT_BYTES)).split("\n")
    found = [number for number, line in enumerate(lines, 1) if wanted in " ".join(line.split())]
    if not found:
        return False, "No line of the file has that text."
    if not step.line or step.line in found:
        return True, f"It is on line {step.line or found[0]}."
    if len(found) > 1:
        raise WorkbenchError(f"The text is not on line {step.line}, but on {len(found)} others. Say which is meant.")
    return True, f"It has moved to line {found[0]}."
