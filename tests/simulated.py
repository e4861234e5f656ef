"""The practice simulator, for tests that run the workbench in their own process."""

import subprocess
from types import SimpleNamespace

from workbench.devices import open_device


def allow_tar(monkeypatch):
    """fb-idb hands `sys.stderr` to tar, and under click's test runner that is no real file."""
    monkeypatch.setattr("idb.common.tar.sys", SimpleNamespace(stderr=subprocess.DEVNULL))


def open_as_real(name, app):
    """In place of `open_device`: the practice simulator, taken for one that holds the user's data."""
    device = open_device("practice")
    device.disposable = False
    return device
