"""Stopping or leaving while calls that are paid for are under way."""

import json
import threading

import pytest
from PySide6.QtWidgets import QPushButton

from tests.judging.wire import MODEL, answers, serving
from tests.ui.test_judging import quoted
from tests.ui.test_names import unnamed
from workbench.ui.judging.running import Running


@pytest.fixture
def calling(sit_down, contest, monkeypatch):
    """A trustee with one call in flight, the event that lets its reply come, and the server."""
    reached, release = threading.Event(), threading.Event()
    with serving(monkeypatch) as wire:
        wire.play = lambda request: (reached.set(), release.wait(30), answers(request))[-1]
        trustee = sit_down(contest)
        trustee.press("Ctrl+Shift+J")
        dialog = quoted(trustee, MODEL)
        dialog.cap.setText("2")  # Room for one call at a time.
        dialog.ok.click()
        trustee.wait(reached.is_set)
        yield trustee, release, wire
        release.set()


def votes_kept(contest):
    return len(json.loads((contest / "judges" / f"{MODEL}-seat-1.json").read_text())["votes"])


def test_stop_keeps_the_replies_on_their_way(calling, contest):
    trustee, release, wire = calling
    running = trustee.window.findChild(Running)
    running.follow(("stop",))
    trustee.wait(lambda: "Stopping" in running.toolTip())
    release.set()
    trustee.wait(lambda: "Panel unfinished" in trustee.reads())
    assert votes_kept(contest) == len(wire.billed) == 1


def test_closing_waits_for_the_replies_and_keeps_them(calling, contest):
    trustee, release, _ = calling
    trustee.window.close()
    trustee.dialog().accept()
    trustee.wait(lambda: "Stopping" in trustee.window.findChild(Running).toolTip())
    release.set()
    trustee.wait(lambda: not trustee.window.isVisible())
    assert votes_kept(contest) == 1


def test_the_trustee_can_stay_or_leave_at_once(calling):
    trustee, *_ = calling
    trustee.press("Ctrl+W")
    assert not unnamed(trustee.dialog()) + unnamed(trustee.window)
    trustee.dialog().reject()
    assert "Stop" in trustee.reads()
    trustee.press("Ctrl+W")
    next(each for each in trustee.dialog().findChildren(QPushButton) if each.text() == "Leave now").click()
    trustee.wait(lambda: trustee.window.workspace is None)
