"""Actions from the `idb` commands that a log or a transcript holds."""

import math
import re
import shlex
from collections.abc import Iterator, Sequence

from workbench.evidence.logs import lines
from workbench.evidence.logs.blocks import find_blocks
from workbench.evidence.logs.citations import Citations
from workbench.evidence.models import Action, Capture

_COMMAND = re.compile(
    r"""(?<![\w-])(?:idb(?:[ ]--?[\w-]+[ =][^\s-]\S*+){0,3}(?:[ ]ui)?|xcrun[ ]simctl)[ \t]+
    (tap|swipe|text|key-sequence|key|button|launch|terminate|open|openurl)[ \t]+
    ((?:"(?:[^"\\\n]|\\.){0,2000}+"|'[^'\n]{0,2000}+'|\\\n|(?![ ]2>)[^\n;&|`#"'<>])*+)""",
    re.VERBOSE,
)
_SWITCHES = ("--json", "--foreground-if-running", "--wait-for", "--wait-for-debugger", "--terminate-running-process")
_BUNDLE = re.compile(r"[\w-]+(?:\.[\w-]+)+")


def idb_actions(text: str, captures: Sequence[Capture]) -> tuple[Action, ...]:
    """The text's commands, with a mark where it first names each capture. Empty if it has no commands."""
    placed = list(commands(text))
    if not placed:
        return ()
    citations = Citations(captures)
    named = [(mention.start, mention.capture) for mention in citations.find(text)[0]]
    blocks = find_blocks(text, lines.split(text), citations)
    named += [(block.start, block.capture) for block, _ in blocks if block.capture]
    first = {capture: start for start, capture in sorted(named, reverse=True)}
    placed += [(start, Action("capture", capture=capture)) for capture, start in first.items()]
    return tuple(action for _, action in sorted(placed, key=lambda each: each[0]))


def commands(text: str) -> Iterator[tuple[int, Action]]:
    """Each action with its offset. A command whose arguments are not literal, such as `tap $X $Y`, gives none."""
    if "idb " not in text and "simctl " not in text:
        return
    for found in _COMMAND.finditer(text):
        try:
            words, options = _arguments(found[2])
            for action in _actions(found[1], words, options):
                yield found.start(), action
        except ValueError:
            continue


def _arguments(text: str) -> tuple[list[str], dict[str, str]]:
    words: list[str] = []
    options = {}
    tokens = iter(shlex.split(text.replace("\\\n", " ")))
    for token in tokens:
        if token == "--":
            words += tokens
        elif token.startswith("--"):
            name, equals, value = token.partition("=")
            options[name] = value if equals or name in _SWITCHES else next(tokens, "")
        else:
            words.append(token)
    return words, options


def number(word: str) -> float:
    number = float(word.rstrip(".,)"))
    if not math.isfinite(number):
        raise ValueError(word)
    return number


def _actions(verb: str, words: list[str], options: dict[str, str]) -> list[Action]:
    seconds = number(options["--duration"]) if "--duration" in options else None
    if verb == "tap":
        x, y = map(number, words[:2])
        return [Action("tap", x=x, y=y, seconds=seconds)]
    if verb == "swipe":
        x, y, to_x, to_y = map(number, words[:4])
        return [Action("swipe", start=(x, y), end=(to_x, to_y), seconds=seconds)]
    if verb == "text":
        return [Action("text", text=word) for word in words[:1]]
    if verb == "button":
        return [Action("button", button=word.lower()) for word in words[:1] if word.isupper()]
    if verb.startswith("key"):
        return [Action("key", key=word) for word in (words[:1] if verb == "key" else words) if word.isdecimal()]
    if verb.startswith("open"):
        return [Action("open-url", url=word) for word in words if ":" in word][:1]
    bundle = next((word.rstrip(".,)") for word in words[:3] if _BUNDLE.fullmatch(word.rstrip(".,)"))), None)
    if bundle is None and not any(word.startswith("$") for word in words):
        return []
    return [Action("launch" if verb == "launch" else "terminate", bundle_id=bundle)]
