"""Seeing a warning, going to its place, dismissing it and making it a finding."""

import pytest
from PySide6.QtCore import QPoint

from tests.audit.hunts import finding, shop
from workbench.audit.search import search_index
from workbench.evidence.models import Action
from workbench.evidence.transcripts import Transcript
from workbench.review.statements import Correction
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.auditing.listing import Listing
from workbench.ui.auditing.notes import Notes


@pytest.fixture
def trustee(sit_down, sample):
    return sit_down(sample)


def pick(trustee, code):
    trustee.press("Shift+U")
    listing = trustee.page.findChild(Listing)
    number, entry = next(each for each in enumerate(listing.list.rows) if each[1].warning.code == code)
    listing.list.move_to(number)
    listing.list.picked.emit(entry)
    trustee.settle()
    return listing, entry


def test_the_split_finding_says_that_nobody_scrolled_without_any_scrolling(trustee):
    card = trustee.page.card
    notes = card.findChild(Notes)
    assert "Nobody scrolled" in trustee.reads(notes)
    assert "Scroll and see" in trustee.reads(notes)
    assert notes.mapTo(card, QPoint(0, notes.height())).y() <= card.height()
    assert ("⚠ 1", "warning") in [tag for tagger in trustee.session.taggers for tag in tagger(trustee.selection.item)]
    lane = next(each for each in trustee.page.timeline.lanes if each.name == "Warnings")
    assert lane.marks(trustee.selection.run)[0].key == trustee.selection.key


def test_a_dismissed_warning_leaves_the_card_and_the_command_until_it_is_undone(trustee, sample, cli):
    trustee.press("Shift+O")
    assert "Nobody scrolled" not in trustee.reads(trustee.page.card)
    assert "never-scrolled" not in cli("audit", sample).stdout
    trustee.press("Ctrl+Z")
    assert "Nobody scrolled" in trustee.reads(trustee.page.card)


def test_a_warning_goes_to_its_control_and_offers_the_check(trustee, monkeypatch):
    listing, entry = pick(trustee, "tap-missed")
    assert (trustee.finding, trustee.capture, trustee.selection.node.text) == ("run-6/F2", "stock", "Buy")
    assert "tap-properly" in {command.id for command in trustee.page.commands}
    monkeypatch.setattr(trustee.page.commands, "run", (asked := []).append)
    listing.notes.text.followed.emit(("settle", entry.subject))
    assert asked == ["tap-properly"]


def test_one_key_makes_a_finding_of_what_no_agent_reported(trustee):
    _, entry = pick(trustee, "screen-raw-value")
    assert entry.unreported
    trustee.press("U")
    assert (trustee.finding, trustee.selection.item.finding.captures) == ("run-3/T1", ("activity",))
    assert "$NaN" in trustee.selection.item.finding.title
    assert trustee.window.hasFocus()
    trustee.wait(lambda: any(each.reported_by == ["run-3/T1"] for each in Auditor.of(trustee.session).entries))


def test_a_mark_on_the_screenshot_is_named_above_it(trustee):
    pick(trustee, "screen-raw-value")
    assert "Raw value · unreported" in trustee.reads(trustee.page.capture)
    trustee.press("O")
    assert "Raw value" not in trustee.reads(trustee.page.capture)
    trustee.press("O", "Shift+Left")
    assert "Raw value" not in trustee.reads(trustee.page.capture)


def test_a_correction_lifts_the_warning_that_it_answers(sit_down, tmp_path):
    shop(tmp_path, finding(1, "It is red in cart.png.", verification="VERIFIED"))
    trustee = sit_down(tmp_path)
    assert "No method" in trustee.reads(trustee.page.card)
    trustee.session.write(
        "Correct", lambda pen: [pen.set("correction", trustee.selection.key, Correction(method="reproduce"))]
    )
    trustee.wait(lambda: not trustee.page.card.findChild(Notes).isVisible())


def test_an_attached_transcript_is_audited_and_searched_until_it_is_undone(sit_down, tmp_path):
    (shop(tmp_path, finding(1, "The terms are hidden in cart.png.")) / "actions.jsonl").unlink()
    trustee = sit_down(tmp_path)
    notes, auditor = trustee.page.card.findChild(Notes), Auditor.of(trustee.session)
    assert "Nobody scrolled" in trustee.reads(notes)
    actions = Action("capture", capture="cart"), Action("swipe", start=(100, 300), end=(100, 100))
    key = trustee.session.review.run_keys["run-1"]
    trustee.session.write("Attach", lambda pen: [pen.set("transcript", key, Transcript("Down we go.", actions, {}))])
    trustee.wait(lambda: not notes.isVisible())
    assert [hit.log for hit in search_index(auditor.indexes["run-1"], "we go", 5)] == ["transcript"]
    trustee.press("Ctrl+Z")
    trustee.wait(notes.isVisible)


def test_the_log_of_the_run_that_was_left_is_not_marked_for_the_next(trustee, qtlog):
    trustee.page.tabs.setCurrentWidget(trustee.page.log)
    for item in trustee.session.review.items.values():
        trustee.selection.go_to_finding(item.key)
        trustee.page.log.verticalScrollBar().setValue(20)
        trustee.settle()
    assert [record.message for record in qtlog.records if "QTextCursor" in record.message] == []


def test_the_list_opens_at_the_warning_on_the_card(trustee):
    trustee.press("Shift+U")
    assert "Scroll and see" in trustee.reads(trustee.page.findChild(Listing).notes)
