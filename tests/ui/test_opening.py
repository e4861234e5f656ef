import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from tests.contests import entry, write_capture, write_log
from tools import reference
from workbench.operations import opening
from workbench.ui.kit import theme
from workbench.ui.welcome import Welcome


def opens(trustee, name):
    trustee.wait(lambda: trustee.window.windowTitle().startswith(name))
    trustee.wait_until_ready()
    return trustee.finding


def test_opening_by_dialog_by_drop_and_from_the_recent_list(sit_down, contest, sample):
    trustee = sit_down(contest)
    trustee.press("Ctrl+O")
    trustee.choose_file(sample)
    assert opens(trustee, "sample") == "run-5/F2"
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(contest)])
    trustee.window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, dragged, Qt.LeftButton, Qt.NoModifier))
    assert opens(trustee, "contest") == "run-1/F2"
    trustee.press("Ctrl+W")
    assert "Drop a folder here" in trustee.reads()
    trustee.window.findChild(Welcome).recent.followed.emit((str(sample),))
    assert opens(trustee, "sample") == "run-5/F2"


def test_a_failed_load_leaves_the_last_good_view(sit_down, contest, tmp_path):
    trustee = sit_down(contest)
    trustee.window.open(tmp_path / "nothing")
    trustee.wait(trustee.window.banner.isVisible)
    assert "nothing" in trustee.reads(trustee.window.banner)
    assert trustee.finding == "run-1/F2"


def test_python_files_in_a_contest_are_not_run_when_it_is_the_working_folder(sit_down, contest, monkeypatch):
    for name in ("pickle", "signal", "multiprocessing", "msgspec", "workbench"):
        (contest / f"{name}.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(contest)
    trustee = sit_down(contest)
    assert not (contest / "ran").exists()
    assert not trustee.window.banner.isVisible()


def test_a_reload_picks_up_new_captures_and_keeps_the_place(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("Right")
    write_capture(contest / "run-1", "splash", -1)
    write_log(
        contest / "run-1",
        entry(1, "New"),
        entry(2, "Price shows zero", "home"),
        entry(3, "Button hides labels", "market"),
    )
    trustee.press("F5")
    trustee.wait(lambda: len(trustee.selection.run.captures) == 4)
    assert (trustee.finding, trustee.capture) == ("run-1/F3", "order")


@pytest.mark.parametrize("swapped", [False, True])
def test_a_large_contest_opens_on_one_run_and_fills_in(sit_down, contest, cli, monkeypatch, swapped):
    monkeypatch.setattr(opening, "AT_ONCE", 0)
    cli("label", contest, "run-2/F2", "real")
    if swapped:
        for old, new in (("run-1", "x"), ("run-2", "run-1"), ("x", "run-2")):
            (contest / old).rename(contest / new)
    trustee = sit_down(contest)
    assert trustee.selection.item.finding.title == "Button hides labels"
    assert "1 of 4 labelled" in trustee.reads(trustee.page.queue)


def test_the_palette_runs_a_command(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("Ctrl+K")
    trustee.dialog()
    trustee.type("dark")
    trustee.press("Return")
    assert trustee.window.grab().toImage().pixelColor(600, 3).name() == theme.DARK.window
    trustee.window.commands.run("light")
    assert trustee.window.grab().toImage().pixelColor(600, 3).name() == theme.LIGHT.window


def test_no_key_or_id_is_declared_twice(sit_down, contest):
    trustee = sit_down(contest)
    commands = [(table, command) for table in trustee.window.tables() for command in table]
    keys = [key.toString() for table, command in commands for key in table[command.id].shortcuts()]
    names = [command.id for _, command in commands]
    assert [each for each in (*keys, *names) if each and (keys + names).count(each) > 1] == []
    trustee.press("?")
    assert "Next capture" in trustee.reads(trustee.dialog())


def test_a_damaged_database_can_be_restored_from_the_banner(sit_down, contest, sample, cli):
    cli("label", contest, "run-1/F2", "real")
    (contest / "review.db").write_bytes(b"")
    trustee = sit_down(sample)
    trustee.window.open(contest)
    trustee.wait(lambda: "Restore the backup" in trustee.reads(trustee.window.banner))
    trustee.window.banner.message.linkActivated.emit("remedy")
    trustee.wait(lambda: "The backup is restored" in trustee.reads())
    assert opens(trustee, "contest") == "run-2/F1"


def test_the_reference_is_up_to_date(sit_down, contest):
    rendered = reference.render(sit_down(contest).window.tables())
    assert reference.FILE.read_text(encoding="utf-8") == rendered, "Run: python -m tools.reference"
