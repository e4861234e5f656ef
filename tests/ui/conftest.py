"""UI tests press real keys on a real window."""

import threading

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeySequence, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel, QLineEdit

from workbench.ui.kit import theme
from workbench.ui.window import Window, open_desk

PATIENCE = 30_000


@pytest.fixture(scope="session")
def styled(qapp):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    theme.install(qapp)
    theme.apply()


class Trustee:
    """Someone at the window."""

    def __init__(self, qtbot, path, url=None):
        self.qtbot = qtbot
        self.window = Window(url)
        self.window.resize(1280, 720)
        self.window.show_desk(open_desk(path, url), path)
        self.window.show()
        self.focus(self.window)
        self.wait_until_ready()

    def __getattr__(self, name):
        """`session`, `bench`, `page` and the rest of the workspace."""
        return getattr(self.window.workspace, name)

    @property
    def selection(self):
        return self.session.selection

    @property
    def finding(self):
        return self.selection.item and self.selection.item.finding.address

    @property
    def capture(self):
        return self.selection.capture.id

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait_until_ready(self):
        self.wait(lambda: self.page.timeline.axis and self.session.jobs.idle)
        self.settle()

    def settle(self):
        with self.qtbot.waitSignal(self.selection.settled, timeout=PATIENCE):
            self.selection.settle_soon()

    def focus(self, window):
        window.activateWindow()
        self.wait(lambda: QApplication.activeWindow() is window)

    def press(self, *keys):
        if not self.dialogs():
            self.focus(self.window)
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
        if self.window.workspace and not self.session.leave:  # Or it may close before it has settled.
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, view, x, y):
        """On a screen view, in the tree's units."""
        place = view.placement()
        point = place.topLeft() + QPointF(x, y) * (place.width() / view.units.width())
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=point.toPoint())

    def dialogs(self, kind=QDialog):
        return [each for each in self.window.findChildren(kind) if each.isVisible()]

    def dialog(self, kind=QDialog):
        """The dialog that is open, with the keyboard."""
        self.wait(lambda: self.dialogs(kind))
        self.focus(dialog := self.dialogs(kind)[-1])
        return dialog

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def reads(self, widget=None):
        """The words in sight in a widget's labels."""
        widget = widget or self.window
        labels = [each for each in (widget, *widget.findChildren(QLabel)) if isinstance(each, QLabel)]
        return "\n".join(
            QTextDocumentFragment.fromHtml(each.text()).toPlainText()
            if each.textFormat() == Qt.TextFormat.RichText
            else each.text()
            for each in labels
            if each.isVisible()
        )

    def quit(self):
        if self.window.isVisible():
            self.window.close()
            if self.window.workspace and self.session.leave:
                self.wait(lambda: not self.window.isVisible())


@pytest.fixture
def sit_down(styled, qtbot):
    """Opens the window on a path, and returns the `Trustee` at it."""
    trustees = []

    def sit(path, url=None):
        trustees.append(Trustee(qtbot, path, url))
        return trustees[-1]

    yield sit
    for trustee in trustees:
        trustee.quit()
        trustee.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("job")]
