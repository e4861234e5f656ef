"""Searching, comparing, following a value, the grids, and cited source."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.audit.hunts import finding, shop
from tests.ui.driving import follow, go
from workbench.ui.digging.comparing import Comparer
from workbench.ui.digging.following import Follower
from workbench.ui.digging.grids import Grid
from workbench.ui.digging.searching import Results
from workbench.ui.digging.source import SourcePane


@pytest.fixture
def trustee(sit_down, sample):
    return sit_down(sample)


def opened(trustee, kind):
    trustee.wait(lambda: trustee.window.findChild(kind) and trustee.session.jobs.idle)
    return trustee.window.findChild(kind)


def test_search_tells_where_a_text_first_appears_and_goes_there(trustee):
    trustee.press("Ctrl+F")
    trustee.type("$nan")
    assert opened(trustee, Results).summary.text() == "On screen in 2 runs: run-3 and run-4"
    trustee.press("Down")
    trustee.wait(lambda: trustee.selection.node)
    assert (trustee.selection.run.id, trustee.capture, trustee.selection.node.text) == ("run-3", "activity", "$NaN")


def test_a_hit_in_a_log_opens_that_line(trustee):
    trustee.press("Ctrl+F")
    trustee.type("look like filler")
    results = opened(trustee, Results)
    results.enter(results.list.rows[1])
    assert trustee.selection.run.id == "run-6"
    assert "look like filler" in trustee.page.log.textCursor().selectedText()


def test_captures_of_one_run_or_two_are_compared_in_words_and_pixels(trustee):
    trustee.selection.go_to_run("run-1")
    trustee.selection.go("run-1", "home-3")
    trustee.press("X")
    comparer = opened(trustee, Comparer)
    assert any(each.words.startswith("Net worth $") and "→" in each.words for each in comparer.changes.rows)
    assert "of the pixels differ" in comparer.pixels.text()
    pictures = set()
    for mode in range(3):
        comparer.modes.setCurrentIndex(mode)
        image = comparer.views[0].grab().toImage()  # Named, since its bits do not keep it alive.
        pictures.add(bytes(image.constBits()))
    assert len(pictures) == 3
    for chooser, run in zip(comparer.choosers, ("run-1", "run-2"), strict=True):
        chooser.run.setCurrentText(run)
        chooser.captures.setCurrentText("home")
    trustee.wait(lambda: comparer.words.text() == "0 changes in the tree")


def test_a_value_is_plotted_and_a_point_goes_to_its_capture(trustee):
    trustee.selection.go_to_run("run-1")
    trustee.selection.pick([node.identifier for node in trustee.selection.shown.tree.nodes].index("net-worth"))
    trustee.press("G")
    follower = opened(trustee, Follower)
    last = follower.dots.points()[-1]
    place = follower.plot.mapFromScene(follower.plot.getViewBox().mapViewToScene(last.pos()))
    QTest.mouseClick(follower.plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert (trustee.capture, trustee.selection.node.identifier) == ("portfolio-3", "net-worth")


def test_the_same_screen_is_found_in_other_runs_under_another_name(sit_down, sample):
    for file in (sample / "run-2").glob("briefing.*"):
        file.unlink() if "manifest" in file.name else file.rename(
            file.with_name(file.name.replace("briefing", "intro"))
        )
    trustee = sit_down(sample)
    trustee.press("Shift+X")
    found = {run.id: capture.id for run, capture in opened(trustee, Grid).cells.values()}
    assert (found["run-1"], found["run-2"], "run-6" in found) == ("briefing", "intro", False)


def test_the_grid_of_stops_shows_the_gaps_and_goes_to_a_capture(trustee):
    trustee.press("Shift+G")
    grid = opened(trustee, Grid)
    assert [across for down, across in grid.cells if down == 5] == [0, 1, 2]
    trustee.dialog()
    trustee.press("Down", "Right", "Return")
    assert (trustee.selection.run.id, trustee.capture) == ("run-2", "market")


def test_a_cited_line_opens_from_the_card_and_from_the_log(sit_down, tmp_path):
    shop(tmp_path, finding(1, "cart.png is wrong, see `app/(shop)/gain.tsx:10`."))
    (tmp_path / "contest.toml").unlink()
    trustee = sit_down(tmp_path)
    link = "source/app%2F%28shop%29%2Fgain.tsx%3A10"
    assert link in trustee.page.card.fields.text()
    trustee.page.card.fields.linkActivated.emit(link)
    pane = opened(trustee, SourcePane)
    assert "No folder has been chosen" in trustee.reads(pane)
    trustee.commands.run("choose-source")
    trustee.choose_file(tmp_path / "source")
    trustee.wait(pane.code.extraSelections)
    assert "width: 48" in pane.code.textCursor().block().text()
    trustee.press("L")
    log = trustee.page.log
    place = log.cursorRect(log.document().find("gain.t")).center()
    QTest.mouseClick(log.viewport(), Qt.MouseButton.LeftButton, pos=place)
    trustee.wait(pane.isVisible)


def test_a_line_past_the_end_of_its_file_shows_the_end(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-5/F3")
    follow(trustee.page.card, "qml/Quotes.qml:214")
    pane = opened(trustee, SourcePane)
    assert "ends at line" in trustee.reads(pane)
    assert pane.code.textCursor().block() == pane.code.document().lastBlock()


def test_the_search_field_keeps_the_keyboard_as_its_results_come_and_go(trustee):
    trustee.press("Ctrl+F", "$", "1", "Backspace", "Backspace", "1", "0")
    assert trustee.window.focusWidget().text() == "10"
    assert not trustee.session.review.ledger.subjects("label")


def test_the_source_can_be_copied(sit_down, tmp_path):
    shop(tmp_path, finding(1, "cart.png is wrong, see `app/(shop)/gain.tsx:10`."))
    trustee = sit_down(tmp_path)
    follow(trustee.page.card, "app/(shop)/gain.tsx:10")
    pane = opened(trustee, SourcePane)
    trustee.press("F6", "Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == pane.code.toPlainText() != ""
