"""The Judges page."""

from collections.abc import Iterator, Mapping

from PySide6.QtWidgets import QWidget

from workbench.base.wording import counted
from workbench.review.words import shown
from workbench.scoring import wording
from workbench.scoring.figures import Share
from workbench.scoring.grades import Grade
from workbench.scoring.panel import Panel, panel
from workbench.ui.kit import markup
from workbench.ui.kit.layout import column, row
from workbench.ui.scores.live import SECTION, LivePage, Switch, legend, section
from workbench.ui.scores.plot import Bar, Dot, Plot
from workbench.ui.scores.table import Cell, Column, Table, count_cell
from workbench.ui.workspace import Workspace

GRADES = (
    Column("Votes\ngraded", 60, "Those where both vote and label are real or not a bug."),
    Column("Accuracy", 122, "How often the vote matched the label."),
    Column("Precision", 122, "Of those that it called real, how many were."),
    Column("Recall", 122, "Of the real ones, how many it called real."),
    Column("Cohen’s\nkappa", 98, "Agreement with the labels beyond chance: 0 is guessing, and 1 perfect."),
    Column("Accuracy on\nall findings", 88, "An estimate, with the spot check standing for the unanimous findings."),
    Column("Votes\ndeferred", 66, "Design-intent and unsure votes on labelled findings."),
    Column("Real bugs\ndeferred", 72, "Findings that it deferred and that are labelled real."),
    Column("Right when\noutvoted", 84, "How often it was right when it was in the minority."),
)
KINDS = {"Judges": "Judge", "Families": "Family", "Methods": "Method"}


class JudgesPage(LivePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, panel, self._show)
        self.switch = Switch(*KINDS)
        self.table, self.plot = Table("Grades"), Plot("Accuracy, with its interval", 190)
        self._headline, self._footer, key = self.text(), self.text(SECTION // 2), self.text()
        key.say(legend("Intervals are 95%", "● accuracy on the labels", "○ estimated for all findings"))
        self._tiles = [self.text(SECTION // 2) for _ in range(5)]
        self._figures = QWidget()
        tiles = row(*self._tiles)
        for number in range(len(self._tiles)):
            tiles.setStretch(number, 1)
        self._figures.setLayout(column(tiles, self.beside(self.table, self.plot), key, self._footer, spacing=12))
        self.arrange(self._headline, self.switch, self._figures)
        self._panel: Panel | None = None
        self.switch.changed.connect(lambda: self._panel and self._show(self._panel))

    def _show(self, panel: Panel) -> None:
        self._panel = panel
        self._figures.setVisible(bool(panel.judges))
        self.switch.setVisible(bool(panel.judges))
        self.switch.buttons["Families"].setEnabled(bool(panel.families))
        if not panel.judges:
            where = "Ballots in the contest’s judges folder are graded here against your labels."
            self._headline.say(markup.paragraph("No judge has voted", "title") + markup.paragraph(where, "muted"))
            return
        labelled = [key for stratum in panel.sample for key in stratum.labelled.keys]
        labels = self.link(counted(len(labelled), "label"), "Labelled findings", labelled)
        title = markup.page([counted(len(panel.judges), "judge"), *([", graded on ", labels] if labelled else [])])
        self._headline.say(markup.paragraph(title, "title") + markup.paragraph(wording.rests_on(panel.sample), "muted"))
        for tile, content in zip(self._tiles, self._trust(panel), strict=True):
            tile.say(content)
        methods = {"No method" if name == "none" else shown(name): grade for name, grade in panel.methods.items()}
        grades = {"Judges": panel.judges, "Families": panel.families, "Methods": methods}[self.switch.chosen]
        self._show_grades(grades, panel.majority)
        self._footer.say(markup.page(self._notes(panel)))

    def _trust(self, panel: Panel) -> Iterator[str]:
        def tile(name: str, value: str, below: str, keys: tuple[str, ...]) -> str:
            figure = markup.paragraph(self.link(value, name, keys), "title")
            return markup.heading(name) + figure + markup.paragraph(below, "small muted")

        def rule(name: str, share: Share, more: str = "") -> str:
            value, interval = wording.percent(share.figure)
            below = markup.dotted([f"{value} ({interval})" if share.keys else "none labelled yet", more])
            return tile(name, wording.out_of(share), below, share.keys)

        checked, tied = panel.spot_check, panel.tied
        spot = self.link(f"spot check {wording.out_of(checked)}", "Spot check", checked.keys) if checked.keys else ""
        yield rule("Unanimous and right", panel.unanimous, spot)
        ties = self.link(counted(tied.value, "tie"), "Ties", tied.keys) if tied.value else ""
        yield rule("Split, majority right", panel.split, ties)
        yield rule("Design intent and real", panel.design_intent)
        for name, (value, keys), which in (
            ("Fleiss’ kappa", panel.fleiss_kappa, "with every vote"),
            ("Krippendorff’s alpha", panel.krippendorff_alpha, "with two votes or more"),
        ):
            yield tile(name, wording.decimal(value), f"{counted(len(keys), 'finding')} {which}", keys)

    def _show_grades(self, grades: Mapping[str, Grade], majority: Grade) -> None:
        lines = sorted(grades.items(), key=lambda line: -figure.value if (figure := line[1].accuracy.figure) else 1)
        lines.append(("The majority", majority))
        columns = Column(KINDS[self.switch.chosen], 130), *GRADES
        self.table.show_rows(columns, lines, lambda line: _grade(*line, line[1] is majority))
        bars, dots = [], []
        for number, (name, grade) in enumerate(lines):
            keys, colour = grade.accuracy.keys, "muted" if grade is majority else "accent"
            if grade.overall:
                dots.append(Dot(number, grade.overall.value, f"{name} · All findings", keys, colour, hollow=True))
            if figure := grade.accuracy.figure:
                bars.append(Bar(number, figure.low, figure.high, colour=colour))
                dots.append(Dot(number, figure.value, f"{name} · Accuracy", keys, colour))
        self.plot.draw(len(lines), [(n / 2, f"{n / 2:.0%}") for n in range(3)], bars, dots)

    def _notes(self, panel: Panel) -> Iterator[str]:
        yield section("Self-preference")
        for each in panel.self_preference:
            keys = [key for key, item in self.session.review.items.items() if item.finding.run in each.runs]
            runs = self.link(", ".join(each.runs), f"Runs of {each.family}", keys)
            yield markup.paragraph(markup.page([wording.preference(each), " ", runs]))
        if not panel.self_preference:
            unblinded = self.session.review.unblinded(self.session.desk.reviewer)
            none = "It needs rankings from judges of a run’s own family, and from others."
            yield markup.paragraph(none if unblinded else "Sealed until you unblind.", "muted")


def _rate(share: Share) -> Cell:
    value, interval = wording.percent(share.figure)
    if not share.keys:
        return Cell(value, colour="faint")
    tip = f"Right on {wording.out_of(share)}.{' Its mistakes are listed first.' if share.failed else ''}"
    return Cell(value, share.keys, f"{interval} · {len(share.held)}/{len(share.keys)}", tip=tip)


def _grade(name: str, grade: Grade, whole_panel: bool) -> list[Cell]:
    graded = grade.accuracy.keys
    (kappa, kappa_interval), (overall, overall_interval) = wording.kappa(grade.kappa), wording.percent(grade.overall)
    return [
        Cell(name, graded + grade.deferred.keys, colour="muted" if whole_panel else "text", strong=True),
        Cell(f"{len(graded):,}", graded, colour="text" if graded else "faint"),
        *map(_rate, (grade.accuracy, grade.precision, grade.recall)),
        Cell(kappa, graded, kappa_interval, "text" if grade.kappa else "faint"),
        Cell(overall, graded, overall_interval, "text" if grade.overall else "faint"),
        count_cell(grade.deferred),
        count_cell(grade.deferred_real),
        Cell(wording.out_of(grade.minority), grade.minority.keys, colour="text" if grade.minority.keys else "faint"),
    ]
