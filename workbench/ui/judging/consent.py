"""The one dialog in which money is agreed to: who is asked, what leaves the machine, the estimate and the cap."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import cast, get_args

from markupsafe import Markup
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QMenu, QWidget

from workbench.base import prices, settings
from workbench.base.errors import WorkbenchError, explain
from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.judging.credentials import keep_key
from workbench.judging.seats import CURRENT, DEFAULT_EFFORT, Effort, agents
from workbench.judging.task import Quote, Task, read_cap
from workbench.operations.judging import Offer, Terms, make_offer
from workbench.operations.source import source_folder
from workbench.ui.jobs import Job
from workbench.ui.kit import markup
from workbench.ui.kit.controls import Tool, named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.focus import ENTER
from workbench.ui.kit.layout import Part, row, scrolling
from workbench.ui.kit.markup import heading, link, literal, paragraph, strong, tinted
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace

TYPING_MS = 350
Plan = Callable[[Terms], Task]  # It runs in another process.


class ConsentDialog(Dialog):
    """`plan` is asked afresh after every change, and `send` gets exactly the task that was shown."""

    def __init__(
        self,
        workspace: Workspace,
        title: str,
        plan: Callable[[], Plan],
        send: Callable[[Offer, Decimal | None], object],
        *,
        hint: str,
        above: Sequence[Part] = (),
        rows: Sequence[tuple[str, QWidget]] = (),
        batches: bool = True,
        reads_source: bool = True,
    ) -> None:
        self._session, self._plan, self._send, self._hint = workspace.session, plan, send, hint
        self._offer: Offer | None = None
        self._asking: Job | None = None
        self._batch: bool | None = None if batches else False
        self.models = named(QLineEdit(settings.read("models", str, "", title), placeholderText=hint), "Models")
        self.effort = named(QComboBox(), "Effort")
        self.effort.addItems(get_args(Effort))
        self.effort.setCurrentText(settings.read("effort", str, DEFAULT_EFFORT))
        self.batch, self.retry = QCheckBox("Batch, at half price"), QCheckBox("Retry unanswered")
        self._folder = source_folder(self._session.review.contest) if reads_source else None
        self.source = QCheckBox("Share the source")
        self.source.setChecked(bool(self._folder))
        self.summary, self.obstacle = RichText(), RichText()
        self.cap = named(QLineEdit(placeholderText="Dollars"), "Spending cap")
        self.cap.setFixedWidth(84)
        self.key = named(QLineEdit(placeholderText="It is kept in the system keyring"), "API key")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self._form, self._money = QFormLayout(), QFormLayout()
        self._form.addRow("Models", row(self.models, self._model_menu()))
        self._form.addRow("Effort", row(self.effort, self.source, self.batch, self.retry, None, spacing=14))
        for label, field in rows:
            self._form.addRow(label, field)
        self._money.addRow("API key", self.key)
        self._money.addRow("Spend at most  $", spending := row(self.cap, self.obstacle, spacing=10))
        spending.setStretch(1, 1)
        super().__init__(
            workspace, title, *above, self._form, area := scrolling(self.summary), self._money, accept="Send"
        )
        area.setMinimumHeight(150)
        self._money.setRowVisible(self.key, False)
        self.source.setVisible(bool(self._folder))
        self.batch.setVisible(batches)
        self.retry.hide()
        self.prefer(720, 700 if above else 490 + 30 * len(rows))
        self._later = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._later.timeout.connect(self._ask)
        for signal in (self.models.textChanged, self.effort.activated, self.retry.toggled, self.source.toggled):
            signal.connect(self.changed)
        self.batch.clicked.connect(self._choose_batch)
        self.cap.textChanged.connect(self._check)
        self.key.textChanged.connect(self._check)
        self.summary.followed.connect(self._edit_prices)
        self.finished.connect(self._drop)
        self._ask()

    def _model_menu(self) -> Tool:
        tool = named(Tool("Add ▾"), "Add a model")
        tool.setMenu(menu := QMenu(tool))

        def fill() -> None:
            menu.clear()
            for name in dict.fromkeys((*CURRENT, *prices.table().models, *agents())):
                menu.addAction(name.replace("&", "&&"), partial(add, name))

        def add(name: str) -> None:
            self.models.setText(", ".join([*self._names(), name]))

        menu.aboutToShow.connect(fill)
        return tool

    def _names(self) -> list[str]:
        return re.findall(r"[^\s,;]+", self.models.text())

    def _choose_batch(self, batch: bool) -> None:
        self._batch = batch
        self.changed()

    def _edit_prices(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(prices.make_own_file()))
        self.summary.say(tinted("muted", f"Edit {prices.own_file()}, and then open this again."))
        self._drop()

    def _drop(self) -> None:
        self._offer = None
        self._later.stop()
        if self._asking:
            self._asking.cancel()
        self._check()

    def changed(self) -> None:
        self._drop()
        self._later.start()

    def _ask(self) -> None:
        self._drop()
        if not self._names():
            self.summary.say(paragraph(f"{self._hint}. Nothing is sent until you press Send.", "muted"))
            return
        folder = self._folder if self.source.isChecked() else None
        terms = Terms(
            self._names(), cast(Effort, self.effort.currentText()), folder, self._batch, self.retry.isChecked()
        )
        self.summary.say(paragraph("Working out what would be sent…", "muted"))
        self._asking = self._session.jobs.compute(make_offer, self._plan(), terms, done=self._show, failed=self._refuse)

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, WorkbenchError | OSError):
            self.summary.say(paragraph(literal(explain(error)), "warning"))
        else:
            self._session.failed.emit(error)

    def _show(self, offer: Offer) -> None:
        self._offer, quote = offer, offer.quote
        self.summary.say(markup.page(_described(quote)))
        self.batch.setChecked(quote.batch)
        self.retry.setVisible(bool(quote.failed) or self.retry.isChecked())
        self._money.setRowVisible(self.key, offer.lacks_key)
        if not self.cap.isModified():
            self.cap.setText(str(quote.suggested_cap))
        self._check()

    def _check(self) -> None:
        offer, obstacle = self._offer, ""
        try:
            if offer:
                offer.quote.check(read_cap(self.cap.text()))
        except WorkbenchError as error:
            obstacle = str(error)
        self.obstacle.say(tinted("warning small", obstacle))
        self.ok.setEnabled(bool(offer and not obstacle and (self.key.text() or not offer.lacks_key)))
        self.ok.setText("Go on" if offer and not offer.quote.calls else "Send")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter at the end of a field must not spend money."""
        if event.key() not in ENTER:
            super().keyPressEvent(event)

    def accept(self) -> None:
        if offer := self._offer:
            self.ok.setEnabled(False)
            key, cap = self.key.text() if offer.lacks_key else "", read_cap(self.cap.text())
            self._asking = self._session.jobs.wait(
                lambda: keep_key(key) if key else None,
                lambda _: self._go(offer, cap),
                lambda error: self.obstacle.say(tinted("warning small", explain(error))),
            )

    def _go(self, offer: Offer, cap: Decimal | None) -> None:
        settings.write("models", self.models.text(), self.windowTitle())
        settings.write("effort", self.effort.currentText())
        super().accept()
        self._send(offer, cap)


def _described(quote: Quote) -> Iterator[Markup]:
    if quote.calls:
        yield paragraph(f"{counted(quote.calls, 'call')}, estimated cost {quote.estimated}", "title")
        cells = Markup(
            '<tr><td>{}</td><td class="muted">{}</td><td class="muted">{}</td><td align="right">{}</td></tr>'
        )
        lines = (
            cells.format(strong(each.seat), f"to {each.to}", counted(each.calls, "call"), dollars(each.estimate))
            for each in quote.seats
        )
        yield Markup('<table width="100%" cellpadding="1" style="margin-top: 6px">{}</table>').format(
            markup.page(lines)
        )
        yield paragraph(f"Prices are of {quote.prices}. " + link("Edit them", "prices"), "muted small")
        yield heading("What leaves this machine")
        yield from (paragraph(literal(line)) for line in quote.leaving())
    else:
        yield paragraph("There is nothing new to ask", "title")
    if remarks := list(quote.remarks()):
        yield heading("Bear in mind")
        yield from (paragraph(literal(line)) for line in remarks)
