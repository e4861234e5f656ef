"""What each judging command does, and what the finding's card says of matches and advice."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import cast

from markupsafe import Markup
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from workbench.base.wording import counted
from workbench.judging import advice, answer_key
from workbench.judging.blinding import Blinded
from workbench.judging.runner import Outcome
from workbench.operations import judging
from workbench.operations.judging import Offer
from workbench.review.items import Item
from workbench.ui.judging import opinions
from workbench.ui.judging.consent import ConsentDialog, Plan
from workbench.ui.judging.running import Running
from workbench.ui.kit import markup
from workbench.ui.kit.controls import Tool, named
from workbench.ui.kit.dialog import choose_file, show_text
from workbench.ui.kit.layout import Panel, frame, row
from workbench.ui.kit.markup import dotted, heading, link, literal, paragraph, strong, tinted
from workbench.ui.kit.text import RichText
from workbench.ui.workspace import Workspace

LINES_SHOWN = 300


class Actions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session

    def panel(self) -> None:
        session = self._session

        def keep(outcome: Outcome) -> list[str]:
            if outcome.written:
                self._workspace.commands.run("reload")
            return [f"Wrote {file}" for file in outcome.written]

        if obstacle := judging.ballot_obstacle(session.review):
            show_text(self._workspace, "Run the blind panel", paragraph(literal(obstacle)))
        elif session.whole():
            ConsentDialog(
                self._workspace,
                "Run the blind panel",
                lambda: partial(judging.plan_panel, session.review),
                lambda offer, cap: Running(self._workspace, "Panel", offer, cap, keep),
                hint="Name a model for each seat, and repeat one for several seats",
            ).open()

    def consult(self, item: Item | None) -> None:
        session, reviewer = self._session, self._session.desk.reviewer
        if not session.whole():
            return
        key = item.key if item and advice.agents_own(session.review, item) else ""
        brief = named(QPlainTextEdit(placeholderText="Your question", tabChangesFocus=True), "Brief")
        brief.setPlainText(judging.draft_brief(session.review, key) if key else "")
        brief.setFixedHeight(150)
        before = opinions.decision_field(
            "Your decision", judging.own_verdict(item, reviewer) if key else "", on_finding=bool(key)
        )
        before.setMinimumWidth(130 if key else 300)
        aside = RichText(tinted("muted", "Yours so far. It is logged, and never sent."), wrap=False)
        about = "Each adviser gets this page" + (", the cited captures and the actions around them." if key else ".")

        def plan() -> Plan:
            text, decided = brief.toPlainText(), opinions.decision(before)
            return partial(judging.plan_consult, session.review, key=key, text=text, before=decided, reviewer=reviewer)

        dialog = ConsentDialog(
            self._workspace,
            "Get second opinions",
            plan,
            self._start_consult,
            hint="Name two or more models",
            above=[RichText(tinted("muted", f"{about} Keep your own leaning out of it.")), brief],
            rows=[("Decision", frame("", row(before, aside, None, spacing=10)))],
            batches=False,
        )
        dialog.source.setChecked(dialog.source.isChecked() and bool(key))
        brief.textChanged.connect(dialog.changed)
        before.currentTextChanged.connect(dialog.changed)
        dialog.open()

    def _start_consult(self, offer: Offer, cap: Decimal | None) -> None:
        session, task, place = self._session, cast(advice.Consultation, offer.task), self._session.selection.key

        def keep(_: Outcome) -> list[str]:
            # A dialog must not spring up under the keys of someone who has moved on.
            if session.attempt(partial(judging.log_consult, task=task)) and session.selection.key == place:
                self.follow(("consult", task.subject))
            return ["The answers are in the log of consults."]

        if session.attempt(partial(judging.log_consult, task=task)):
            Running(self._workspace, "Consult", offer, cap, keep)

    def log(self) -> None:
        opinions.show_log(self._workspace)

    def grade(self) -> None:
        session = self._session
        if not session.whole():
            return
        runs = named(QLineEdit(", ".join(answer_key.new_runs(session.review)), placeholderText="Runs to grade"), "Runs")
        key = named(QLineEdit(placeholderText="The confirmed bugs of this contest’s other runs"), "Answer key")
        prompt = named(QLineEdit(placeholderText="The one kept with each run, if any"), "Task prompt")

        def plan() -> Plan:
            names = [name for each in runs.text().split(",") if (name := each.strip())]
            key_path, file = (
                Path(text).expanduser() if (text := each.text().strip()) else None for each in (key, prompt)
            )
            return partial(
                judging.plan_grading, session.review, runs=names, key_path=key_path, prompt=file, url=session.desk.url
            )

        def browsed(field: QLineEdit, title: str, kinds: str = "") -> Panel:
            choose = named(Tool("Choose…"), title)
            choose.clicked.connect(lambda: choose_file(dialog, title, lambda path: field.setText(str(path)), kinds))
            return frame("", row(field, choose))

        dialog = ConsentDialog(
            self._workspace,
            "Grade against the answer key",
            plan,
            self._start_grading,
            hint="Name one model",
            rows=[
                ("Runs", runs),
                ("Answer key", browsed(key, "Choose the contest that holds the key")),
                ("Task prompt", browsed(prompt, "Choose the runs’ task prompt", "Text (*.md *.txt);;All files (*)")),
            ],
            reads_source=False,
        )
        for field in (runs, key, prompt):
            field.textChanged.connect(dialog.changed)
        dialog.open()

    def _start_grading(self, offer: Offer, cap: Decimal | None) -> None:
        task = cast(answer_key.Grading, offer.task)

        def keep(_: Outcome) -> list[str]:
            self._session.attempt(partial(judging.propose_matches, task=task))
            waiting = sum(bool(self.proposal(item)) for item in self._session.review.items.values())
            return [f"{counted(waiting, 'finding')} in the queue with a match to accept.", *task.warnings()]

        Running(self._workspace, "Grading", offer, cap, keep)

    def proposal(self, item: Item) -> answer_key.Match | None:
        return answer_key.proposal(self._session.review, item)

    def accept(self) -> None:
        """And go on to the next match, or to the rest of the queue."""
        session, bench, item = self._session, self._workspace.bench, self._session.selection.item
        if item is None:
            return
        seen = bench.has_seen_votes(item)
        if session.attempt(partial(judging.accept_match, key=item.key, votes_shown=seen, note=bench.details.note)):
            bench.drafts.pop(item.key, None)
            session.said.emit(f"{item.finding.address}: real, as a bug of the key. Saved.")
            waiting = list(session.listed(session.review.sections.waiting()))
            matched = (key for key in waiting if self.proposal(session.review.items[key]))
            if following := next(matched, None) or next(iter(waiting), None):
                session.selection.go_to_finding(following)

    def blind(self) -> None:
        session, title = self._session, "Make a blind copy"
        root = Path(session.review.contest.layout.root)

        def copy(dest: Path) -> None:
            def tell(done: Blinded) -> None:
                lines = [*done.lines()]
                session.said.emit(lines[0])
                show_text(
                    self._workspace, title, markup.page(paragraph(line, "spaced") for line in lines[:LINES_SHOWN])
                )

            session.long_job("Making the blind copy…", judging.blind, session.review.contest, dest, done=tell)

        beside = root.parent if session.desk.travels else Path.home()
        if session.whole():
            choose_file(self._workspace, title, copy, "Folder (*)", save_as=beside / "blind")

    def section(self, item: Item) -> Markup:
        return markup.page([*self._match(item), *self._advice(item)])

    def _match(self, item: Item) -> Iterator[Markup]:
        if match := self.proposal(item):
            bug = match.bug
            yield heading("Answer key", f"proposed by {match.model}")
            yield paragraph(
                "Matches " + (link(bug.title, "finding", bug.finding) if bug.finding else strong(bug.title))
            )
            yield paragraph(literal(match.reason), "small")
            if match.given_away:
                yield paragraph("⚠ This run’s task prompt gave the bug away.", "warning small")
            yield paragraph(
                link("Accept as real, and the same bug", "command", "accept-match") + tinted("muted", " (4)")
            )

    def _advice(self, item: Item) -> Iterator[Markup]:
        for logged in advice.consults(self._session.review, item.key):
            yield heading("Second opinions", link("Side by side", "consult", logged.subject))
            if self._workspace.bench.shows_votes(item):
                for opinion in logged.consult.opinions:
                    yield paragraph(dotted([opinions.answer(opinion), tinted("muted small", opinion.adviser)]))

    def follow(self, target: tuple[str, ...]) -> None:
        if target[0] == "consult":
            logged = next(each for each in advice.consults(self._session.review) if each.subject == target[1])
            opinions.show_consult(self._workspace, logged)
        else:
            self._workspace.page.card.follow(target)
