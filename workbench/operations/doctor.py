"""Finds out what works on this machine, by trying it where that is harmless."""

import contextlib
import importlib.util
from collections.abc import Callable

from msgspec import Struct

from workbench.base import paths, prices
from workbench.base.errors import WorkbenchError, explain
from workbench.devices import list_devices, open_device
from workbench.judging.credentials import VARIABLE, find_key


class Diagnosis(Struct, frozen=True):
    part: str
    ready: bool
    message: str  # What was found, or what to do.


def _device(name: str) -> str:
    with contextlib.closing(open_device(name)) as device:
        device.screenshot()
    return "It starts and takes a screenshot."


def _ios() -> str:
    listing = list_devices()
    if booted := [each.name for each in listing.devices if each.name.startswith("idb:")]:
        return f"Booted: {', '.join(booted)}"
    raise WorkbenchError(listing.advice[0])


def _judging() -> str:
    _, origin = find_key()
    if not origin:
        raise WorkbenchError(f"There is no API key. Set {VARIABLE}, or run `workbench key set`.")
    prices.table()
    return f"There is a key in {origin}. It was not tried, so nothing was sent."


def _postgres() -> str:
    if not importlib.util.find_spec("psycopg"):
        raise WorkbenchError("For a team's database, run `pip install '.[postgres]'` in the workbench's folder.")
    return "The driver is installed."


def diagnose() -> list[Diagnosis]:
    trials: dict[str, Callable[[], str]] = {
        "practice simulator": lambda: _device("practice"),
        "iOS simulator": _ios,
        "web browser": lambda: _device(f"web:{paths.resource('app-icon.svg').as_uri()}"),
        "judging": _judging,
        "PostgreSQL": _postgres,
    }
    found = []
    for part, trial in trials.items():
        try:
            found.append(Diagnosis(part, True, trial()))
        except (WorkbenchError, OSError) as error:
            found.append(Diagnosis(part, False, explain(error)))
    return found
