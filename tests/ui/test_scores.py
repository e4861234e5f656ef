import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.contests import entry, write_log
from workbench.ui.kit.dialog import Picker


@pytest.fixture
def named(contest):
    who = {"run-1": {"stack": "<b>Heron</b>", "driver": "wires", "nudges": 2}, "run-2": {"stack": "Plover"}}
    (contest / "identities.json").write_text(json.dumps(who))
    return contest


def turn(trustee, key):
    trustee.press(key)
    return worked_out(trustee)


def worked_out(trustee):
    page = trustee.window.workspace.currentWidget()
    trustee.wait(lambda: page.up_to_date and page.body.isVisible())
    return page


def cells(table, title):
    column = [each.title for each in table.columns].index(title)
    return [table.cell(row, column).text for row in range(table.rows)]


def click(table, row, title):
    index = table.model().index(row, [each.title for each in table.columns].index(title))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center())


def test_the_scoreboard_follows_the_labels(sit_down, contest):
    trustee = sit_down(contest)
    page = turn(trustee, "Ctrl+2")
    assert cells(page.table, "Net could be") == ["0 to +2", "0 to +2"]
    assert "The ranking can still change" in trustee.reads(page)
    trustee.press("Ctrl+1", "2")
    assert page.up_to_date  # Out of sight, it computes nothing.
    turn(trustee, "Ctrl+2")
    assert (cells(page.table, "Run"), cells(page.table, "Net")) == (["1. run-2", "2. run-1"], ["+1", "0"])
    turn(trustee, "Ctrl+Z")
    assert cells(page.table, "Net") == ["+1", "+1"]


def test_a_number_opens_its_findings_and_goes_to_one(sit_down, contest):
    trustee = sit_down(contest)
    page = turn(trustee, "Ctrl+2")
    click(page.table, 1, "Real bugs")
    assert [item.finding.address for item in trustee.dialog(Picker).list.rows] == ["run-2/F2"]
    trustee.press("Return")
    assert trustee.page.isVisible()
    assert trustee.finding == "run-2/F2"


def test_the_grid_heads_each_family_and_the_heading_opens_its_findings(sit_down, contest, cli, tmp_path):
    (tmp_path / "labels.csv").write_text("finding,verdict,family\nrun-1/F2,real,dates\nrun-2/F1,real,dates")
    cli("import", contest, tmp_path / "labels.csv")
    trustee = sit_down(contest)
    grid = turn(trustee, "Ctrl+2").grid
    assert cells(grid, "Bug")[::3] == ["Family: dates", "In no family"]
    assert cells(grid, "Status") == ["", "confirmed", "confirmed", "", "provisional", "provisional"]
    click(grid, 0, "Bug")
    assert [item.finding.address for item in trustee.dialog(Picker).list.rows] == ["run-1/F2", "run-2/F1"]


def test_unblinding_asks_first_and_then_shows_the_stacks(sit_down, named):
    trustee = sit_down(named)
    page = turn(trustee, "Ctrl+2")
    page.unblind.click()
    trustee.dialog().reject()
    assert not trustee.session.review.unblinded("trustee")
    assert not page.switch.isVisible()
    assert not page.effort.isVisible()
    assert page.table.cell(0, 0).below == ""
    page.unblind.click()
    trustee.dialog().accept()
    worked_out(trustee).switch.buttons["Stacks"].click()
    worked_out(trustee)
    assert cells(page.effort, "Stack") == ["<b>Heron</b>", "Plover"]
    assert cells(page.effort, "Driver") == ["wires", "–"]
    trustee.press("Ctrl+1", "1")
    assert trustee.session.review.find("run-1/F2").label.ruling.identities_shown
    turn(trustee, "Ctrl+2")
    assert "<b>Heron</b> finds 100%" in trustee.reads(page)


def test_hidden_votes_are_not_given_away_until_a_click(sit_down, contest):
    trustee = sit_down(contest)
    page = turn(trustee, "Ctrl+2")
    trustee.press("Ctrl+1", "V")
    trustee.window.workspace.tabs.setCurrentIndex(1)
    assert not page.table.isVisible()  # Not even for the moment that the new figures take.
    worked_out(trustee)
    assert (cells(page.table, "Net"), page.grid.rows) == (["0", "0"], 0)
    assert "0 findings with every vote" in trustee.reads(turn(trustee, "Ctrl+3"))
    turn(trustee, "Ctrl+2").notice.linkActivated.emit("command/hide-votes")
    assert cells(worked_out(trustee).table, "Net") == ["+1", "+1"]


def test_judges_are_graded_and_their_mistakes_come_first(sit_down, contest, cli):
    cli("label", contest, "run-1/F1", "real")
    cli("label", contest, "run-1/F2", "not-a-bug")
    trustee = sit_down(contest)
    page = turn(trustee, "Ctrl+3")
    assert cells(page.table, "Judge") == ["judge-3", "judge-1", "judge-2", "The majority"]
    assert cells(page.table, "Accuracy") == ["100%", "50%", "50%", "50%"]
    assert "1 of 2 contested findings and 1 of 2 unanimous" in trustee.reads(page)
    page.switch.buttons["Methods"].click()
    assert cells(page.table, "Method") == ["Re-observe", "The majority"]
    click(page.table, 0, "Accuracy")
    assert [item.finding.address for item in trustee.dialog(Picker).list.rows] == ["run-1/F2", "run-1/F1"]


def test_the_sides_of_the_comparison_can_be_swapped_and_an_unfinished_run_left_out(sit_down, contest):
    trustee = sit_down(contest)
    trustee.press("1")
    page = turn(trustee, "Ctrl+2")
    assert cells(page.comparison.gaps, "Gap, in points")[0] == "+100"
    (menu := page.comparison.choosers[0].menu()).aboutToShow.emit()
    menu.actions()[1].trigger()
    assert cells(worked_out(trustee).comparison.gaps, "Gap, in points")[0] == "−100"
    trustee.press("Ctrl+1")
    trustee.page.commands.run("unfinished")
    assert "run-2 did not finish" in trustee.reads(turn(trustee, "Ctrl+2"))


def test_a_finding_is_given_its_ticket(sit_down, contest):
    trustee = sit_down(contest)
    trustee.page.commands.run("ticket")
    trustee.dialog()
    trustee.type("APP-7")
    trustee.press("Return")
    assert trustee.session.review.ledger.latest("ticket", trustee.selection.key, str) == "APP-7"


def test_a_lone_run_with_no_judges_has_both_pages(sit_down, tmp_path):
    write_log(tmp_path / "run", entry(1, "Price shows zero"))
    trustee = sit_down(tmp_path / "run")
    assert "No bug stands as real yet" in trustee.reads(turn(trustee, "Ctrl+2"))
    assert "No judge has voted" in trustee.reads(turn(trustee, "Ctrl+3"))


def test_a_dot_of_a_plot_opens_its_findings(sit_down, contest):
    trustee = sit_down(contest)
    dots = turn(trustee, "Ctrl+2").plot.dots
    view = dots.getViewWidget()
    place = view.mapFromScene(dots.mapToScene(dots.points()[-1].pos()))
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert [item.finding.address for item in trustee.dialog(Picker).list.rows] == ["run-2/F2"]
