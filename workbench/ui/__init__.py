"""The window."""

import sys

import PySide6.QtCore  # noqa: F401

# PySide reads and keeps the source of every module imported after it, for `__feature__`, which nothing here uses
# (PYSIDE-2029). That costs 20 MiB and slows each import. This can go once PySide looks only on demand.
if _hook := sys.modules.get("shibokensupport.feature"):
    vars(_hook)["_mod_uses_pyside"] = lambda _module: False
