"""A trustee with a screen reader: every control of every page and dialog has a name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QWidget

from tests.contests import entry, write_log
from tests.judging.wire import MODEL, serving
from tests.ui.driving import click, follow, go, panel_reads, proof, remote, section
from tests.ui.test_judging import quoted
from workbench.ui.kit.screen import ScreenView
from workbench.ui.live import picker

WITHOUT_DOTS = ("keys", "palette", "history", "all-history", "problems", "consults")


def unnamed(root):
    controls = (
        each
        for each in root.findChildren(QWidget)
        if each.isVisibleTo(root) and not each.focusProxy() and not each.inherits("QTableCornerButton")
        if isinstance(each, QAbstractButton | ScreenView) or each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    )
    return [
        f"{type(each).__name__} in {type(each.parent()).__name__}"
        for each in controls
        if not QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name).strip()
    ]


def dismiss(trustee):
    """Check the dialog that opens, and close it. Qt's own for choosing files is not ours to name."""
    dialog = trustee.dialog()
    trustee.wait(lambda: trustee.session.jobs.idle)
    assert dialog.windowTitle()
    assert isinstance(dialog, QFileDialog) or not unnamed(dialog), dialog.windowTitle()
    dialog.reject()


def test_every_dialog_that_a_command_opens(sit_down, sample):
    (sample / "judges" / "outside.md").write_text("- run-1 F2: CONFIRMED\n- run-2, the blue thing: CONFIRMED\n")
    trustee = sit_down(sample)
    commands = [(table, each) for table in trustee.window.tables() for each in table]
    opening = [(table, each) for table, each in commands if each.title.endswith("…") or each.id in WITHOUT_DOTS]
    assert {each.id for _, each in opening if not each.enabled()} == {"element-menu"}
    for table, command in opening:
        if command.enabled() and command.id != "rerun-all":  # It opens the dialog of `device`, once there is a check.
            table.run(command.id)
            dismiss(trustee)


def test_every_page_and_pane(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-1/F1")
    trustee.page.queue.field.setText("run")
    trustee.window.banner.report(OSError("The disk is full."))
    trustee.commands.run("unblind")
    trustee.dialog().accept()

    def look(title):
        trustee.wait(lambda: trustee.page.tabs.tabText(trustee.page.tabs.currentIndex()).startswith(title))
        trustee.wait_until_ready()
        assert not unnamed(trustee.window), title

    for keys, title in ((["Down"], "Finding"), (["L"], "Log"), (["Shift+U"], "Warnings"), (["G"], "Value")):
        trustee.press(*keys)
        look(title)
    follow(trustee.page.card, "qml/")
    look("Source")
    trustee.press("Ctrl+F")
    trustee.type("cash")
    look("Search")
    for key in ("Ctrl+2", "Ctrl+3"):
        trustee.press(key)
        trustee.wait(trustee.window.workspace.currentWidget().body.isVisible)
        assert not unnamed(trustee.window), key
    trustee.window.welcome()
    assert not unnamed(trustee.window)


def test_the_live_device_and_its_dialogs(sit_down, sample):
    trustee = sit_down(sample)
    go(trustee, "run-1/F2")
    trustee.press("T")
    dismiss(trustee)
    trustee.press("R")
    panel_reads(trustee, "Same as market")
    trustee.press("E")
    click(trustee, "NIMB")
    trustee.wait(lambda: "Added to the check" in trustee.window.status.notice.text())
    remote(trustee).panel.more.click()
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions() if each.text().startswith("Expect a text")).trigger()
    menu.close()
    dismiss(trustee)
    trustee.press("Return")
    assert not unnamed(trustee.dialog())
    trustee.dialog().accept()
    proof(trustee)
    assert not unnamed(trustee.window)
    follow(section(trustee), "Open")
    dismiss(trustee)
    picker.ask_consent(trustee.window, ["Replace the app’s data"], lambda: None)
    dismiss(trustee)
    picker.offer_data_back("A phone", lambda _: None)
    assert not unnamed(QApplication.activeModalWidget())
    QApplication.activeModalWidget().reject()


def test_second_opinions_and_an_orphan(sit_down, contest, cli, monkeypatch):
    cli("label", contest, "run-2/F2", "real")
    write_log(contest / "run-2", entry(1, "Days skip weekends", "order"))
    with serving(monkeypatch):
        trustee = sit_down(contest)
        trustee.press("Ctrl+J")
        dialog = quoted(trustee, MODEL, "claude-sonnet-5-5")
        assert not unnamed(dialog)
        dialog.ok.click()
        trustee.wait(lambda: "Your decision now" in trustee.reads())
        dismiss(trustee)
    trustee.page.queue.list.entered_row.emit(trustee.page.queue.list.rows[1])
    dismiss(trustee)
