"""A task that has been agreed to, shown in the header while the trustee goes on reviewing."""

import tempfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from PySide6.QtCore import QTimer

from workbench.judging.purse import Sum
from workbench.judging.runner import Outcome, Progress, perform
from workbench.operations.judging import Offer
from workbench.ui.kit import markup
from workbench.ui.kit.controls import button
from workbench.ui.kit.dialog import Dialog, show_text
from workbench.ui.kit.markup import dotted, heading, link, literal, paragraph, tinted
from workbench.ui.kit.text import RIGHT, RichText, set_tip
from workbench.ui.workspace import Workspace

FAULTS_SHOWN = 100


class Running(RichText):
    """`keep` takes in the answers, however the task ended, and returns what to add to the account of it."""

    def __init__(
        self, workspace: Workspace, name: str, offer: Offer, cap: Decimal | None, keep: Callable[[Outcome], list[str]]
    ) -> None:
        super().__init__(wrap=False)
        self._workspace, self._name, self._keep, self._account = workspace, name, keep, ""
        # Cancelling a job kills it, which would lose replies that are being paid for. A file asks it to stop.
        self._scratch = tempfile.TemporaryDirectory(prefix="workbench-")
        self._stop = Path(self._scratch.name, "stop")
        for earlier in workspace.header.findChildren(Running):
            if earlier._account:
                earlier.deleteLater()
        self.setAlignment(RIGHT)
        workspace.tools.insertWidget(0, self)
        self._leave: Callable[[], object] | None = None  # What the trustee is waiting to do.
        workspace.holds.append(self._ask_before)
        workspace.session.closing.connect(self._tidy)
        self.followed.connect(self.follow)
        self._advance(Progress(0, offer.quote.calls + offer.quote.in_batches, Sum()))
        order = offer.task, offer.quote, cap, self._stop.exists
        workspace.session.jobs.compute(perform, *order, progress=self._advance, failed=self._fail)

    def _tidy(self) -> None:
        self._scratch.cleanup()
        self._let_go()

    def _let_go(self) -> None:
        if self._ask_before in self._workspace.holds:
            self._workspace.holds.remove(self._ask_before)
        if leave := self._leave:
            self._leave = None
            QTimer.singleShot(0, self._workspace, leave)

    def _ask_before(self, leave: Callable[[], object]) -> None:
        def wait() -> None:
            self._leave = leave
            if self._ask_before in self._workspace.holds:
                self._stop.touch()
                self._workspace.session.said.emit("Leaving once the replies on their way are in…")
            else:  # It ended while the question was up.
                self._let_go()

        def abandon() -> None:
            dialog.reject()
            self._leave = leave
            self._let_go()

        about = paragraph("Calls to the models are under way.", "strong") + paragraph(
            "They are paid for even if you leave now. If you wait, nothing more is sent and their replies are kept."
        )
        dialog = Dialog(self._workspace, f"{self._name} is running", RichText(about), accept="Wait, then leave")
        dialog.buttons.addButton(button("Leave now", abandon), dialog.buttons.ButtonRole.DestructiveRole)
        dialog.accepted.connect(wait)
        dialog.open()

    def _advance(self, step: Progress | Outcome) -> None:
        if isinstance(step, Outcome):
            self._end(step)
            return
        stop = "stopping…" if self._stop.exists() else link("Stop", "stop")
        spent = str(step.spent) if step.spent.whole else "cost unknown"
        self.say(tinted("muted", dotted([f"{self._name} {step.done:,}/{step.total:,}", spent, stop])))
        set_tip(self, str(step))

    def _end(self, outcome: Outcome) -> None:
        self._tidy()
        lines = [outcome.stopped, *self._keep(outcome)]
        lines += ["Start it again to go on. Nothing is paid for twice."] * bool(outcome.left)
        parts = [paragraph(str(outcome), "strong"), *(paragraph(literal(line), "spaced") for line in lines if line)]
        if outcome.failed:
            parts.append(heading("No answer", "Start it again to retry these."))
        for fault in outcome.failed[:FAULTS_SHOWN]:
            parts.append(paragraph(tinted("muted", f"{fault.seat} on {fault.about}. ") + literal(fault.cause)))
        self._account = markup.page(parts)
        self._workspace.session.said.emit(f"{self._name}: {outcome} {outcome.stopped}".strip())
        whole = not (outcome.failed or outcome.left)
        self.say(link(f"{self._name} done" if whole else f"⚠ {self._name} unfinished", "account"))
        set_tip(self, str(outcome))

    def _fail(self, error: Exception) -> None:
        self._leave = None  # Or the window would close on the reason.
        self._tidy()
        self._workspace.session.failed.emit(error)
        self.deleteLater()

    def follow(self, target: tuple[str, ...]) -> None:
        if target == ("stop",):
            self._stop.touch()
        else:
            show_text(self._workspace, self._name, self._account)
            self.deleteLater()
