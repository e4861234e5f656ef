"""A check and its file, which docs/checks.md describes."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec
import yaml
from msgspec import Struct

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.folders import MIB, Unreadable, read_bytes
from workbench.evidence.models import Action, Target
from workbench.replay.checks.arithmetic import names_in

Meaning = Literal["bug", "no-bug", "nothing"]
MOST_STEPS = 1000


class _Strict(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt field must not pass for a check that holds."""


class Visible(_Strict, frozen=True):
    visible: str
    identifier: str = ""  # Look only in this element.

    def __str__(self) -> str:
        return f"“{self.visible}” is visible"


class NotVisible(_Strict, frozen=True):
    not_visible: str
    identifier: str = ""

    def __str__(self) -> str:
        return f"“{self.not_visible}” is not visible"


class Require(_Strict, frozen=True):
    """Text that shows that this is the right screen. Without it the check could not run."""

    require: str

    def __str__(self) -> str:
        return f"be on the screen that shows “{self.require}”"


class ScrollTo(_Strict, frozen=True):
    scroll_to: str

    def __str__(self) -> str:
        return f"“{self.scroll_to}” can be scrolled into view"


class Responds(_Strict, frozen=True):
    """A tap on the element's centre changes the screen. If it does not, a tap on `control` must."""

    responds: Target
    control: Target | None = None
    number: int = 1  # Which of several such elements.

    def __str__(self) -> str:
        return f"“{self.responds.text or self.responds.identifier}” responds to a tap on its centre"


class Pick(_Strict, frozen=True):
    """Names a number: in the element with this identifier, or the first one from the text `after` on."""

    pick: str
    identifier: str = ""
    after: str = ""
    number: int = 1  # Which of the numbers there.
    capture: str = ""  # Read this recorded capture and not the live screen.

    def __str__(self) -> str:
        return f"pick {self.pick} from “{self.after or self.identifier}”"


class Math(_Strict, frozen=True):
    math: str

    def __str__(self) -> str:
        return self.math


class Source(_Strict, frozen=True):
    source: str
    contains: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''} contains “{self.contains}”"


Expectation = Visible | NotVisible | ScrollTo | Responds | Math | Source
CheckStep = Action | Require | Pick | Expectation
# A step is told by its first field.
_KINDS = {kind.__struct_fields__[0]: kind for kind in CheckStep.__args__}


class Check(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    title: str = ""
    holds_means: Meaning  # What it shows when it holds. When it does not hold, it shows the opposite.
    replay_to: str = ""  # Start by replaying the finding's run up to this capture.
    exact: bool = False  # That replay taps the recorded coordinates, and never looks for the element.
    decimal_mark: Literal[".", ","] = "."
    steps: tuple[Any, ...]  # Each is a `CheckStep`; msgspec cannot tell those apart by itself.

    @property
    def needs_device(self) -> bool:
        recorded = (isinstance(step, Math | Source) or (isinstance(step, Pick) and step.capture) for step in self.steps)
        return bool(self.replay_to) or not self.steps or not all(recorded)


def opening(replay_to: str, exact: bool) -> str:
    """How a check starts, in words."""
    return f"replay to {replay_to}{', at the recorded coordinates' * exact}" if replay_to else "start"


def read_check(path: Path) -> Check:
    data = read_bytes(path, MIB)
    try:
        return parse_check(decode(data))
    except WorkbenchError as error:
        raise Unreadable(path, str(error)) from None


class _Loader(yaml.BaseLoader):
    """Leaves every value as text, so that `0.10` and `no` stay as written, and refuses a field given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        fields = super().construct_mapping(node, deep)
        if len(fields) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a field is given twice", problem_mark=node.start_mark)
        return fields


def load_yaml(text: str) -> Any:
    # As pasted from a chat or a web page: in a fence, and with no-break spaces where YAML needs plain ones.
    text = re.sub(
        r"(?m)^```.*|(?<=:)\xa0|^[-\xa0 ]+", lambda found: re.sub("`.*", "", found[0]).replace("\xa0", " "), text
    )
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise WorkbenchError(f"Line {line} is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise WorkbenchError("It cannot be read as YAML.") from None


def parse_check(text: str) -> Check:
    try:
        check = msgspec.convert(load_yaml(text), Check, strict=False)
    except msgspec.ValidationError as error:
        shape = "A check has `holds_means` (bug, no-bug or nothing) and a list of `steps`"
        raise WorkbenchError(f"{_tidy(error)}. {shape}.") from None
    if len(check.steps) > MOST_STEPS:
        raise WorkbenchError(f"The check has over {MOST_STEPS:,} steps, the limit.")
    steps: list[CheckStep] = []
    for number, fields in enumerate(check.steps, 1):
        try:
            steps.append(_step(fields, steps))
        except (WorkbenchError, msgspec.ValidationError) as error:
            raise WorkbenchError(f"Step {number}: {_tidy(error)}.") from None
    if check.holds_means != "nothing" and not any(isinstance(step, Expectation) for step in steps):
        raise WorkbenchError("The check expects nothing, so it could never fail. Add a step such as `visible: TEXT`.")
    return msgspec.structs.replace(check, steps=tuple(steps))


def _tidy(error: Exception) -> str:
    return str(error).replace("`$.", "`").rstrip(".")


def _step(fields: object, earlier: list[CheckStep]) -> CheckStep:
    if not isinstance(fields, dict) or len(keys := [key for key in fields if key in _KINDS]) != 1:
        raise WorkbenchError(f"It should have exactly one of {', '.join(_KINDS)}")
    if blank := [key for key in (*keys, "contains") if isinstance(fields.get(key), str) and not fields[key].strip()]:
        raise WorkbenchError(f"`{blank[0]}` is empty. Put text that starts with # in quotes")
    # `responds: Buy` is short for `responds: {text: Buy}`.
    short = {key: {"text": fields[key]} for key in ("target", "responds", "control") if type(fields.get(key)) is str}
    step: CheckStep = msgspec.convert(fields | short, _KINDS[keys[0]], strict=False)
    match step:
        case Action() if unknown := fields.keys() - set(Action.__struct_encode_fields__):
            raise WorkbenchError(f"An action has no field `{min(unknown)}`")
        case Pick() if not (step.identifier or step.after):
            raise WorkbenchError("A pick needs `identifier` or `after`")
        case Pick(number=number) | Responds(number=number) if number < 1:
            raise WorkbenchError("`number` counts from 1")
        case Math() if unknown := names_in(step.math) - {each.pick for each in earlier if isinstance(each, Pick)}:
            raise WorkbenchError(f"No earlier step picks `{min(unknown)}`")
    return step


def check_text(check: Check) -> str:
    """The check as its file. `parse_check` reads it back unchanged."""
    fields = msgspec.json.decode(msgspec.json.encode(check))
    steps = fields.pop("steps")
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 1_000_000}
    lines = (yaml.safe_dump([step], default_flow_style=None if "do" in step else False, **options) for step in steps)
    return f"{yaml.safe_dump(fields, **options)}steps:{'' if steps else ' []'}\n{''.join(lines)}"
