import pytest
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from tests.judging.wire import MODEL, answers, serving, text_of
from workbench.base import paths
from workbench.judging.advice import consults
from workbench.ui.judging.consent import ConsentDialog


@pytest.fixture(autouse=True)
def wire(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def quoted(trustee, *models):
    dialog = trustee.dialog(ConsentDialog)
    dialog.models.setText(", ".join(models))
    trustee.wait(lambda: "estimated cost" in trustee.reads(dialog))
    return dialog


def test_the_panel_is_sent_only_on_send_and_its_votes_appear(sit_down, contest, wire):
    trustee = sit_down(contest)
    trustee.press("Ctrl+Shift+J")
    dialog = quoted(trustee, MODEL)
    assert "4 screenshots" in trustee.reads(dialog)
    trustee.press("Return")
    assert dialog.ok.isEnabled()
    dialog.cap.setText("0.01")
    assert "The cap is too small" in trustee.reads(dialog)
    assert not dialog.ok.isEnabled()
    assert not wire.bodies
    dialog.cap.setText("9")
    dialog.ok.click()
    trustee.wait(lambda: len(trustee.selection.item.votes) == 4)
    assert "Panel done" in trustee.reads()


def test_a_model_of_unknown_price_is_ready_to_send(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("Ctrl+Shift+J")
    dialog = quoted(trustee, "claude-opus-5-6")
    assert "estimated cost unknown" in trustee.reads(dialog)
    assert dialog.ok.isEnabled()


def test_with_no_key_the_quote_is_shown_and_nothing_can_be_sent(sit_down, contest, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    trustee = sit_down(contest)
    trustee.press("Ctrl+Shift+J")
    dialog = quoted(trustee, MODEL)
    assert dialog.key.isVisible()
    assert not dialog.ok.isEnabled()


def test_the_bundled_sample_says_that_it_cannot_take_a_ballot(sit_down):
    trustee = sit_down(paths.sample())
    trustee.press("Ctrl+Shift+J")
    assert "cannot take a ballot" in trustee.reads(trustee.dialog())


def test_a_consult_shows_answers_side_by_side_and_logs_the_decision(sit_down, contest, wire):
    wire.play = lambda request: answers(request, reason=f"<b>{request['model']}</b> thinks so")
    trustee = sit_down(contest)
    trustee.press("Ctrl+J")
    trustee.dialog().findChild(QPlainTextEdit).appendPlainText("Can it be scrolled?")
    next(each for each in trustee.dialog().findChildren(QComboBox) if each.count() == 4).setCurrentText("Real")
    quoted(trustee, MODEL, "claude-sonnet-5-5").ok.click()
    trustee.wait(lambda: "thinks so" in trustee.reads())
    dialog = trustee.dialog()
    assert f"<b>{MODEL}</b> thinks so" in trustee.reads(dialog)
    assert "share a vendor" in trustee.reads(dialog)
    assert "Can it be scrolled?" in text_of(wire.billed[0])
    dialog.findChild(QComboBox).setCurrentText("Not a bug")
    dialog.accept()
    assert [each.changed for each in consults(trustee.session.review)] == [True]
    assert not trustee.selection.item.labels
    assert "SECOND OPINIONS" in trustee.reads(trustee.page.card)
    trustee.commands.run("consults")
    assert "in 1 of 1 consult" in trustee.reads(trustee.dialog())


def test_a_match_to_the_key_is_accepted_with_one_key(sit_down, cli, contest):
    cli("label", contest, "run-1/F1", "real")
    trustee = sit_down(contest)
    trustee.press("4")
    assert len(trustee.session.review.queue()) == 3
    trustee.commands.run("grade")
    quoted(trustee, MODEL).ok.click()
    trustee.wait(lambda: "Grading done" in trustee.reads())
    key = trustee.session.review.find("run-2/F1").key
    trustee.selection.go_to_finding(key)
    assert "Matches Price shows zero" in trustee.reads(trustee.page.card)
    trustee.press("4")
    item = trustee.session.review.items[key]
    assert (item.label.ruling.verdict, item.bug) == ("real", "price-shows-zero")
    assert trustee.finding != "run-2/F1"


def test_a_blind_copy_is_made_from_the_window(sit_down, contest, tmp_path):
    trustee = sit_down(contest)
    trustee.commands.run("blind")
    trustee.choose_file(tmp_path / "handed")
    trustee.wait(lambda: "Copied 2 runs" in trustee.reads())
    assert (tmp_path / "handed" / "run-2" / "log.md").exists()


def test_quitting_lets_the_blind_copy_finish(sit_down, contest, tmp_path):
    trustee = sit_down(contest)
    trustee.commands.run("blind")
    trustee.choose_file(tmp_path / "handed")
    trustee.press("Ctrl+Q")
    trustee.wait(lambda: not trustee.window.isVisible())
    assert (tmp_path / "handed" / "run-2" / "log.md").exists()
