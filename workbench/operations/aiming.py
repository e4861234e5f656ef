"""Working out what a check should be about, from a finding and its recorded captures."""

import itertools
import re
import string
from collections.abc import Collection, Sequence
from typing import Literal

from workbench.audit.citations import Source as SourceFiles
from workbench.audit.citations import citations
from workbench.evidence.models import Finding, Run
from workbench.evidence.screen import Node, Tree
from workbench.evidence.steps import actions_after
from workbench.evidence.texts import plain
from workbench.replay import targets
from workbench.replay.checks.draft import MOST_TEXTS
from workbench.replay.checks.script import Source


def quoted_texts(finding: Finding) -> list[str]:
    """What a finding puts in quotation marks."""
    told = "\n".join((finding.title, finding.observed, finding.hypothesis, finding.verification))
    found = re.findall(r'"([^"\n]+)"|“([^”\n]+)”|`([^`\n]+)`', told)
    return [text for text in dict.fromkeys("".join(each).strip().rstrip(",.") for each in found) if text]


def controls(tree: Tree) -> list[Node]:
    return [node for node in tree.nodes if node.interactive and node.frame and (node.text or node.identifier)]


def meant_control(run: Run, capture: str, tree: Tree, finding: Finding, picked: Node | None) -> Node | None:
    """The control to tap properly: the picked one, else one that the finding names, else the one just missed."""
    if picked and picked.frame:
        return picked if picked.interactive else targets.control_at(tree, *picked.frame.centre) or picked
    told = plain(f"{finding.title} {finding.observed} {finding.hypothesis}")
    # A capture's name, such as home.webp, does not name the Home tab.
    told = re.sub(r"[\w-]+\.(webp|png|jpe?g)\b", "", told)
    named = [n for n in controls(tree) if n.label and re.search(rf"(?<!\w){re.escape(plain(n.label))}(?!\w)", told)]
    taps = (each for each in actions_after(run).get(capture, ()) if each.do == "tap")
    if (tap := next(taps, None)) and tap.x is not None and tap.y is not None:
        missed = not targets.control_at(tree, tap.x, tap.y)
        return targets.nearest(named or (controls(tree) if missed else []), (tap.x, tap.y))
    return named[0] if len(named) == 1 else None


def out_of_sight_with(tree: Tree, node: Node) -> list[str]:
    """The texts of an element that is off the screen and of those that follow it there."""
    way = tree.off_screen(node)
    following = tree.nodes[tree.nodes.index(node) :] if way else ()
    return [each.text for each in following if each.text and tree.off_screen(each) == way][:MOST_TEXTS]


def free_name(taken: Collection[str]) -> str:
    """For a picked number: a, b, c…"""
    names = itertools.chain(string.ascii_lowercase, (f"n{number}" for number in itertools.count(27)))
    return next(name for name in names if name not in taken)


def decimal_mark(numbers: Sequence[str]) -> Literal[".", ","]:
    """A comma where some number can only be read so: 12,50 or 1.234,567."""
    return "," if any(re.search(r",(\d{1,2}|\d{4,})\D*$|\.\d+,", number) for number in numbers) else "."


def cited_lines(finding: Finding, source: SourceFiles) -> list[Source]:
    """Each line of source that a finding cites, with the code that it quotes next."""
    text = "\n".join((finding.verification, finding.hypothesis, finding.observed, finding.verdict))
    found, cited = list(citations(text)), []
    for citation, end in zip(found, [*(each.start for each in found[1:]), len(text)], strict=False):
        quote = re.search(r"`([^`]+)`", text[citation.end : end].removeprefix("`").partition("\n")[0])
        for file in source.candidates(citation.path)[:5] or [citation.path]:
            cited.append(Source(file, quote[1] if quote else "", citation.line))
    return list(dict.fromkeys(cited))
