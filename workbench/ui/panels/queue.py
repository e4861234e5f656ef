"""The queue: findings by group, those that are done, and the runs."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QActionGroup, QPainter
from PySide6.QtWidgets import QMenu, QProgressBar

from workbench.base.wording import counted
from workbench.evidence.models import Run
from workbench.review.items import Item
from workbench.review.queue import GROUPS
from workbench.review.words import shown
from workbench.ui.kit import theme
from workbench.ui.kit.controls import Field, IconButton, named
from workbench.ui.kit.layout import Panel, column, frame, row
from workbench.ui.kit.rows import RowList, draw_entry
from workbench.ui.kit.text import Caption, draw_text
from workbench.ui.ruling import Bench
from workbench.ui.session import Session

LONGEST_RUN = 16
HINTS = {
    "stale": "The finding or its evidence has changed since it was labelled.",
    "disputed": "Reviewers disagree. Your label settles it.",
    "split": "Judges voted both ways. Settle it with a test on the device.",
    "design-intent": "A judge thinks that it hangs on what the designer meant.",
    "incomplete": "A vote is missing or unsure, or there are under three judges.",
    "unjudged": "No judge has voted.",
    "spot-check": "A random tenth of the unanimous findings, to test the panel.",
    "unanimous": "All judges agree. Their vote stands, provisionally, until you rule.",
    "waiting": "Votes, and the groups that they make, are hidden until you have ruled.",
    "votes-to-come": "The ballots are still being read.",
    "done": "These have a label.",
    "orphans": "Labels whose finding has left the log.",
    "runs": "Every run, to step through from its start.",
}
FILTERS: dict[str, Callable[[Item], object]] = {
    "All findings": lambda item: True,
    "Claimed": lambda item: item.finding.stance == "claimed",
    "Dismissed": lambda item: item.finding.stance == "dismissed",
    "Open": lambda item: item.finding.stance == "open",
    "No method": lambda item: not item.finding.method,
    "Labelled real": lambda item: item.label and item.label.ruling.verdict == "real",
    "Labelled not a bug": lambda item: item.label and item.label.ruling.verdict == "not-a-bug",
    "Labelled unsure": lambda item: item.label and item.label.ruling.verdict == "unsure",
    "Unproven": lambda item: item.label and item.basis == "unproven",
}


class Heading(NamedTuple):
    name: str
    size: int


# A finding is its key, so that filling the list makes no objects. An orphan is an item.
Row = Heading | str | Item | Run


class QueuePanel(Panel):
    def __init__(self, session: Session, bench: Bench) -> None:
        super().__init__("panel", 190)
        self._session, self._bench = session, bench
        self._folded: set[str] = set()
        self._outdated = True
        self.field = Field("Filter findings", clearable=True)
        self.list: RowList[Row] = RowList("Queue", 44, self._paint, self._describe)
        self._progress = named(QProgressBar(textVisible=False), "Findings labelled")
        self._summary = Caption()
        self._kinds = QActionGroup(self)
        self._filter = IconButton("filter", "Show only some findings")
        self._filter.setMenu(self._filter_menu())
        footer = frame("footer", column(self._summary, self._progress, margins=(12, 4, 12, 9), spacing=2))
        self.setLayout(column(row(self.field, self._filter, margins=(8, 6, 6, 4), spacing=4), self.list, footer))

        self.field.textChanged.connect(self._narrow)
        self.field.returnPressed.connect(self._go_to_match)
        self.field.down.connect(self.list.take_keys)
        self._kinds.triggered.connect(self._narrow)
        self.list.picked.connect(self._go)
        self.list.clicked.connect(lambda: self._open(self.list.current))
        self.list.entered_row.connect(self._open)
        session.changed.connect(self._outdate)
        session.selection.settled.connect(self._follow)
        bench.votes_toggled.connect(self._outdate)
        self._followed: tuple[str | None, str] | None = None

    def _filter_menu(self) -> QMenu:
        menu = QMenu(self)
        for title in FILTERS:
            action = self._kinds.addAction(menu.addAction(title))
            action.setCheckable(True)
        self._kinds.actions()[0].setChecked(True)
        return menu

    def _narrow(self) -> None:
        words, title = self.field.text().casefold().split(), self._kinds.checkedAction().text()

        def passes(key: str) -> bool:
            item = self._session.review.items[key]
            said = f"{item.finding.address} {item.finding.title} {item.bug}".casefold() if words else ""
            return bool(FILTERS[title](item)) and all(word in said for word in words)

        self._session.listed = partial(filter, passes) if words or title != "All findings" else iter
        self._fill()

    def _go_to_match(self) -> None:
        listed = [*self._session.listed(self._session.review.sections.listed())]
        if listed and self._session.selection.key not in listed:
            self._go(listed[0])

    def _outdate(self) -> None:
        """Filling waits for `settled`, so that the next finding is on screen first."""
        self._outdated = True
        self._session.selection.settle_soon()

    def _fill(self) -> None:
        review = self._session.review
        sections: dict[str, list[Row]] = {
            name: [*self._session.listed(keys)] for name, keys in review.sections.keys.items()
        }
        # The groups' names would give hidden votes away, or say that there are none.
        if merged := "waiting" if self._bench.hide_votes else review.contest.ballots_to_come and "votes-to-come":
            voted = GROUPS[GROUPS.index("split") :]
            sections |= {merged: [key for group in voted for key in sections.pop(group)]}
            sections["done"] = sections.pop("done")
        listed = sum(map(len, sections.values()))
        sections = {"orphans": [*review.orphans()], **sections, "runs": [*review.contest.runs]}
        rows: list[Row] = []
        heights = {}
        for name, members in sections.items():
            if members:
                heights[len(rows)] = 30
                rows += [Heading(name, len(members)), *(() if name in self._folded else members)]
        in_sight = self.list.shows_current(self.list.viewport().size())
        self.list.show_rows(rows, heights)
        done, total = len(review.sections.keys["done"]), len(review.items)
        self._progress.setRange(0, max(total, 1))
        self._progress.setValue(done)
        filtered = f" · filter shows {listed:,}" if listed < total else ""
        so_far = "" if review.contest.complete else " so far"
        self._summary.say(f"{done:,} of {total:,} labelled{so_far}{filtered}" if total else "No findings in the logs")
        self._outdated = False
        self._mark_place(reveal=in_sight)

    def _follow(self) -> None:
        selection = self._session.selection
        if self._outdated:
            self._fill()
        if self._followed != (selection.key, selection.run.id):
            self._followed = selection.key, selection.run.id
            self._mark_place(reveal=True)

    def _mark_place(self, *, reveal: bool) -> None:
        selection = self._session.selection
        rows, runs = self.list.rows, self._session.review.contest.runs
        number = rows.index(selection.key) if selection.key in rows else None
        if not selection.key and "runs" not in self._folded:
            number = len(rows) - len(runs) + [run.id for run in runs].index(selection.run.id)
        self.list.move_to(number, reveal=reveal)

    def _go(self, each: Row) -> None:
        if isinstance(each, Run):
            self._session.selection.go_to_run(each.id)
        elif isinstance(each, str) and each in self._session.review.items:
            self._session.selection.go_to_finding(each)

    def _resolved(self, each: Row) -> Heading | Item | Run | None:
        """None for a finding that has gone, in the frame before the list is filled again."""
        return self._session.review.items.get(each) if isinstance(each, str) else each

    def _open(self, each: Row | None) -> None:
        if isinstance(each, Heading):
            number = self.list.currentIndex().row()
            self._folded ^= {each.name}
            self._fill()
            self.list.move_to(number)
        elif isinstance(each, Item):
            from workbench.ui.dialogs.orphan import show_orphan

            show_orphan(self, self._session, each)

    def _describe(self, listed: Row) -> str:
        each = self._resolved(listed)
        if each is None:
            return ""
        if isinstance(each, Heading):
            return f"{shown(each.name)}: {HINTS[each.name]}"
        if isinstance(each, Run):
            return f"{each.id}: {_sizes(each)}"
        return f"{each.finding.address}: {each.finding.title}\n" + ", ".join(text for text, _ in self._tags(each))

    def _tags(self, item: Item) -> list[tuple[str, str]]:
        """What to say after a finding's address: (words, colour)."""
        session, tags = self._session, []
        if not item.orphan:
            damage = {each.integrity for each in session.review.captures(item.finding) if each.damaged}
            tags += [(f"⚠ {word}", "real") for word in sorted(damage)]
        if item.label or item.orphan:
            verdict = (item.label or item.labels[-1]).ruling.verdict
            mark, colour = theme.VERDICTS[verdict]
            tags.append((f"{mark} {shown(verdict)}", colour))
            tags += [("unproven", "warning")] if item.label and item.basis == "unproven" else []
        elif self._bench.shows_votes(item):
            tally = Counter(vote.vote for vote in item.votes)
            tags += [(f"{theme.VERDICTS[vote][0]} {n}", theme.VERDICTS[vote][1]) for vote, n in tally.most_common()]
        return tags + [tag for tagger in session.taggers for tag in tagger(item)]

    def _paint(self, painter: QPainter, box: QRect, listed: Row) -> None:
        each = self._resolved(listed)
        if each is None:
            return
        if isinstance(each, Heading):
            title = shown(each.name).upper() + ("  …" if each.name in self._folded else "")
            urgent = each.name in ("stale", "disputed", "orphans")
            width = draw_text(
                painter, box.adjusted(0, 4, 0, 0), title, "warning" if urgent else "muted", 10, strong=True
            )
            draw_text(painter, box.adjusted(width + 8, 4, 0, 0), f"{each.size:,}", "muted", 10)
            return
        if isinstance(each, Run):
            title, tags = each.id, [(_sizes(each), "muted")]
            tags = [(f"⚠ {len(each.problems)}", "real"), *tags] if each.problems else tags
        else:
            # Only a run's name is cut, since the number is what tells its findings apart.
            run, slash, number = each.finding.address.rpartition("/")
            run = run if len(run) <= LONGEST_RUN else f"{run[: LONGEST_RUN - 6]}…{run[-5:]}"
            title, tags = each.finding.title, [(run + slash + number, "muted"), *self._tags(each)]
        draw_entry(painter, box, title, *tags)


def _sizes(run: Run) -> str:
    return f"{counted(len(run.captures), 'capture')}, {counted(len(run.findings), 'finding')}"
