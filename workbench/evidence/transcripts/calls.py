"""The actions that a tool call took, and the screenshots that it saved."""

import re
import shlex

from workbench.evidence.logs.citations import Citations
from workbench.evidence.logs.commands import commands, number
from workbench.evidence.models import Action
from workbench.evidence.texts import slug
from workbench.evidence.transcripts.turns import Called, Record

_SHELLS = ("bash", "shell", "shell_command", "exec_command", "container.exec")
_SCREENSHOT = re.compile(r"\bscreenshot\b[^\n;&|]{0,400}?([^\s\"';&|]{1,300}\.(?:png|jpe?g|webp))")
# Text that is being written to a file, such as a script or the log, is not being run.
_HERE_DOCUMENT = re.compile(r"\b(?:cat|tee)\b[^\n]{0,300}?<<-? ?['\"]?(\w+).*?(?:\n\1\b|\Z)", re.DOTALL)


def actions_of(call: Called, citations: Citations) -> list[Action]:
    tool = call.tool.rpartition("__")[2].lower()
    if tool in _SHELLS:
        script = _HERE_DOCUMENT.sub("", _script(call.arguments))
        placed = list(commands(script))
        placed += [(each.start(), mark) for each in _SCREENSHOT.finditer(script) for mark in _mark(each[1], citations)]
        return [action for _, action in sorted(placed, key=lambda each: each[0])]
    if tool.endswith("screenshot"):
        return _mark(str(call.arguments.get("output_path", "")), citations)
    try:
        return _simulator_action(tool, call.arguments)
    except (KeyError, ValueError):
        return []


def _script(arguments: Record) -> str:
    command = arguments.get("command") or arguments.get("cmd") or ""
    if isinstance(command, str):
        try:
            words = shlex.split(command) if re.match(r"\S*sh -l?c ", command) else []
        except ValueError:
            words = []
        return words[-1] if words else command
    words = [str(word) for word in command] if isinstance(command, list) else []
    return words[2] if len(words) > 2 and words[1] in ("-c", "-lc") else shlex.join(words)


def _simulator_action(tool: str, given: Record) -> list[Action]:
    """A call to the ios-simulator MCP server, whose tools wrap idb's."""

    def point(x: str, y: str) -> tuple[float, float]:
        return number(str(given[x])), number(str(given[y]))

    seconds = number(str(given["duration"])) if given.get("duration") else None
    if tool.endswith("ui_tap"):
        x, y = point("x", "y")
        return [Action("tap", x=x, y=y, seconds=seconds)]
    if tool.endswith("ui_swipe"):
        return [Action("swipe", start=point("x_start", "y_start"), end=point("x_end", "y_end"), seconds=seconds)]
    if tool.endswith("ui_type"):
        return [Action("text", text=str(given["text"]))]
    if tool.endswith("launch_app"):
        bundle_id = str(given["bundle_id"])
        steps = [Action("terminate", bundle_id=bundle_id), Action("launch", bundle_id=bundle_id)]
        return steps if given.get("terminate_running") else steps[1:]
    return []


def _mark(path: str, citations: Citations) -> list[Action]:
    """ios-qa saves `/tmp/qa-raw-home-2.png` and then compresses it to `home-2.webp`, so a prefix is let go."""
    words = slug(path[-200:].rpartition("/")[2].rpartition(".")[0]).split("-")
    names = [path, *("-".join(words[skip:]) + ".png" for skip in range(len(words)) if _is_prefix(words[:skip]))]
    capture = next(filter(None, map(citations.file, names)), None)
    return [Action("capture", capture=capture)] if capture else []


def _is_prefix(words: list[str]) -> bool:
    return set(words) <= {"qa", "raw", "tmp", "full", "shot", "screenshot", "sim"}
