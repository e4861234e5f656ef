"""Stepping through a run: the screenshot, the tree, the log and the timeline."""

import json

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtTest import QTest

from tests.contests import element, entry, write_capture, write_log
from workbench.evidence.screen import Rect
from workbench.ui.kit.screen import TOUCH


@pytest.fixture
def run(tmp_path):
    elements = [
        element("Group", "", 0, 0, 200, 400),
        element("Button", "Card", 20, 100, 160, 100),
        element("StaticText", "Price", 30, 110, 60, 20),
        element("StaticText", "Three stars", 30, 500, 60, 20),
    ]
    for sequence, name in enumerate(("home", "market", "order")):
        write_capture(tmp_path / "run", name, sequence, elements)
    write_log(tmp_path / "run", "🐞🐞\n" * 200, entry(1, "Wrong price", "home"), "\n" * 200, "Then order.png.\n")
    return tmp_path / "run"


def colour_at(view, x, y):
    picture = view.grab().toImage()
    return picture.pixelColor(view.to_widget(Rect(x, y, 0, 0)).topLeft().toPoint() * picture.devicePixelRatio())


def listed(trustee):
    return [trustee.page.tree.list.describe(line) for line in trustee.page.tree.list.rows]


def test_arrow_keys_step_and_stop_at_the_ends(sit_down, run):
    trustee = sit_down(run)
    trustee.press("Left", "Right")
    assert colour_at(trustee.page.capture.view, 100, 300).red() == 40
    assert "StaticText market" in listed(trustee)
    trustee.press("Right", "Right")
    assert "3 of 3" in trustee.reads(trustee.page.timeline)


def test_a_click_picks_the_smallest_element_and_another_the_one_behind(sit_down, run):
    trustee = sit_down(run)
    picked = []
    for _ in range(3):
        trustee.click(trustee.page.capture.view, 40, 120)
        picked.append(trustee.page.tree.list.describe(trustee.page.tree.list.current))
    assert picked == ["StaticText Price", "Button Card", "Group"]


def test_the_tree_picks_on_the_screenshot_and_copies(sit_down, run):
    trustee = sit_down(run)
    view, rows = trustee.page.capture.view, trustee.page.tree.list
    before = colour_at(view, 150, 180)
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualRect(rows.model().index(1)).center())
    assert colour_at(view, 150, 180) != before
    assert "x 20, y 100, 160 × 100" in trustee.reads(trustee.page.tree)
    trustee.press("Ctrl+C")
    assert "label: Card" in QGuiApplication.clipboard().text()


def test_the_tree_folds_wrappers_marks_what_is_off_screen_and_filters(sit_down, run):
    trustee = sit_down(run)
    assert "Group" not in listed(trustee)
    trustee.press("W")
    assert "Group" in listed(trustee)
    trustee.press("/")
    trustee.type("stars")
    assert listed(trustee) == ["StaticText Three stars (off screen, below)"]


def test_picking_stays_true_when_zoomed_and_panned(sit_down, run):
    trustee = sit_down(run)
    view = trustee.page.capture.view
    trustee.press("Ctrl+=", "Ctrl+=")
    centre, before = view.rect().center(), view.placement()
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=centre)
    QTest.mouseMove(view, centre + QPoint(0, 60))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=centre + QPoint(0, 60))
    assert view.placement().top() == before.top() + 60
    trustee.click(view, 60, 120)
    assert trustee.selection.node.label == "Price"


def test_the_tap_is_drawn_where_it_fell(sit_down, run):
    lines = [{"do": "capture", "capture": "home"}, {"do": "tap", "x": 100, "y": 300}]
    (run / "actions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    trustee = sit_down(run)
    assert colour_at(trustee.page.capture.view, 100, 300).red() == pytest.approx(TOUCH.red(), abs=60)
    assert "Then: tap at 100, 300" in trustee.reads(trustee.page.capture)


def test_only_the_first_tap_is_named_after_the_control_under_it(sit_down, run):
    tap, pause, end = {"do": "tap", "x": 100, "y": 150}, {"do": "wait", "seconds": 1}, {"do": "wait", "seconds": 0}
    lines = [{"do": "capture", "capture": "home"}, pause, tap, tap, end]
    (run / "actions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    trustee = sit_down(run)
    assert trustee.page.capture.next.text() == "Then: wait 1 s; tap “Card” at 100, 150; tap at 100, 150"


def test_a_screenshot_that_is_cut_short_says_so_and_its_tree_is_drawn(sit_down, run):
    (run / "home.png").write_bytes((run / "home.png").read_bytes()[:100])
    trustee = sit_down(run)
    view = trustee.page.capture.view
    assert "cut short" in trustee.reads(trustee.page.capture)
    assert len({colour_at(view, x, 170).name() for x in range(15, 25)}) == 2  # The page, and the card's edge.


def test_a_crop_stands_beside_its_capture(sit_down, run):
    (run / "home-crop-price.png").write_bytes((run / "order.png").read_bytes())
    trustee = sit_down(run)
    trustee.page.capture.crops[0].click()
    assert colour_at(trustee.page.capture.view, 100, 300).red() == 80
    trustee.press("Right")
    assert not trustee.page.capture.crops[0].isVisible()


def test_the_log_follows_the_timeline_and_its_captures_are_links(sit_down, run):
    trustee = sit_down(run)
    log = trustee.page.log
    trustee.press("L", "Right", "Right")
    assert log.viewport().rect().contains(log.cursorRect(log.document().find("order.png")))
    trustee.press("Left", "Left")
    cursor = log.document().find("home.png")
    cursor.movePosition(QTextCursor.MoveOperation.Left, n=1)
    cursor.movePosition(QTextCursor.MoveOperation.Right, n=2)
    trustee.press("Right")
    QTest.mouseClick(log.viewport(), Qt.MouseButton.LeftButton, pos=log.cursorRect(cursor).center())
    assert trustee.capture == "home"


def test_the_filmstrip_and_the_axis_scrub(sit_down, run):
    trustee = sit_down(run)
    QTest.mouseClick(trustee.page.timeline.filmstrip, Qt.MouseButton.LeftButton, pos=QPoint(100, 30))
    assert trustee.capture == "market"
    axis = trustee.page.timeline.axis
    point = axis.plot.mapFromScene(axis.box.mapViewToScene(QPointF(3, 0)))
    QTest.mouseClick(axis.plot.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert trustee.capture == "order"


def test_play_runs_to_the_end(sit_down, run):
    trustee = sit_down(run)
    trustee.press("Right", "P")
    trustee.wait(lambda: trustee.capture == "order")
    trustee.settle()
    assert "3 of 3" in trustee.reads(trustee.page.timeline)


def test_play_stops_behind_a_dialog_so_that_a_new_finding_cites_what_it_said(sit_down, run):
    trustee = sit_down(run)
    trustee.press("P", "A")
    said = trustee.reads(trustee.dialog())
    trustee.wait(lambda: not trustee.page.timeline.findChild(QTimer).isActive())
    trustee.type("The clock is wrong")
    trustee.press("Return")
    assert f"It will cite {trustee.selection.item.finding.captures[0]} " in said


def test_altered_and_missing_files_are_plain_to_see(sit_down, run):
    (run / "home.png").write_bytes((run / "order.png").read_bytes())
    (run / "market.describe.json").unlink()
    trustee = sit_down(run)
    assert "is altered" in trustee.reads(trustee.page.capture)
    assert "altered" in trustee.reads(trustee.page.card)
    assert "altered" in trustee.page.queue.list.describe(trustee.selection.item)
    trustee.press("Right")
    assert "market.describe.json" in trustee.reads(trustee.page.capture)
    assert "2 problems" in trustee.reads(trustee.window.status)


def test_real_ios_screens_come_in_order(sit_down, shared):
    trustee = sit_down(shared / "cases" / "ios-qa-run")
    order = ["contacts", "search", "contacts-2", "context-menu", "lists", "block-contact"]
    assert [capture.id for capture in trustee.selection.run.captures] == order
    trustee.press("Shift+Left")
    trustee.click(trustee.page.capture.view, 38, 84)
    assert trustee.selection.node.label == "Back"


def test_a_long_log_arrives_whole_and_at_the_finding(sit_down, run):
    write_log(run, ("Nothing to see 🐞 here. " * 6 + "\n") * 4000, entry(1, "Wrong price", "home"))
    trustee = sit_down(run)
    log = trustee.page.log
    trustee.press("L")
    trustee.wait(lambda: log.toPlainText().strip() == (run / "log.md").read_text(encoding="utf-8").strip())
    assert log.viewport().rect().contains(log.cursorRect(log.document().find("home.png")))


def test_a_wide_screenshot_has_its_tree_under_it(sit_down, contest):
    wide = contest / "web"
    write_log(wide, entry(1, "Cut off", "page"))
    Image.new("RGB", (1280, 720)).save(wide / "page.png")
    (wide / "page.describe.json").write_text(json.dumps([element("Button", "Save", 0, 0, 1280, 720)]))
    trustee = sit_down(contest)
    view, tree = trustee.page.capture.view, trustee.page.tree
    trustee.selection.go_to_run("web")
    trustee.wait(lambda: view.placement().width() > 500)
    assert tree.list.height() > 80
    trustee.selection.go_to_run("run-1")
    trustee.wait(lambda: view.placement().height() > 400)
