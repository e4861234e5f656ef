"""Prints the longest that the window's thread is held, in milliseconds, during each of a trustee's tasks.

    python -m benchmarks.stalls CONTEST [--cpu]

With --cpu it counts only the time that the thread itself computes, which other work on the machine hardly changes.
"""

import itertools
import json
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.ui.app import start

# Each step is a key, or the id of a command that has none.
TASKS = {
    "filling in after launch": [],
    "stepping": ["Right", "Left"] * 5 + ["J", "K"] * 3,
    "labelling and undo": ["1", "2", "Ctrl+Z", "Ctrl+Z"],
    "adding a finding": ["A", *"new", "Return", "Ctrl+Z"],
    "log": ["L", "Right", "J", "L"],
    "same-bug list": ["D", "Escape"],
    "other dialogs": [
        step
        for opener in ("Shift+D", "H", "all-history", "problems", "C", "Ctrl+E", "Ctrl+Shift+J", "Ctrl+J", "?")
        for step in (opener, "Escape")
    ],
    "warnings, grids, comparing": ["Shift+U", "Shift+U", "Shift+G", "Escape", "Shift+X", "Escape", "X", "Escape"],
    "search": ["Ctrl+F", *"price", "Escape"],
    "scoreboard, judges": ["Ctrl+2", "Ctrl+3", "Ctrl+1"],
    "reload": ["F5"],
}


def main() -> None:
    _app, window = start(Path(sys.argv[1]), None)
    assert window.workspace
    now = time.thread_time if "--cpu" in sys.argv else time.perf_counter
    jobs, commands, ticks = window.workspace.session.jobs, window.workspace.commands, [now()]
    clock = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    clock.timeout.connect(lambda: ticks.append(now()))

    def until_idle() -> None:
        loop, quiet = QEventLoop(), 0
        while quiet < 3:
            QTimer.singleShot(100, loop.quit)
            loop.exec()
            quiet = quiet + 1 if jobs.idle else 0

    clock.start()
    session = window.workspace.session
    until_idle()
    session.selection.go_to_finding(session.review.items_of("run-5")[0].key)  # Where the inputs are large.
    stalls = {}
    for task, keys in TASKS.items():
        until_idle()
        for key in keys:
            target = QApplication.activeModalWidget() or window
            target.activateWindow()
            until_idle()
            if any(command.id == key for command in commands):
                commands.run(key)
            else:
                QTest.keySequence(QApplication.focusWidget() or target, QKeySequence(key))
        until_idle()
        stalls[task] = 1000 * max(later - earlier for earlier, later in itertools.pairwise(ticks))
        del ticks[:-1]
    window.close()
    print(json.dumps(stalls))


if __name__ == "__main__":
    main()
