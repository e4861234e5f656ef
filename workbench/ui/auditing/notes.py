"""A warning in words with what can be done about it, and the doing of that."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from workbench.audit.warning import AuditWarning
from workbench.operations.warnings import DISMISSAL, Entry
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.dialogs import add_finding
from workbench.ui.digging.tools import back_to_card, show_element, use
from workbench.ui.kit import markup
from workbench.ui.kit.layout import Panel, column, frame
from workbench.ui.kit.markup import dotted, link, paragraph, strong, tinted
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace

MOST_SHOWN = 6
# The command that would settle a warning, by its code.
CHECKS = {
    "never-scrolled": ("scroll-and-see", "Scroll and see"),
    "tap-missed": ("tap-properly", "Tap it properly"),
    "bad-arithmetic": ("math-check", "Math-check"),
    "no-method": ("replay", "Replay"),
}
_ROW = Markup(
    '<table width="100%" cellspacing="0" style="margin-top: {}px"><tr><td>{}</td><td align="right">{}</td></tr></table>'
)


def go_to(workspace: Workspace, entry: Entry, warning: AuditWarning) -> None:
    session, selection = workspace.session, workspace.session.selection
    if warning.run not in session.review.runs:
        return
    if entry.key in session.review.items:
        selection.go_to_finding(entry.key)
    elif selection.item or selection.run.id != warning.run:
        selection.go_to_run(warning.run)
    if warning.capture:
        show_element(session, warning.run, warning.capture, warning.element)


def make_finding(workspace: Workspace, entry: Entry, warning: AuditWarning) -> None:
    go_to(workspace, entry, warning)
    add_finding.add(workspace, warning.message.removesuffix("."), warning.message, workspace.session.selection.spot)
    back_to_card(workspace)


def dismiss(workspace: Workspace, entry: Entry, dismissed: bool = True) -> None:
    name = f"{'Dismiss' if dismissed else 'Bring back'} the warning “{entry.warning.headline}”"
    workspace.session.write(name, lambda pen: [pen.set(DISMISSAL, entry.subject, dismissed or None)])


class Notes(Panel):
    """Out of sight while it has no warning to show."""

    def __init__(self, workspace: Workspace, margins: tuple[int, int, int, int]) -> None:
        super().__init__("")
        self._workspace, self._auditor = workspace, Auditor.of(workspace.session)
        self._shown: dict[str, Entry] = {}
        self.text = RichText()
        self.text.followed.connect(self.follow)
        self.setLayout(column(frame("callout", column(self.text, margins=(10, 6, 10, 8))), margins=margins))
        self.hide()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._shown = {entry.subject: entry for entry in entries[:MOST_SHOWN]}
        if entries:
            parts = [part for n, entry in enumerate(self._shown.values()) for part in self._note(entry, 7 * bool(n))]
            if len(entries) > MOST_SHOWN:
                parts.append(paragraph(f"The list of warnings has {len(entries) - MOST_SHOWN:,} more.", "muted small"))
            self.text.say(markup.page(parts))
        self.setVisible(bool(entries))

    def _note(self, entry: Entry, gap: int) -> Iterator[Markup]:
        warning, subject = entry.warning, entry.subject
        run = self._workspace.session.review.runs.get(warning.run)
        checkable = warning.code in CHECKS and entry.key and run and run.captures
        offer = (
            "Make it a finding" * entry.unreported
            or "Compare" * bool(warning.other)
            or "Open the source" * bool(warning.source)
            or (CHECKS[warning.code][1] if checkable else "")
        )
        undo = subject in self._auditor.dismissed
        offers = [
            offer and link(strong(offer), "settle", subject),
            link(tinted("muted small", "Bring back" if undo else "Dismiss"), "restore" if undo else "dismiss", subject),
        ]
        yield _ROW.format(gap, link(tinted("warning", strong(f"⚠ {warning.headline}")), "go", subject), dotted(offers))
        yield paragraph(markup.literal(entry.message), "small")

    def follow(self, target: tuple[str, ...]) -> None:
        workspace, entry = self._workspace, self._shown[target[1]]
        here = workspace.session.selection.run.id
        warning = next((each for each in entry.sightings if each.run == here), entry.warning)
        if target[0] in ("dismiss", "restore"):
            dismiss(workspace, entry, target[0] == "dismiss")
            return
        go_to(workspace, entry, warning)
        if target[0] == "go":
            return
        if warning.on_screen:
            make_finding(workspace, entry, warning)
        elif warning.other:
            use(workspace, "comparing", (warning.run, warning.other))
        elif warning.source:
            use(workspace, "source", warning.source)
        else:
            workspace.page.commands.run(CHECKS[warning.code][0])
