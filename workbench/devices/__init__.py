"""Things that an app runs on, behind one protocol. Each driver is imported only when it is wanted."""

import importlib.util
import shutil
import sys

from msgspec import Struct

from workbench.devices.protocol import Device, DeviceError

__all__ = ["Device", "DeviceError", "Listed", "Listing", "list_devices", "open_device"]

_PRACTICE = {"practice": [], "practice:fixed": ["--fixed"], "practice:shifted": ["--shift", "40"]}
_GET_IDB = "For iOS simulators, install Xcode and idb's companion: `brew install facebook/fb/idb-companion`."
_GET_PLAYWRIGHT = "For web apps, install Playwright: `pip install '.[web]'` in the workbench's folder."


def open_device(name: str, bundle_id: str = "") -> Device:
    """Connect to `practice`, `practice:fixed`, `practice:shifted`, `idb:UDID`, `idb:HOST:PORT` or `web:URL`.

    `name` must come from the user, never from a contest. `bundle_id` is the app on a real simulator; opening a device
    does nothing to it. Close the device when done, for example with `contextlib.closing`.
    """
    kind, _, address = name.partition(":")
    if name in _PRACTICE:
        from workbench.devices.practice import PracticeDevice

        return PracticeDevice(name, _PRACTICE[name])
    if kind == "idb" and address:
        from workbench.devices.ios import IdbDevice

        return IdbDevice(name, address, bundle_id)
    if kind == "web" and address:
        if not importlib.util.find_spec("playwright"):
            raise DeviceError(_GET_PLAYWRIGHT)
        from workbench.devices.web import WebDevice

        return WebDevice(name, address)
    raise DeviceError(f"“{name}” is not a device. Use practice, idb:UDID, idb:HOST:PORT or web:URL.")


class Listed(Struct, frozen=True):
    name: str  # For `open_device`.
    title: str


class Listing(Struct, frozen=True):
    devices: tuple[Listed, ...]
    advice: tuple[str, ...]  # How to get each kind of device that is not in the list.


def list_devices() -> Listing:
    """What is connected, real simulators first. Asking idb can take seconds."""
    devices, advice = [], []
    if shutil.which("idb_companion"):
        from workbench.devices.ios import booted

        try:
            devices = [Listed(f"idb:{udid}", title) for udid, title in booted()]
            advice = [] if devices else ["No iOS simulator is booted. Start one with `open -a Simulator`."]
        except DeviceError as error:
            advice = [str(error)]
    elif sys.platform == "darwin":
        advice = [_GET_IDB]
    else:
        advice = ["iOS simulators need a Mac. Run idb_companion on one, and use idb:HOST:PORT."]
    devices.append(Listed("practice", "Practice simulator"))
    devices.append(Listed("practice:fixed", "Practice simulator, with its bugs fixed"))
    web = importlib.util.find_spec("playwright")
    advice.append("For a site or web build, use web:URL." if web else _GET_PLAYWRIGHT)
    return Listing(tuple(devices), tuple(advice))
