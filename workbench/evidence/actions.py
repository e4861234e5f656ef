"""`actions.jsonl`."""

import math
import re
from collections.abc import Callable
from typing import get_args

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.evidence.documents import load_json, moment
from workbench.evidence.models import Action, Do

_NEEDS = {"text": "text", "key": "key", "button": "button", "open-url": "url", "capture": "capture"}
_MOST_COMPLAINTS = 10


def read_actions(text: str, find: Callable[[str], str | None]) -> tuple[list[Action], list[str]]:
    """The actions, and what is wrong with each line left out. `find` gives the id of a capture that a line names."""
    if re.match(r"\s*\[\s*\{", text):
        return [], ["This is a JSON array. Write one action on each line, with no brackets or commas between."]
    actions, complaints = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip() and not line.lstrip().startswith(("#", "//", "```")):
                actions.append(_action(load_json(line), find))
        except (WorkbenchError, msgspec.ValidationError) as error:
            complaints.append(f"Line {number} was left out. {str(error).replace('`$.', '`').rstrip('.')}.")
    if (more := len(complaints) - _MOST_COMPLAINTS) > 0:
        complaints[_MOST_COMPLAINTS:] = [f"So were {more} more."]
    return actions, complaints


def _action(fields: object, find: Callable[[str], str | None]) -> Action:
    if not isinstance(fields, dict):
        raise WorkbenchError("It is not a JSON object.")
    do = str(fields.get("do")).strip().lower().replace("_", "-")
    if do not in get_args(Do):
        raise WorkbenchError(f"`do` should be one of {', '.join(get_args(Do))}.")
    words = {name: str(value) for name in _NEEDS.values() if type(value := fields.get(name)) in (str, int)}
    if "capture" in words:
        if not (found := find(words["capture"].strip())):
            raise WorkbenchError(f"The capture “{words['capture'][:80]}” is not in the run.")
        words["capture"] = found
    action = msgspec.convert(fields | words | {"do": do, "at": moment(fields.get("at"))}, Action, strict=False)
    if do in _NEEDS and _NEEDS[do] not in words:
        raise WorkbenchError(f"It needs `{_NEEDS[do]}`.")
    if do == "tap" and None in (action.x, action.y) and not action.target:
        raise WorkbenchError("A tap needs `x` and `y`.")
    if do == "swipe" and not (action.start and action.end):
        raise WorkbenchError("A swipe needs `from` and `to`.")
    numbers = (action.x, action.y, action.seconds, *(action.start or ()), *(action.end or ()))
    if not all(math.isfinite(number) for number in numbers if number):
        raise WorkbenchError("It holds a number that is not finite.")
    return action
