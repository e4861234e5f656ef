import json
import os
import signal

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from workbench.ui.dialogs.export import CHOICES


def export(trustee, out, *ticked):
    trustee.press("Ctrl+E")
    dialog = trustee.dialog()
    for words in ticked:
        next(each for each in dialog.findChildren(QAbstractButton) if each.text().startswith(words)).click()
    dialog.accept()
    trustee.choose_file(out)


@pytest.mark.parametrize(("form", "name", "made"), [("bugs", "", "contest-bugs/*.md"), ("report", "a.html", "a.html")])
def test_an_export_runs_in_a_job_and_tells_how_far_it_has_got(sit_down, contest, tmp_path, form, name, made):
    trustee, told = sit_down(contest), []
    trustee.press("1")
    trustee.session.tasks_changed.connect(lambda: told.append("".join(trustee.session.tasks.values())))
    trustee.session.said.connect(told.append)
    export(trustee, tmp_path / name, CHOICES[form][0])
    assert not list(tmp_path.glob(made))
    trustee.wait(lambda: "" in told)
    assert told[1:3] == ["Exporting: 1 of 2 runs read…", "Exporting: 2 of 2 runs read…"]
    assert told[3].startswith("Exporting: 1 of") and told[-2].startswith("Wrote")
    assert len(list(tmp_path.glob(made))) == 1


def test_exporting_identities_unblinds_the_window(sit_down, contest, tmp_path):
    (contest / "identities.json").write_text('{"run-1": {"stack": "Heron"}}')
    trustee = sit_down(contest)
    trustee.press("1")
    export(trustee, tmp_path / "out.jsonl", "Say who", "Add the panel")
    trustee.wait(lambda: trustee.session.review.unblinded("trustee") and (tmp_path / "out.jsonl").exists())
    records = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(each["basis"], each["identity"]["stack"]) for each in records] == [
        *(("panel", "Heron"), ("unproven", "Heron"), ("panel", ""))
    ]


def test_a_refusal_is_shown(sit_down, contest):
    trustee = sit_down(contest)
    export(trustee, contest, "Bug tickets")
    trustee.wait(lambda: "inside the contest" in trustee.reads())
    assert "Exporting" not in trustee.reads()


def test_closing_the_window_lets_the_export_finish(sit_down, contest, tmp_path):
    trustee = sit_down(contest)
    export(trustee, tmp_path, "Bug tickets")
    trustee.quit()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["contest", "contest-bugs"]


@pytest.fixture
def held_up(sit_down, contest):
    """A trustee with a task that never ends."""
    trustee = sit_down(contest)
    trustee.session.long_job("Waiting…", signal.pause, done=print)
    return trustee


def test_the_window_takes_keys_while_it_waits_to_close_and_cancelling_lets_it_go(held_up):
    held_up.press("Ctrl+Q", "1")
    assert "closes when this ends" in held_up.reads() and "Saved" in held_up.reads()
    QTest.keySequence(held_up.window, QKeySequence("Ctrl+."))
    held_up.wait(lambda: not held_up.window.isVisible())


def test_a_second_signal_does_not_wait_and_overrules_opening_another_contest(held_up, sample):
    held_up.window.open(sample)
    held_up.window.close_unasked()
    assert held_up.window.isVisible() and held_up.session.tasks
    held_up.window.close_unasked()
    held_up.wait(lambda: not held_up.window.isVisible())
    assert held_up.window.workspace is None


def test_a_failure_keeps_the_window_open_so_that_it_is_seen(held_up):
    held_up.window.close()
    (job,) = held_up.session.tasks
    held_up.wait(lambda: job.process)
    os.kill(job.process.pid, signal.SIGKILL)
    held_up.wait(lambda: "stopped before it had finished" in held_up.reads())
    held_up.settle()
    assert held_up.window.isVisible()
