"""The matching screen: each verdict of the ballots in prose, beside the finding proposed for it."""

from functools import partial
from typing import NamedTuple

from markupsafe import Markup
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from workbench.base.wording import counted
from workbench.operations import ballots
from workbench.review.prose import Match, Paper
from workbench.ui.dialogs.linking import pick_finding
from workbench.ui.kit import markup
from workbench.ui.kit.controls import button, named
from workbench.ui.kit.dialog import Dialog
from workbench.ui.kit.layout import column, frame, row, scrolling
from workbench.ui.kit.rows import RowList, draw_entry
from workbench.ui.kit.text import RichText, draw_text
from workbench.ui.workspace import Workspace

COLOURS = {"counted": "not_a_bug", "left out": "muted", "clear": "text"}


class Line(NamedTuple):
    paper: Paper
    match: Match


class Matching(Dialog):
    def __init__(self, workspace: Workspace) -> None:
        self._session = session = workspace.session
        self.list: RowList[Line] = RowList("Verdicts", 44, self._paint, lambda line: line.match.proposal.remark.words)
        self.list.empty = "No ballot in the judges folder is in prose."
        self.summary, self.words, self.finding, self.question = RichText(), RichText(), RichText(), RichText()
        self._asking = frame("callout", row(self.question, margins=(10, 6, 10, 8)))
        self.all = button("", lambda: session.attempt(ballots.accept_clear))
        self.take = button("Accept", self._accept, "primary")
        self.other = button("Another finding…", self._choose)
        self.leave = button("Leave it out", partial(self._match, None))
        sides = row(
            named(scrolling(self.words), "The verdict"), named(scrolling(self.finding), "Its finding"), spacing=10
        )
        detail = frame("", column(sides, row(self.take, self.other, self.leave, None), spacing=8))
        detail.setFixedHeight(200)
        top = row(self.summary, self.all)
        top.setStretch(0, 1)
        super().__init__(workspace, "Match the ballots in prose", top, self._asking, self.list, detail)
        self.buttons.addButton(self.ok, self.buttons.ButtonRole.RejectRole)  # Or Qt makes it the default again.
        self.ok.setDefault(False)
        self.ok.setAutoDefault(False)
        self.prefer(900, 650)
        self.list.picked.connect(self._show)
        self.list.entered_row.connect(self._accept)
        self.question.followed.connect(lambda said: session.attempt(lambda desk: ballots.answer(desk, *said)))
        self.question.followed.connect(lambda: self.list.setFocus())
        session.changed.connect(self._fill)
        self._fill()
        self.list.setFocus()

    def _fill(self) -> None:
        papers, place = self._session.review.papers, max(self.list.currentIndex().row(), 0)
        lines = [Line(paper, match) for paper in papers for match in paper.matches]
        self.list.show_rows(lines)
        waiting = [number for number, line in enumerate(lines) if line.match.keys is None]
        self.list.move_to(next((n for n in waiting if n >= place), min(place, len(lines) - 1)) if lines else None)
        clear, unread = sum(len(paper.clear) for paper in papers), sum(len(paper.read.unread) for paper in papers)
        self.all.setText("Accept the clear one" if clear == 1 else f"Accept the {clear:,} clear ones")
        self.all.setVisible(bool(clear))
        missed = f" No verdict was found in {counted(unread, 'line')}: see the problems." if unread else ""
        told = markup.tinted("muted", f" A verdict counts once you accept its finding.{missed}")
        self.summary.say(markup.strong(f"{sum(paper.waiting for paper in papers)} of {len(lines)} waiting.") + told)
        self.question.say(markup.page(_question(paper) for paper in papers if paper.asks))
        self._asking.setVisible(bool(self.question.text()))
        self._show()

    def _show(self) -> None:
        line = self.list.current
        key = line.paper.meant(line.match) if line else None
        self.take.setEnabled(bool(line and key and line.match.keys is None))
        self.other.setEnabled(bool(line))
        self.leave.setEnabled(bool(line and line.match.keys != []))
        if line is None:
            return
        remark = line.match.proposal.remark
        said = markup.heading(line.paper.judge, f"{line.paper.read.path}, line {remark.line}")
        self.words.say(said + markup.paragraph(markup.literal(remark.words)))
        if key is None:
            self.finding.say(markup.heading("No finding"))
            return
        finding, vote = self._session.review.items[key].finding, line.paper.vote(line.match, key)
        counts = markup.verdict(vote.vote) if vote else markup.tinted("warning", "needs the answer above")
        self.finding.say(
            markup.heading(finding.address, markup.dotted([finding.stance, "the vote: " + counts]))
            + markup.paragraph(finding.title, "strong")
            + markup.paragraph(markup.literal(finding.observed), "small")
        )

    def _match(self, key: str | None) -> None:
        if line := self.list.current:
            self._session.attempt(lambda desk: ballots.match(desk, line.paper.judge, line.match.subject, key))
        self.list.setFocus()

    def _accept(self) -> None:
        if (line := self.list.current) and self.take.isEnabled():
            self._match(line.paper.meant(line.match))

    def _choose(self) -> None:
        if line := self.list.current:
            review, remark = self._session.review, line.match.proposal.remark
            of_run = (item.key for item in review.items_of(remark.run or ""))
            items = [review.items[key] for key in dict.fromkeys([*line.match.candidates, *of_run, *review.items])]
            pick_finding(
                self,
                review,
                "Which finding?",
                markup.literal(remark.words[:300]),
                items,
                lambda item: self._match(item.key),
            )

    def _paint(self, painter: QPainter, box: QRect, line: Line) -> None:
        state, key = line.paper.state(line.match), line.paper.meant(line.match)
        half = (box.width() - 110) // 2
        left = QRect(box.x(), box.y(), half, box.height())
        draw_entry(painter, left, line.match.proposal.remark.words, (line.paper.judge, "muted"))
        if key and key in self._session.review.items:
            finding = self._session.review.items[key].finding
            draw_entry(painter, left.translated(half + 20, 0), finding.title, (finding.address, "muted"))
        draw_text(
            painter, box.adjusted(box.width() - 80, 0, 0, 0), state, COLOURS.get(state, "warning"), 12, strong=True
        )


def _question(paper: Paper) -> Markup:
    meanings = {"dismissal": "the dismissal (not a bug)", "bug": "the bug (real)"}
    choices = (
        markup.strong(f"✓ {text}") if paper.answer == meaning else markup.link(text, paper.judge, meaning)
        for meaning, text in meanings.items()
    )
    question = f"On a dismissed finding, does {paper.judge}’s “confirmed” or “agree” mean "
    return markup.paragraph(question + Markup(" or ").join(choices) + "?")
