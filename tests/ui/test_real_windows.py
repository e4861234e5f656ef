"""Windows in processes of their own."""

import os
import subprocess
import sys

from tests.contests import entry, write_log
from tests.labels import exported
from workbench.base import paths

# Opens the window, presses the keys given, says so, and stays open until it is told to quit.
WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from workbench.ui.app import start

def press():
    assert QTest.qWaitForWindowActive(window)
    for key in sys.argv[2:]:
        QTest.keySequence(app.focusWidget() or window, QKeySequence(key))
    print("pressed", window.banner.isVisible(), flush=True)

app, window = start(Path(sys.argv[1]), None)
window.workspace.ready.connect(lambda: QTimer.singleShot(0, press))
app.exec()
"""


def window(contest, *keys, reviewer="trustee"):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "WORKBENCH_REVIEWER": reviewer}
    return subprocess.Popen([sys.executable, "-c", WINDOW, contest, *keys], stdout=subprocess.PIPE, env=environment)


def quit_when_done(process):
    with process:
        said = process.stdout.readline()
        process.terminate()
    assert (said, process.returncode) == (b"pressed False\n", 0)


def test_a_half_typed_note_outlasts_being_told_to_quit(contest, sit_down):
    quit_when_done(window(contest, "N", "4", "2"))
    assert sit_down(contest).page.verdict.note.text() == "42"


def test_two_windows_and_the_command_line_write_to_one_store(tmp_path, cli):
    run = tmp_path / "run"
    write_log(run, *(entry(n, f"Finding {n}") for n in range(1, 61)))
    windows = [window(run, *"1" * 20, reviewer=name) for name in ("first", "second")]
    try:
        for number in range(55, 61):
            subprocess.run([*paths.own_command(), "label", run, f"F{number}", "real"], check=True, capture_output=True)
    finally:
        for each in windows:
            quit_when_done(each)
    reviewers = [record["reviewer"] for record in exported(cli, run)]
    assert [reviewers.count(name) for name in ("first", "second", "trustee")] == [20, 20, 6]


def test_the_source_of_imported_modules_is_not_kept():
    script = "import linecache, workbench.ui.app; print([name for name in linecache.cache if 'workbench/' in name])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
