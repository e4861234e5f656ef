"""A trustee with no mouse."""

from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea

from tests.contests import entry, write_capture, write_log
from tests.ui.driving import go, panel_reads, proof, remote
from workbench.base.errors import WorkbenchError
from workbench.evidence.screen import Rect
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import show_text


def test_the_judges_reasons_and_the_cited_captures_are_a_key_away(sit_down, sample):
    trustee = sit_down(sample)
    bar = trustee.page.card.findChild(QScrollArea).verticalScrollBar()
    trustee.press("PgDown")
    assert bar.value() > 0
    trustee.press("PgUp", "I")
    assert (bar.value(), trustee.capture) == (0, "briefing-2")
    trustee.press("I")
    assert trustee.capture == "briefing"


def test_f6_reaches_a_link_and_enter_follows_it(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("F6", "Return")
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


def test_down_and_up_pick_elements_but_a_list_keeps_them(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("Down")
    assert trustee.selection.node.label == "market"
    trustee.press("Up")
    assert trustee.selection.node.label == "Buy in run-1"
    trustee.press("Q", "Down", "Down", "Down")
    assert trustee.finding == "run-2/F1"


def test_a_region_is_shaped_from_the_picked_element(sit_down, contest):
    trustee = sit_down(contest)
    key = trustee.selection.key
    trustee.press("Up", "Shift+M", "Left", "Up", "Shift+Down", *["Shift+Right"] * 9, "Return", "1")
    spot = trustee.session.review.items[key].label.ruling.spot
    assert (spot.capture, spot.frame) == ("market", Rect(15, 295, 185, 49))


def test_escape_drops_a_region_and_gives_the_arrows_back(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("Shift+M", "Right", "Esc", "Right")
    assert (trustee.capture, trustee.bench.details.spot) == ("order", None)


def test_text_in_the_log_is_made_a_finding(sit_down, tmp_path):
    write_capture(tmp_path / "run", "home", 0)
    write_log(tmp_path / "run", "Odd total in home.png\n\nNothing else.\n")
    trustee = sit_down(tmp_path / "run")
    trustee.press("Shift+A", "Shift+End", "Shift+A")
    assert trustee.selection.item.finding.title.startswith("Odd total")
    trustee.press("1")
    assert trustee.selection.item.label


def test_tab_stops_at_the_logs_links_in_sight_and_enter_follows_them(sit_down, tmp_path):
    for sequence, name in enumerate(("home", "order")):
        write_capture(tmp_path / "run", name, sequence)
    write_log(tmp_path / "run", "🐞 home.png, Cart.swift:12, then order.png.", "\n" * 200, "Far below: home.png\n")
    trustee = sit_down(tmp_path / "run")
    log = trustee.page.log
    trustee.press("L")
    trustee.press("F6", "Tab", "Tab", "Tab", "Return")
    assert (log.textCursor().selectedText(), trustee.capture) == ("order.png", "order")
    trustee.press("Tab")
    assert not log.hasFocus()
    trustee.press("F6", "Tab", "Tab", "Tab", "Shift+Tab", "Shift+A")
    assert not trustee.session.review.items
    with trustee.qtbot.waitSignal(log.followed) as followed:
        trustee.press("Return")
    assert followed.args == [("source", "Cart.swift:12")]


def test_enter_in_the_log_keeps_a_proof_when_it_is_on_no_link(sit_down, sample):
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")
    trustee.press("L")
    trustee.press("F6", "Return")
    assert proof(trustee).title == "Seen by hand"


def test_leaving_a_tab_never_lands_in_a_text_field(sit_down, sample):
    trustee = sit_down(sample)
    for keys in (("Shift+A", "L"), ("Shift+U", "L"), ("Shift+U", "Shift+U")):
        trustee.press(*keys)
        assert QApplication.focusWidget() is trustee.window


def test_tab_goes_down_the_card_and_shows_each_link(sit_down, sample):
    trustee, links = sit_down(sample), []
    card = trustee.page.card
    trustee.press("F6")
    while card.isAncestorOf(focus := QApplication.focusWidget()):
        links.append(focus.selectedText().replace("\N{NO-BREAK SPACE}", " "))
        assert not focus.visibleRegion().isEmpty()
        trustee.press("Tab")
    assert [each for each in links if each in ("correct…", "Dismiss", "Replay (R)", "History", "")] == [
        *("correct…", "Dismiss", "Replay (R)", "History")
    ]
    trustee.press("Shift+Tab")
    assert card.links.selectedText() == "History"


def test_a_button_that_goes_does_not_leave_the_keyboard_in_a_field(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-1/F1")
    trustee.page.capture.crops[0].setFocus()
    trustee.press("Right", "Right")
    assert trustee.capture == "news"


def open_scoreboard(trustee):
    """The page and its scroll bar. Qt gives the bar its range a turn of the event loop after the figures show."""
    trustee.press("Ctrl+2")
    page = trustee.window.workspace.currentWidget()
    bar = page.findChild(QScrollArea).verticalScrollBar()
    trustee.wait(bar.maximum)
    return page, bar


def test_page_down_scrolls_the_scoreboard(sit_down, sample):
    trustee = sit_down(sample)
    _, bar = open_scoreboard(trustee)
    trustee.press("PgDown")
    assert bar.value() > 0


def test_a_table_keeps_its_current_figure_in_sight(sit_down, sample):
    trustee = sit_down(sample)
    page, bar = open_scoreboard(trustee)
    grid = page.grid
    grid.setFocus()
    trustee.press(*["Down"] * grid.rows)
    assert bar.value() > 0
    assert grid.viewport().visibleRegion().contains(grid.visualRect(grid.currentIndex()).center())


def test_page_down_scrolls_a_dialogs_text(sit_down, contest):
    trustee = sit_down(contest)
    show_text(trustee.window, "Long", markup.literal("line\n" * 200))
    bar = trustee.dialog().findChild(QScrollArea).verticalScrollBar()
    trustee.press("PgDown")
    assert bar.value() > 0


def test_f10_opens_the_menus(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("F10")
    assert QApplication.activePopupWidget().title() == "File"
    QApplication.activePopupWidget().close()


def test_enter_does_not_unblind(sit_down, sample):
    trustee = sit_down(sample)
    trustee.commands.run("unblind")
    trustee.dialog()
    trustee.press("Return")
    assert not (trustee.dialogs() or trustee.session.review.unblinded("trustee"))


def pick_live(trustee, text):
    view = remote(trustee).view
    for _ in view.tree.nodes:
        trustee.press("Up")
        if view.chosen.text == text:
            return
    raise AssertionError(f"Up never reaches “{text}”.")


def test_the_live_device_is_scrolled_tapped_and_made_a_proof_of(sit_down, sample):
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")
    trustee.press("Shift+Down")
    panel_reads(trustee, "steered from briefing")
    trustee.press("E")
    pick_live(trustee, "3★ $13,000")
    trustee.press("Space")
    trustee.wait(lambda: "Added to the check" in trustee.window.status.notice.text())
    trustee.press("E")
    pick_live(trustee, "Back")
    trustee.press("Space")
    trustee.wait(lambda: any(node.text == "Summer Swings" for node in remote(trustee).view.tree.nodes))
    trustee.press("Return")
    trustee.dialog()
    trustee.press("Return")
    assert all(each in proof(trustee).check for each in ("do: swipe", "3★ $13,000", "do: tap"))


def test_a_math_check_is_made_from_the_list_of_numbers(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-5/F4")
    trustee.page.commands.run("math-check")
    dialog = trustee.dialog()
    for sign in ("=", "+", ""):
        trustee.press("Down", *["Down"] * bool(dialog.sum.text()), "Return")
        trustee.type(sign)
    assert isinstance(QApplication.focusWidget(), QLineEdit)
    trustee.press("Return")
    assert proof(trustee).why == "a =b +c: The left side is 10,031.50 and the right is 10,031.50."


def test_selected_text_is_copied_rather_than_the_tree(sit_down, contest):
    trustee, clipboard = sit_down(contest), QApplication.clipboard()
    trustee.press("F6", "Ctrl+C")
    assert clipboard.text() == trustee.page.card.fields.selectedText()
    trustee.press("L", "F6", "Ctrl+C")
    assert "Buy in run-1" in clipboard.text()
    trustee.press("Shift+Right", "Shift+Right", "Ctrl+C")
    assert clipboard.text() == "##"
