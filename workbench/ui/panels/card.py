"""The current finding as a card: its four fields, its labels, its bug, and the panel's votes."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator

from markupsafe import Markup
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.evidence.models import FIELDS, Capture, Finding
from workbench.review.items import Item
from workbench.review.queue import minority_first
from workbench.review.words import shown
from workbench.ui.commands import Commands
from workbench.ui.kit import markup
from workbench.ui.kit.controls import named
from workbench.ui.kit.layout import Panel, column, scrolling
from workbench.ui.kit.markup import dotted, heading, link, literal, paragraph, strong, tinted
from workbench.ui.kit.text import RichText
from workbench.ui.kit.theme import VERDICTS
from workbench.ui.panels.prose import cited_names, prose
from workbench.ui.ruling import Bench
from workbench.ui.session import Session


class Card(Panel):
    """Links are ("capture", id), ("finding", key), ("command", id), or ("same" or "distinct", a twin's key)."""

    def __init__(self, session: Session, bench: Bench, commands: Commands) -> None:
        super().__init__()
        self._session, self._bench, self._commands = session, bench, commands
        self.fields, self.votes, self.links = RichText(), RichText(), RichText()
        self._sections, self._ranked = column(), dict[int, QWidget]()
        self._area = named(scrolling(self.fields, self._sections, self.votes, self.links), "Finding")
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # PgDown scrolls it from anywhere.
        self.setLayout(column(self._area))
        self.votes.setContentsMargins(0, 14, 0, 0)
        self.links.setContentsMargins(0, 14, 0, 0)
        for part in (self.fields, self.votes, self.links):
            part.followed.connect(self.follow)
        session.selection.finding_changed.connect(lambda: self._area.verticalScrollBar().setValue(0))
        bench.changed.connect(self._show)

    def add_section(self, section: QWidget, rank: int) -> None:
        """For other features. Sections stand between the fields and the votes, the lowest rank first."""
        self._ranked[rank] = section
        sections = [self._ranked[each] for each in sorted(self._ranked)]
        self._sections.insertWidget(sections.index(section), section)
        parts = (each for part in (self.fields, *sections, self.votes) for each in (part, *part.findChildren(QWidget)))
        for pair in itertools.pairwise(each for each in parts if each.focusPolicy() != Qt.FocusPolicy.NoFocus):
            self.setTabOrder(*pair)

    def follow(self, target: tuple[str, ...]) -> None:
        selection = self._session.selection
        match target:
            case ("capture", capture):
                selection.go(selection.run.id, capture)
            case ("finding", key):
                selection.go_to_finding(key)
            case ("same" | "distinct" as answer, twin):
                self.answer_twin(self._session.review.items[twin], same=answer == "same")
            case ("command", name):
                self._commands.run(name)

    def answer_twin(self, twin: Item, *, same: bool) -> None:
        if item := self._session.selection.item:
            name = f"{'Same bug' if same else 'Different bugs'}: {item.finding.address} and {twin.finding.address}"
            keys = item.key, twin.key
            self._session.write(name, lambda pen: pen.same_bug(keys) if same else [pen.not_same_bug(*keys)])

    def _show(self) -> None:
        item = self._session.selection.item
        if item is None:
            self.fields.say(markup.page(self._no_finding()))
        else:
            self.fields.say(
                markup.page(
                    [
                        *_title(self._session, item, self._bench.shows_votes(item), bool(self.twins(item))),
                        *_labels(item),
                        *_fields(self._session, item.finding),
                    ]
                )
            )
        self.votes.say(markup.page(self._votes(item)) if item else "")
        self.votes.setVisible(bool(self.votes.text()))
        self.links.say(markup.page(self._bug(item)) if item else "")

    def _no_finding(self) -> Iterator[Markup]:
        run = self._session.selection.run
        items = self._session.review.items_of(run.id)
        yield paragraph(run.id, "title")
        yield paragraph("Step through its captures with the arrow keys.", "muted") if run.captures else Markup()
        yield heading("Findings") if items else paragraph("Its log holds no findings.", "muted")
        yield from _first(
            100, items, lambda each: paragraph(link(each.finding.id, "finding", each.key) + f" {each.finding.title}")
        )
        yield paragraph(link("Add a finding that the agent missed", "command", "add-finding"), "spaced")

    def _votes(self, item: Item) -> Iterator[Markup]:
        ballots = self._session.review.ballots
        if not ballots or item.missed:
            return
        if not self._bench.shows_votes(item):
            yield heading("Panel")
            yield paragraph("Hidden until you have ruled. " + link("Show votes", "command", "hide-votes"), "muted")
            return
        yield heading("Panel", "" if item.votes else "no votes")
        for vote in minority_first(item.votes):
            about = dotted([vote.judge, vote.method or "no method"])
            yield paragraph(markup.verdict(vote.vote) + Markup("&nbsp; ") + tinted("muted small", about), "spaced")
            yield paragraph(prose(vote.reason, {}), "small") if vote.reason else Markup()
        voted = {vote.judge for vote in item.votes}
        if voted and (absent := [ballot.judge for ballot in ballots if ballot.judge not in voted]):
            yield paragraph(f"No vote from {', '.join(absent)}.", "spaced muted small")

    def twins(self, item: Item) -> list[Item]:
        told_apart = self._session.review.told_apart
        twins = (self._session.review.items.get(key) for key in self._bench.twins.get(item.key, ()))
        return [each for each in twins if each and each.bug_id != item.bug_id and not told_apart(item.key, each.key)]

    def _bug(self, item: Item) -> Iterator[Markup]:
        review, family = self._session.review, self._session.review.family(item)
        same = [each for each in review.items.values() if each.bug == item.bug and each is not item] if item.bug else []
        yield heading("Bug", dotted([item.bug, family and f"family {family}"]))
        yield from _first(12, same, lambda each: paragraph("Same as " + _named(each), "small"))
        for twin in self.twins(item)[:2]:
            yield paragraph(tinted("warning", "Likely twin ") + _named(twin), "small")
            answers = dotted([link("Yes", "same", twin.key), link("No, another bug", "distinct", twin.key)])
            yield paragraph(tinted("muted", "The same bug? ") + answers, "small answers")
        offers = [link("Same bug as…", "command", "same-bug"), link("Same family as…", "command", "same-family")]
        yield paragraph(dotted([*offers, link("History", "command", "history")]), "small")


def _named(item: Item) -> Markup:
    return link(item.finding.address, "finding", item.key) + f" {item.finding.title}"


def _title(session: Session, item: Item, with_votes: bool, has_twin: bool) -> Iterator[Markup]:
    finding = item.finding
    method = finding.method or (tinted("warning", "no method") if finding.stance == "claimed" else "")
    stance = ["missed by every agent"] if item.missed else [finding.stance, method, finding.severity]
    changed = finding != session.review.as_read[item.key]
    correct = link("corrected" if changed else "correct…", "command", "correct")
    twin = link("likely\N{NO-BREAK SPACE}twin…", "command", "same-bug") if has_twin else ""
    yield paragraph(dotted([strong(finding.address), *stance, correct, twin]), "muted small")
    yield paragraph(literal(finding.title), "title")
    if with_votes and item.votes:
        tally = Counter(vote.vote for vote in item.votes).most_common()
        score = "–".join(str(count) for _, count in tally) + ("–0" if len(tally) == 1 else "")
        sides = (
            tinted(VERDICTS[vote][1], f"{VERDICTS[vote][0]} {count} {shown(vote).lower()}") for vote, count in tally
        )
        provisional = tinted("muted", "provisional") if item.provisional else ""
        yield paragraph(dotted([strong(f"Panel {score}"), *sides, provisional]), "small")


def _labels(item: Item) -> Iterator[Markup]:
    for label in item.labels:
        ruling, stale = label.ruling, item.is_stale(label)
        state = "stale" if stale else "disputed" if item.group == "disputed" else item.basis
        remarks = [shown(each).lower() for each in (ruling.severity, ruling.reason) if each]
        remarks += [] if state == "trustee" else [tinted("muted" if state == "proven" else "warning", state)]
        by = tinted("muted small", dotted([label.event.reviewer, *remarks]))
        yield paragraph(markup.verdict(ruling.verdict) + Markup("&nbsp; ") + by, "spaced")
        if ruling.spot:
            place = link(ruling.spot.capture, "capture", ruling.spot.capture)
            yield paragraph(f"Means {ruling.spot.element or 'a region'} in " + place, "small")
        yield paragraph(literal(ruling.note), "small") if ruling.note else Markup()
    if item.group == "stale":
        yield paragraph("The finding or its evidence has changed since. Rule on it again.", "warning small")
    elif item.group == "disputed":
        yield paragraph("Reviewers disagree. A label written now settles it.", "warning small")


def _fields(session: Session, finding: Finding) -> Iterator[Markup]:
    captures = session.review.captures(finding)
    names = cited_names(session.review.runs[finding.run], finding)
    for name in FIELDS:
        if text := getattr(finding, name):
            yield heading(name)
            yield paragraph(prose(text, names))
    cited = [*map(_capture_link, captures), *(tinted("real", f"⚠ {name} is missing") for name in finding.unresolved)]
    yield heading("Evidence", dotted(cited) if cited else tinted("warning", "cites no capture"))


def _first(most: int, items: list[Item], line: Callable[[Item], Markup]) -> Iterator[Markup]:
    yield from map(line, items[:most])
    if len(items) > most:
        yield paragraph(f"and {len(items) - most:,} more", "muted small")


def _capture_link(capture: Capture) -> Markup:
    return link(capture.id, "capture", capture.id) + (
        tinted("real", f" ⚠ {capture.integrity}") if capture.damaged else ""
    )
