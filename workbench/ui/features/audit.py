"""Warnings on the card, in the queue, on the timeline, over the screenshot and in a list."""

from collections.abc import Iterator

from workbench.audit.warning import AuditWarning
from workbench.evidence.models import Run
from workbench.operations.warnings import Entry
from workbench.review.items import Item
from workbench.ui.auditing.auditor import Auditor
from workbench.ui.auditing.listing import Listing
from workbench.ui.auditing.notes import Notes, dismiss, make_finding
from workbench.ui.auditing.overlay import Overlay
from workbench.ui.commands import Command
from workbench.ui.digging.tools import back_to_card
from workbench.ui.panels.lanes import Lane, Mark, side_by_side
from workbench.ui.workspace import Workspace


def install(workspace: Workspace) -> None:
    session, selection, page = workspace.session, workspace.session.selection, workspace.page
    auditor, overlay = Auditor.of(session), Overlay(workspace)
    notes, listing = Notes(workspace, (0, 10, 0, 0)), Listing(workspace)

    def on_card() -> list[Entry]:
        """The finding's, or with no finding in sight, the run's own."""
        if selection.key:
            return auditor.of_finding.get(selection.key, [])
        return [entry for entry in auditor.of_run.get(selection.run.id, ()) if not entry.key]

    def tags(item: Item) -> list[tuple[str, str]]:
        return [(f"⚠ {len(found)}", "warning")] if (found := auditor.of_finding.get(item.key)) else []

    def sightings(run: Run) -> Iterator[tuple[str, tuple[Entry, AuditWarning]]]:
        for entry in auditor.of_run.get(run.id, ()) if run.captures else ():
            warning = next(each for each in entry.sightings if each.run == run.id)
            item = session.review.items.get(entry.key or "")
            cited = item.finding.captures if item else ()
            yield warning.capture or (cited[0] if cited else run.captures[0].id), (entry, warning)

    def marks(run: Run) -> list[Mark]:
        items = session.review.items
        return [
            Mark(place, f"{warning.headline}: {entry.message}", "warning", entry.key if entry.key in items else None)
            for place, (entry, warning) in side_by_side(session.review, run, sightings(run))
        ]

    def show() -> None:
        notes.show_entries(on_card())
        count = sum(entry.subject not in auditor.dismissed for entry in auditor.entries)
        page.tabs.setTabText(page.tabs.indexOf(listing), f"Warnings {count:,}" if count else "Warnings")
        page.queue.list.viewport().update()
        if page.timeline.axis:
            page.timeline.axis.outdate()

    def switch() -> None:
        if listing.isVisible():
            back_to_card(workspace)
        else:
            page.tabs.setCurrentWidget(listing)
            listing.list.setFocus()

    def in_hand() -> Entry | None:
        return listing.list.current if listing.isVisible() else next(iter(on_card()), None)

    def adopt() -> None:
        if chosen := overlay.chosen():
            make_finding(workspace, *chosen)

    def put_away() -> None:
        if entry := in_hand():
            dismiss(workspace, entry, entry.subject not in auditor.dismissed)

    page.card.add_section(notes, 10)
    page.tabs.addTab(listing, "Warnings")
    page.timeline.lanes.append(Lane("Warnings", marks, "t1", 9))
    session.taggers.append(tags)
    page.commands.add(
        Command("warnings", "Tools", "Switch between the finding and the list of warnings", switch, "Shift+U"),
        Command(
            "screen-warnings", "Tools", "Mark warnings on screens", overlay.toggle, "O", checked=lambda: overlay.on
        ),
        Command("make-finding", "Tools", "Make this screen’s warning a finding", adopt, "U", overlay.chosen),
        Command("dismiss-warning", "Tools", "Dismiss the warning", put_away, "Shift+O", in_hand),
    )
    workspace.bench.changed.connect(lambda: notes.show_entries(on_card()))
    auditor.changed.connect(show)
    auditor.twins_found.connect(workspace.bench.keep_twins)
    auditor.start()
