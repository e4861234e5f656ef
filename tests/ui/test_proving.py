from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from tests.contests import entry, write_log
from tests.labels import by_finding
from tests.ui.driving import click, follow, go, panel_reads, proof, remote, section
from tests.ui.test_names import dismiss
from workbench.ui.live.meaning import MeaningChoice


def test_scroll_and_see_is_one_key_and_its_check_can_be_saved_and_rerun(sit_down, sample, cli, tmp_path):
    trustee = sit_down(sample)
    trustee.press("S")
    kept = proof(trustee)
    assert (kept.result, kept.shows, kept.device, len(kept.shots)) == ("holds", "no-bug", "practice", 2)
    follow(section(trustee), "Save the check")
    trustee.choose_file(tmp_path / "stars.yaml")
    assert (tmp_path / "stars.yaml").read_text(encoding="utf-8") == kept.check
    follow(section(trustee), "Rerun")
    assert proof(trustee, 2).steps[-1] == kept.steps[-1]
    trustee.wait(lambda: not remote(trustee).doing)
    trustee.press("Return", "Return")  # The check has left the screen scrolled.
    assert proof(trustee, 3).check.count("do: tap") == 3, "a proof after a rerun knows the way there"
    follow(section(trustee), "Rerun")
    assert proof(trustee, 4).result == "holds"
    trustee.press(*["Ctrl+Z"] * 2, "1")
    assert by_finding(cli, sample)["run-5/F2"]["basis"] == "unproven", "a proof of the opposite proves nothing"


def test_tap_it_properly_finds_the_button_that_the_agent_missed(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-6/F2")
    trustee.press("T")
    assert proof(trustee).why == "“Buy” responds to a tap on its centre: The screen changed."


def test_a_clicked_expectation_shows_on_a_new_build_that_the_bug_is_fixed(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-2/F2")
    trustee.press("R")
    panel_reads(trustee, "Same as portfolio")
    trustee.press("E")
    click(trustee, "−$0.00")
    trustee.wait(lambda: "Added to the check" in trustee.window.status.notice.text())
    trustee.press("Return")
    trustee.dialog().findChild(MeaningChoice).buttons["bug"].click()
    trustee.dialog().accept()
    assert proof(trustee).shows == "bug"

    trustee.page.commands.run("rerun-all")
    trustee.dialog().findChild(QLineEdit).setText("practice:fixed")
    trustee.dialog().accept()
    assert proof(trustee, 2).shows == "no-bug"
    assert "Fixed · run-2/F2" in trustee.reads(trustee.dialog())
    assert not remote(trustee).line


def choose(trustee, text, entry):
    """From the menu of an element on the live screen."""
    view = remote(trustee).view
    view.asked.emit(next(node for node in view.tree.nodes if node.text == text))
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions() if each.text().startswith(entry)).trigger()
    menu.close()
    trustee.wait(lambda: not remote(trustee).line.waiting)


def test_live_numbers_make_a_sum_and_a_slip_can_be_forgotten(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-5/F4")
    trustee.press("R")
    panel_reads(trustee, "Same as portfolio")
    choose(trustee, "$535.50", "Expect it not")
    choose(trustee, "$535.50", "Forget")
    choose(trustee, "$9,496.00", "Pick its number")
    choose(trustee, "$9,496.00", "Expect a sum")
    assert "a is from “$9,496.00”" in trustee.reads(trustee.dialog())
    trustee.dialog().findChild(QLineEdit).setText("a + 4 = 9500")
    trustee.dialog().accept()
    trustee.wait(lambda: not remote(trustee).line.waiting)
    trustee.press("Return")
    trustee.dialog().accept()
    assert proof(trustee).why == "a + 4 = 9500: The left side is 9,500.00 and the right is 9,500.00."


def test_a_proof_is_not_kept_for_another_runs_finding(sit_down, sample):
    trustee = sit_down(sample)
    trustee.press("R")
    panel_reads(trustee, "Same as briefing")
    go(trustee, "run-6/F2")
    trustee.press("Shift+L", "Return")
    trustee.wait(lambda: "Replay run-6 first" in trustee.reads())
    assert not trustee.selection.item.proofs


def test_a_math_check_is_made_by_clicking_recorded_numbers(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-5/F4")
    follow(section(trustee), "Math-check")
    dialog = trustee.dialog()
    for number, sign in (("$9,496.00", "+"), ("$535.50", "="), ("$10,031.50", "")):
        assert not dialog.ok.isEnabled()
        click(trustee, number, dialog.view)
        if sign:
            dialog.signs[sign].click()
    dialog.ok.click()
    kept = proof(trustee)
    assert (kept.result, kept.device) == ("holds", "")
    assert kept.why == "a + b = c: The left side is 10,031.50 and the right is 10,031.50."


def test_a_source_check_is_made_from_the_cited_line(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-5/F3")
    follow(section(trustee), "Source-check")
    assert "has only" in trustee.reads(trustee.dialog())
    trustee.dialog().ok.click()
    assert proof(trustee).why.startswith("qml/Quotes.qml:214 contains “maximumWidth: 48”: No line")


def test_a_source_check_takes_a_judges_line_unless_votes_are_hidden(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-1/F1")
    for place in ("qml/Quotes.qml:25", ""):
        follow(section(trustee), "Source-check")
        assert trustee.dialog().findChild(QComboBox).currentText() == place
        trustee.dialog().reject()
        trustee.press("V")


def test_a_run_without_captures_offers_only_what_can_be_done(sit_down, tmp_path):
    write_log(tmp_path / "run", entry(1, "The total is NaN"))
    trustee = sit_down(tmp_path / "run")
    offers = trustee.reads(section(trustee)).splitlines()[1].split()
    assert " ".join(offers) == "Try it on a device (R) · Source-check · Challenge"
    assert not [each for each in trustee.page.commands if each.keys in ("S", "T") and each.enabled()]


def test_only_a_rerun_lets_a_challenge_withdraw_a_finding(sit_down, sample, cli, tmp_path):
    file = tmp_path / "challenge.yaml"
    file.write_text("by: judge-3\ncheck: {holds_means: no-bug, replay_to: briefing, steps: [scroll_to: 3★]}", "utf-8")
    cli("label", sample, "run-5/F2", "real")
    trustee = sit_down(sample)
    go(trustee, "run-5/F2")
    follow(section(trustee), "Challenge")
    trustee.dialog()
    trustee.type("judge-6")
    trustee.press("Tab")
    trustee.type("<b>Nobody</b> scrolled")
    trustee.dialog().ok.click()
    assert "<b>Nobody</b> scrolled\nIt brings no check" in trustee.reads(section(trustee))
    trustee.page.commands.run("import-challenges")
    trustee.choose_file(file)
    assert "Withdraw" not in trustee.reads(section(trustee))
    follow(section(trustee), "Read the check")
    dismiss(trustee)
    follow(section(trustee), "Rerun it")
    proof(trustee)
    assert trustee.selection.item.label.ruling.verdict == "real"
    follow(section(trustee), "Withdraw the finding")
    label = by_finding(cli, sample)["run-5/F2"]
    assert (label["verdict"], label["basis"]) == ("not-a-bug", "proven")
    trustee.press("H")
    assert all(each in trustee.reads(trustee.dialog()) for each in ("Real", "Not a bug"))
