"""The user's preferences and places: small values by name, one file each, so that two windows never clash."""

import hashlib
from pathlib import Path
from typing import TypeVar

import msgspec

from workbench.base import paths
from workbench.base.files import write_whole

T = TypeVar("T")


def _file(name: str, about: str) -> Path:
    suffix = "-" + hashlib.sha256(about.encode(errors="replace")).hexdigest()[:16] if about else ""
    return paths.home() / "settings" / f"{name}{suffix}.json"


def read(name: str, kind: type[T], default: T, about: str = "") -> T:
    """A setting, or `default` if it is unset or unreadable. `about` keeps one value for each contest, say."""
    try:
        return msgspec.json.decode(_file(name, about).read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return default


def write(name: str, value: object, about: str = "") -> None:
    file = _file(name, about)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, msgspec.json.format(msgspec.json.encode(value)))
