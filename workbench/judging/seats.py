"""Who can be asked: a pinned Anthropic model, or a command-line agent from the user's own settings."""

import os
import re
import shlex
import shutil
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.base.files import decode

Effort = Literal["low", "medium", "high", "xhigh", "max"]
DEFAULT_EFFORT: Effort = "high"
CURRENT = ("claude-fable-5-2", "claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-5-5")
_MODEL = re.compile(r"claude-(?P<family>[a-z]+)-(?P<major>\d{1,2})(?:-(?P<minor>\d{1,2}))?(?P<date>-\d{8})?")
# From this version on, an id with no date names one model for good, and every model takes an effort.
_DATELESS = (4, 6)
_VENDORS = {
    "anthropic": r"claude|opus|sonnet|haiku|fable|mythos|anthropic",
    "openai": r"gpt|codex|openai",
    "google": r"gemini|gemma|google",
}


class Seat(Struct, frozen=True):
    """One judge or adviser. Several may be filled by the same model."""

    model: str
    number: int = 1  # Among the seats of that model.
    effort: Effort | None = None
    family: str = ""
    vendor: str = ""
    agent: str = ""  # Its name in agents.toml.
    command: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.agent or self.model}{f' ({self.number})' if self.number > 1 else ''}"


class Agent(Struct, frozen=True, forbid_unknown_fields=True):
    command: str | tuple[str, ...]
    model: str
    family: str = ""
    vendor: str = ""


def service_host() -> str:
    return urlsplit(os.environ.get("ANTHROPIC_BASE_URL") or "").hostname or "api.anthropic.com"


def agents_file() -> Path:
    return paths.home() / "agents.toml"


def agents() -> dict[str, Agent]:
    file = agents_file()
    try:
        return msgspec.convert(tomllib.loads(decode(file.read_bytes())), dict[str, Agent]) if file.exists() else {}
    except ValueError as error:
        raise WorkbenchError(f"{file} cannot be used: {error}. Give each [agent] a command and a model.") from None


def vendor_of(*words: str) -> str:
    said = " ".join(words).lower()
    return next((name for name, signs in _VENDORS.items() if re.search(rf"(?<![a-z])({signs})(?![a-z])", said)), "")


def family_of(model: str) -> str:
    return found[1] if (found := re.match(r"(?:claude[- ])?([a-z]+)", model.lower())) else ""


def fill(names: Iterable[str], effort: Effort) -> list[Seat]:
    """A seat for each name, in order. Names may also be listed with commas."""
    outside, taken, seats = agents(), Counter[str](), []
    for name in (name.strip() for listed in names for name in listed.split(",")):
        taken[name] += 1
        seat = _outside(name, outside[name]) if name in outside else _pinned(name, effort)
        seats.append(msgspec.structs.replace(seat, number=taken[name]))
    return seats


def _pinned(model: str, effort: Effort) -> Seat:
    parts = _MODEL.fullmatch(model)
    version = (int(parts["major"]), int(parts["minor"] or 0)) if parts else (0, 0)
    if not parts or (version < _DATELESS and not parts["date"]):
        raise WorkbenchError(
            f"“{model}” is not a pinned model: an alias can mean another model tomorrow. Give a full id, such as "
            f"claude-fable-5-2 or claude-haiku-4-5-20251001, or the name of an agent in {agents_file()}."
        )
    takes_effort = version >= _DATELESS or (parts["family"], version) == ("opus", (4, 5))
    return Seat(model, effort=effort if takes_effort else None, family=parts["family"], vendor="anthropic")


def _outside(name: str, agent: Agent) -> Seat:
    try:
        words = shlex.split(agent.command) if isinstance(agent.command, str) else agent.command
    except ValueError as error:
        raise WorkbenchError(f"{agents_file()}: the command of [{name}] cannot be read: {error}.") from None
    program = os.path.expanduser(words[0] if words else "")
    # A relative path would be looked up from the working folder, which may be someone else's contest.
    found = shutil.which(program)
    if not found or not Path(found).is_absolute():
        raise WorkbenchError(f"{agents_file()}: the program of [{name}] was not found. Give its full path.")
    if not agent.model.strip() or agent.model.endswith("latest"):
        raise WorkbenchError(f"{agents_file()}: [{name}] does not name a pinned model. Give the model's full id.")
    family, vendor = agent.family or family_of(agent.model), agent.vendor.lower() or vendor_of(agent.model, name)
    return Seat(agent.model, family=family, vendor=vendor, agent=name, command=(found, *words[1:]))
