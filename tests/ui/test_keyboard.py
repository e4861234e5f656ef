"""A trustee with no mouse, or with a screen reader."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea, QWidget

from tests.contests import entry, write_capture, write_log
from workbench.base.errors import WorkbenchError

DIALOGS = (
    "keys palette reviewer correct history all-history add-finding same-bug same-family problems "
    "panel consult grade consults export challenge"
)


def unnamed(root):
    controls = (
        each
        for each in root.findChildren(QWidget)
        if each.isVisibleTo(root) and not each.focusProxy()
        if isinstance(each, QAbstractButton) or each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    )
    return [
        f"{type(each).__name__} in {type(each.parent()).__name__}"
        for each in controls
        if not QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name).strip()
    ]


def test_every_control_has_an_accessible_name(sit_down, sample):
    trustee, lacking = sit_down(sample), {}
    trustee.page.queue.field.setText("run")
    trustee.selection.pick(1)
    for name in DIALOGS.split():
        next(table for table in trustee.window.tables() if any(each.id == name for each in table)).run(name)
        lacking[name] = unnamed(dialog := trustee.dialog())
        dialog.reject()
    for tabs in (trustee.page.tabs, trustee.tabs):
        for number in range(tabs.count()):
            tabs.setCurrentIndex(number)
            trustee.wait_until_ready()
            lacking[tabs.tabText(number)] = unnamed(trustee.window)
    trustee.window.welcome()
    lacking["welcome"] = unnamed(trustee.window)
    assert {place: controls for place, controls in lacking.items() if controls} == {}


def test_the_judges_reasons_and_the_cited_captures_are_a_key_away(sit_down, sample):
    trustee = sit_down(sample)
    bar = trustee.page.card.findChild(QScrollArea).verticalScrollBar()
    trustee.press("PgDown")
    assert bar.value() > 0
    trustee.press("PgUp", "I")
    assert (bar.value(), trustee.capture) == (0, "briefing-2")
    trustee.press("I")
    assert trustee.capture == "briefing"


def test_tab_reaches_a_link_and_enter_follows_it(sit_down, contest):
    trustee = sit_down(contest)
    for _ in range(40):
        trustee.press("Tab")
        if QApplication.focusWidget() is trustee.page.card.fields and trustee.page.card.fields.hasSelectedText():
            break
    trustee.press("Return")
    assert trustee.dialog().windowTitle() == "Correct run-1/F2"


def test_down_leads_from_the_filter_into_the_tree(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("/")
    trustee.type("buy")
    trustee.press("Down")
    assert trustee.selection.node.label == "Buy in run-1"


def test_a_zoomed_screenshot_follows_the_tree(sit_down, contest):
    trustee = sit_down(contest)
    view = trustee.page.capture.view
    view.zoom_by(8)
    view.repaint()
    trustee.selection.pick(2)
    view.repaint()
    assert view.rect().toRectF().intersects(view.to_widget(trustee.selection.node.frame))


def test_a_long_question_unfolds(sit_down, tmp_path):
    write_capture(tmp_path / "run", "home", 0)
    write_log(tmp_path / "run", entry(1, "word " * 100 + "<b>ending", "home"))
    trustee = sit_down(tmp_path / "run")
    question = trustee.page.verdict.question
    assert trustee.reads(question).endswith("… more")
    question.followed.emit(("fold",))
    assert trustee.reads(question).endswith("<b>ending. less")


def test_escape_leaves_a_field_and_only_then_dismisses_the_banner(sit_down, contest):
    trustee = sit_down(contest)
    trustee.window.banner.report(WorkbenchError("The disk is full."))
    trustee.press("N", "Esc")
    assert trustee.window.banner.isVisible()
    trustee.press("Esc")
    assert not trustee.window.banner.isVisible()


def test_the_queue_shows_the_finding_that_an_undo_returns_to(sit_down, sample):
    trustee = sit_down(sample)
    trustee.selection.go_to_finding(trustee.session.review.sections.listed()[-1])
    trustee.press("1")
    trustee.selection.go_to_finding(trustee.session.review.sections.listed()[0])
    trustee.settle()
    trustee.press("Ctrl+Z")
    queue = trustee.page.queue.list
    assert queue.viewport().rect().contains(queue.visualRect(queue.currentIndex()))
