import shutil
import signal

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.contests import entry, write_log
from tests.labels import by_finding


def test_it_opens_on_the_split_with_no_answer_filled_in(sit_down, sample):
    trustee = sit_down(sample)
    assert (trustee.finding, trustee.capture) == ("run-5/F2", "briefing")
    card = trustee.reads(trustee.page.card)
    assert all(word in card for word in ("OBSERVED", "HYPOTHESIS", "VERIFICATION", "VERDICT", "5–2"))
    assert card.index("○ Not a bug") < card.index("● Real"), "the minority comes first"
    assert not any(button.isChecked() for button in trustee.page.verdict.buttons.values())
    assert not (sample / "review.db").exists()


def test_one_key_saves_and_moves_on(sit_down, contest, cli, tmp_path):
    trustee = sit_down(contest)
    trustee.press("2")
    assert (trustee.finding, trustee.capture) == ("run-2/F1", "order")
    assert "saved" in trustee.reads(trustee.header)
    label = by_finding(cli, shutil.copytree(contest, tmp_path / "copy"))["run-1/F2"]
    assert (label["verdict"], label["basis"], label["votes_shown"]) == ("not-a-bug", "unproven", True)


def test_keys_do_not_fire_while_typing_a_note(sit_down, contest, cli):
    trustee = sit_down(contest)
    trustee.press("N")
    trustee.type("1 jk r 2")
    assert (trustee.finding, by_finding(cli, contest)) == ("run-1/F2", {})
    trustee.press("Return", "1")
    assert by_finding(cli, contest)["run-1/F2"]["note"] == "1 jk r 2"
    assert trustee.page.verdict.note.text() == ""


def test_a_label_keeps_its_severity_and_the_element_meant(sit_down, contest, cli):
    trustee = sit_down(contest)
    trustee.click(trustee.page.capture.view, 100, 320)
    trustee.page.verdict.severity.menu().actions()[0].trigger()
    trustee.press("M", "1")
    label = by_finding(cli, contest)["run-1/F2"]
    assert label["severity"] == "blocking"
    assert label["spot"] == {"capture": "market", "frame": [20, 300, 160, 44], "element": "Buy in run-1"}


def test_a_severity_waits_for_a_verdict_that_it_goes_with(sit_down, contest, cli):
    trustee = sit_down(contest)
    key = trustee.selection.key
    trustee.press("2")
    trustee.selection.go_to_finding(key)
    trustee.page.verdict.severity.menu().actions()[0].trigger()
    assert len(trustee.session.review.ledger.gestures) == 1 and "does not go with this verdict" in trustee.reads()
    trustee.press("1")
    assert by_finding(cli, contest)["run-1/F2"]["severity"] == "blocking"


def test_details_given_after_the_verdict_are_saved_at_once(sit_down, contest, cli):
    trustee = sit_down(contest)
    key = trustee.selection.key
    trustee.press("2")
    trustee.selection.go_to_finding(key)
    trustee.page.verdict.reason.menu().actions()[0].trigger()
    trustee.press("N")
    trustee.type("Scrolled")
    trustee.press("Return")
    label = by_finding(cli, contest)["run-1/F2"]
    assert (label["verdict"], label["reason"], label["note"]) == ("not-a-bug", "misread", "Scrolled")


def test_undo_goes_back_and_keeps_the_note(sit_down, contest, cli):
    trustee = sit_down(contest)
    trustee.press("N")
    trustee.type("Seen")
    trustee.press("Return", "1", "Ctrl+Z")
    assert (trustee.finding, by_finding(cli, contest)) == ("run-1/F2", {})
    assert "Undid: Label run-1/F2 real" in trustee.reads(trustee.window.status)
    assert trustee.page.verdict.note.text() == "Seen"
    trustee.press("Ctrl+Shift+Z")
    assert by_finding(cli, contest)["run-1/F2"]["verdict"] == "real"
    trustee.press("H")
    assert "Seen" in trustee.reads(trustee.dialog())


def test_votes_can_be_hidden_until_one_has_ruled(sit_down, contest, cli):
    first = sit_down(contest)
    first.press("V")
    first.quit()
    trustee = sit_down(contest)
    key = trustee.selection.key
    assert "judge-1" not in trustee.reads()
    assert "●" not in trustee.page.queue.list.describe(trustee.selection.item)
    trustee.press("3")
    trustee.selection.go_to_finding(key)
    assert "judge-1" in trustee.reads()
    assert by_finding(cli, contest)["run-1/F2"]["votes_shown"] is False


def test_the_place_and_a_half_typed_note_outlast_a_quit(sit_down, contest):
    first = sit_down(contest)
    first.press("J", "Left", "N")
    first.type("half a thou")
    first.quit()
    again = sit_down(contest)
    assert (again.finding, again.capture, again.page.verdict.note.text()) == ("run-2/F1", "market", "half a thou")


def test_a_label_that_cannot_be_saved_is_not_called_saved(sit_down, contest, tmp_path):
    trustee = sit_down(contest)
    trustee.press("1")
    (contest / "review.db").rename(tmp_path / "moved.db")
    trustee.press("1")
    assert trustee.finding == "run-2/F1"
    assert "not saved" in trustee.reads(trustee.header)
    assert "review.db" in trustee.reads(trustee.window.banner)
    assert not (contest / "review.db").exists()


def test_a_label_from_the_command_line_appears(sit_down, contest, cli):
    trustee = sit_down(contest)
    cli("label", contest, "run-1/F2", "real", "--note", "From a script")
    trustee.wait(lambda: "From a script" in trustee.reads(trustee.page.card))
    assert trustee.finding == "run-1/F2"


def test_a_missed_finding_is_added_and_waits_for_its_verdict(sit_down, contest, cli):
    trustee = sit_down(contest)
    trustee.press("A")
    trustee.dialog()
    trustee.type("The clock is wrong")
    trustee.press("Return")
    assert (trustee.finding, trustee.capture, by_finding(cli, contest)) == ("run-1/T1", "market", {})
    trustee.press("1")
    trustee.press("1")
    records = by_finding(cli, contest)
    assert records["run-1/T1"]["title"] == "The clock is wrong"
    assert {name: each["missed"] for name, each in records.items()} == {"run-1/T1": True, "run-1/F1": False}


def test_a_label_can_be_removed(sit_down, contest, cli):
    trustee = sit_down(contest)
    key = trustee.selection.key
    trustee.press("1")
    trustee.selection.go_to_finding(key)
    trustee.page.commands.run("unlabel")
    assert trustee.selection.item.label is None
    assert trustee.finding in cli("queue", contest).output


def test_a_likely_twin_is_offered_first_linked_and_parted_again(sit_down, contest):
    trustee = sit_down(contest)
    trustee.selection.go_to_finding(trustee.session.review.find("run-1/F1").key)
    assert "Likely twin run-2/F2" in trustee.reads(trustee.page.card)
    trustee.press("D")
    trustee.dialog()
    trustee.press("Return")
    assert "Same as run-2/F2" in trustee.reads(trustee.page.card)
    trustee.page.commands.run("leave-bug")
    review = trustee.session.review
    assert review.find("run-1/F1").bug_id != review.find("run-2/F2").bug_id


def test_the_filter_narrows_the_queue_and_the_keys(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("Q")
    trustee.type("zero")
    trustee.press("Return")
    assert trustee.finding == "run-1/F1"
    trustee.press("J")
    assert trustee.finding == "run-2/F2"
    assert trustee.page.queue.list.rowHeight(2) == trustee.page.queue.list.rowHeight(1)
    assert "filter shows 2" in trustee.reads(trustee.page.queue)


def test_evidence_is_shown_as_text(sit_down, tmp_path):
    write_log(tmp_path / "run", entry(1, "<b>Bold</b> &amp; <img src=x>", observed="<a href='http://x'>link</a>"))
    trustee = sit_down(tmp_path / "run")
    assert "<b>Bold</b> &amp; <img src=x>" in trustee.reads(trustee.page.card)
    assert "<a href='http://x'>link</a>" in trustee.reads(trustee.page.card)
    assert "&lt;img" in trustee.page.queue.list.model().index(1).data(Qt.ItemDataRole.ToolTipRole)


def test_export_and_import_from_the_window(sit_down, contest, tmp_path):
    copy = shutil.copytree(contest, tmp_path / "copy")
    trustee = sit_down(contest)
    trustee.press("2", "Ctrl+E")
    trustee.dialog().accept()
    trustee.choose_file(tmp_path / "truth.jsonl")
    trustee.quit()
    colleague = sit_down(copy)
    colleague.press("Ctrl+I")
    colleague.choose_file(tmp_path / "truth.jsonl")
    colleague.wait(lambda: "Imported 1 label" in colleague.reads(colleague.window.status))
    colleague.press("Ctrl+Z", "Ctrl+Shift+Z")
    assert colleague.selection.item.label.ruling.verdict == "not-a-bug"


def test_a_double_click_rules_on_one_finding(sit_down, contest, cli):
    trustee = sit_down(contest)
    button, window = trustee.page.verdict.buttons["real"], trustee.window
    QTest.mouseDClick(
        window.windowHandle(), Qt.MouseButton.LeftButton, pos=button.mapTo(window, button.rect().center())
    )
    assert list(by_finding(cli, contest)) == ["run-1/F2"]


def test_long_work_can_be_cancelled(sit_down, contest):
    trustee, heard = sit_down(contest), []
    trustee.session.long_job("Waiting…", signal.pause, done=heard.append)
    assert "Waiting… · Cancel" in trustee.reads(trustee.window.status)
    trustee.window.status.facts.linkActivated.emit("cancel")
    trustee.wait(lambda: trustee.session.jobs.idle)
    assert (heard, "Waiting" in trustee.reads(trustee.window.status)) == ([], False)


def test_a_twin_that_is_another_bug_is_no_longer_offered_or_counted(sit_down, contest, cli):
    trustee = sit_down(contest)
    review = trustee.session.review
    trustee.selection.go_to_finding(review.find("run-1/F1").key)
    assert "1 pair of likely twins" in cli("score", contest).output
    trustee.press("Ctrl+D")
    assert "twin" not in trustee.reads(trustee.page.card) + cli("score", contest).output


def test_the_last_finding_stays_in_sight_when_it_joins_those_done(sit_down, cli, tmp_path):
    write_log(tmp_path / "run", *(entry(n, f"Finding {n}") for n in range(1, 31)))
    (tmp_path / "labels.csv").write_text("finding,verdict\n" + "".join(f"F{n},real\n" for n in range(1, 30)))
    cli("import", tmp_path / "run", tmp_path / "labels.csv")
    trustee = sit_down(tmp_path / "run")
    trustee.press("1")
    queue = trustee.page.queue.list
    assert queue.currentIndex().row() == 30 and queue.shows_current(queue.viewport().size())


def test_a_history_that_is_cut_short_says_so(sit_down, contest, monkeypatch):
    monkeypatch.setattr("workbench.ui.dialogs.history.SHOWN", 1)
    trustee = sit_down(contest)
    trustee.press("1", "Ctrl+Z", "2", "Ctrl+Z", "H")
    assert "the latest 1 of 2" in trustee.reads(trustee.dialog())
    trustee.press("Escape")
    trustee.commands.run("all-history")
    assert "the latest 1 of 4" in trustee.reads(trustee.dialog())
