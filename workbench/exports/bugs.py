"""A Markdown ticket for each confirmed bug."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from workbench.audit.citations import Source
from workbench.evidence.models import Action, Point
from workbench.exports.excerpts import excerpts
from workbench.exports.markdown import fenced, inline, paragraph
from workbench.exports.pictures import Picture, annotated, fitted
from workbench.exports.proofs import SHOWN, provenance
from workbench.exports.truth import Progress, Settled, Truth, entries, made
from workbench.review.proofs import Proof
from workbench.scoring.figures import grouped

LONG_EDGE = 1200
MOST_STEPS, MOST_PICTURES = 60, 6


def write(truth: Truth, folder: Path) -> Iterator[Progress]:
    real = (each for each in truth.settled() if each.label.ruling.verdict == "real")
    bugs = sorted(grouped(real, lambda each: each.item.bug_id).values(), key=lambda reports: not _blocks(reports))
    source = Source(truth.source) if truth.source else None

    def files(number: int) -> dict[str, bytes]:
        return _Ticket(truth, bugs[number], f"{number + 1:0{len(str(len(bugs)))}}").files(source)

    for progress, ticket in made(files, range(len(bugs))):
        for path, data in ticket.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(data)
        yield progress


def _blocks(reports: Sequence[Settled]) -> bool:
    return any(label.ruling.severity == "blocking" for _, label in reports)


def _worth(report: Settled) -> tuple[bool, ...]:
    """A ticket is told through the report that has the most to show."""
    item, label = report
    return item.finding.stance == "claimed", bool(label.ruling.spot), bool(item.proofs), bool(item.finding.captures)


class _Ticket:
    def __init__(self, truth: Truth, reports: Sequence[Settled], number: str) -> None:
        self._truth = truth
        self._files: dict[str, bytes] = {}
        self._reports = sorted(reports, key=_worth, reverse=True)
        self._finding, self._spot = self._reports[0].item.finding, self._reports[0].label.ruling.spot
        self._run = truth.review.runs[self._finding.run]
        self._captures = truth.pictured(self._reports[0].item, MOST_PICTURES)
        self._pictures = 0
        self._name = "-".join([number, *re.findall(r"[a-z0-9]{1,20}", self._finding.title.lower())[:8]])

    def files(self, source: Source | None) -> dict[str, bytes]:
        """The ticket and its attachments, by their paths."""
        self._attach(f"{self._name}.md", ("\n\n".join(self._parts(source)) + "\n").encode())
        return self._files

    def _inline(self, text: str) -> str:
        return inline(self._truth.hide(text))

    def _parts(self, source: Source | None) -> Iterator[str]:
        yield f"# {inline(self._finding.title)}"
        yield "\n".join(f"- **{name}:** {inline(text)}" for name, text in self._facts().items() if text)
        for _, (event, ruling) in self._reports:
            if ruling.note:
                yield f"**Note from {inline(event.reviewer)}:** {paragraph(self._truth.hide(ruling.note))}"
        actions, told = self._actions(), entries(self._finding)
        told.pop("Verdict", None)  # The agent's, which the trustee's has replaced.
        if any(action.do != "capture" for action in actions):
            steps = self._steps(actions)
        elif "\n" in told.get("Verification", ""):  # As in a report's “Steps to reproduce”.
            steps = iter(["In the agent’s words:", paragraph(told.pop("Verification"))])
        else:
            steps = self._route()
        sections = {
            "What happens": self._accounts(told),
            "Steps": steps,
            "Screenshots": self._screenshots(actions),
            "Source": excerpts(self._texts(), source),
            "Check": self._checks(),
        }
        for title, section in sections.items():
            if blocks := list(section):
                yield from (f"## {title}", *blocks)

    def _facts(self) -> dict[str, str]:
        truth, items = self._truth, [item for item, _ in self._reports]
        severities = {label.ruling.severity for _, label in self._reports}
        bases = {item.basis for item in items}
        basis = ", with a proof" if "proven" in bases else ", unproven" if bases == {"unproven"} else ""
        reviewers = (label.event.reviewer for item in items for label in item.labels if not item.is_stale(label))
        tickets = (truth.review.ledger.latest("ticket", item.key, str) for item in items)
        return {
            "App": truth.app,
            "Severity": "blocking" if "blocking" in severities else "not blocking" * ("not-blocking" in severities),
            "Family": truth.hide(truth.review.family(items[0])),
            "Ticket": truth.hide(", ".join(dict.fromkeys(filter(None, tickets)))),
            "Confirmed by": ", ".join(dict.fromkeys(reviewers)) + basis,
            "Reported in": ", ".join(map(self._reported, self._reports)),
        }

    def _reported(self, report: Settled) -> str:
        finding, who = report.item.finding, self._truth.identity(report.item.finding)
        how = {"claimed": "", "dismissed": "dismissed by the agent", "open": "left open by the agent"}[finding.stance]
        asides = ["missed by every agent"] if report.item.missed else [who and (who.stack or who.model), how]
        return finding.address + "".join(f" ({each})" for each in asides if each)

    def _accounts(self, told: dict[str, str]) -> Iterator[str]:
        yield from (f"**{name}:** {paragraph(text)}" for name, text in told.items())
        for other in (item.finding for item, _ in self._reports[1:]):
            yield f"**Also in {inline(other.address)}:** {paragraph(other.observed or other.title)}"

    def _actions(self) -> Sequence[Action]:
        """From the run's start, since a bug can rest on anything done earlier, up to the last cited capture."""
        cited = {capture.id for capture in self._captures}
        ends = (at for at, each in enumerate(self._run.actions, 1) if each.do == "capture" and each.capture in cited)
        return self._run.actions[: max(ends, default=0)]

    def _steps(self, actions: Sequence[Action]) -> Iterator[str]:
        steps, cited = [], {capture.id for capture in self._captures}
        for action in actions:
            if action.do != "capture":
                words = str(action)
                steps.append(self._inline(words[0].upper() + words[1:]) + " (from the log’s words)" * action.suggested)
            elif action.capture in cited:
                steps.append(f"Look: this is the screenshot **{self._inline(action.capture)}**")
        if self._run.snapshot:
            yield f"Start from the app’s data in {self._inline(f'{self._run.id}/{self._run.snapshot}')}."
        if (earlier := len(steps) - MOST_STEPS) > 0:
            yield f"The first {earlier:,} steps are left out here. The command below does them all."
        yield "\n".join([f"{number}. {step}" for number, step in enumerate(steps, 1)][-MOST_STEPS:])
        replay = ["workbench", "replay", "CONTEST", "--run", self._run.id, "--to", actions[-1].capture or ""]
        yield fenced(shlex.join([*map(self._truth.hide, replay), "--device", "DEVICE"]), "sh")

    def _route(self) -> Iterator[str]:
        if not self._captures:
            yield "The finding cites no screen, so there are no steps beyond its own words above."
            return
        passed = self._run.captures[: self._run.captures.index(self._captures[-1]) + 1]
        did = {block.capture: block.action for log in self._run.logs for block in log.blocks}
        lines = [
            f"**{self._inline(each.id)}**" + (f": {self._inline(did[each.id])}" if did.get(each.id) else "")
            for each in passed
        ]
        yield "No actions were recorded on the way. These are the screens that the run went through."
        yield "\n".join([f"{number}. {line}" for number, line in enumerate(lines, 1)][-MOST_STEPS:])

    def _screenshots(self, actions: Sequence[Action]) -> Iterator[str]:
        taps: dict[str | None, Point] = {
            mark.capture: (tap.x, tap.y)
            for mark, tap in itertools.pairwise(actions)
            if mark.do == "capture" and tap.do == "tap" and tap.x is not None and tap.y is not None
        }
        for capture in self._captures:
            picture = annotated(self._run, capture, self._finding, self._spot, LONG_EDGE, taps.get(capture.id))
            yield from self._shown(capture.id, picture)

    def _shown(self, name: str, picture: Picture | None) -> Iterator[str]:
        legend = picture.legend if picture else "Its screenshot is missing or damaged."
        yield f"**{self._inline(name)}.** {legend}".strip()
        if picture:
            self._pictures += 1
            path = self._attach(f"images/{self._name}-{self._pictures}.png", picture.saved("PNG", compress_level=1))
            yield f"![Screenshot]({path})"

    def _attach(self, path: str, data: bytes) -> str:
        self._files[path] = data
        return path

    def _texts(self) -> Iterator[str]:
        for item, label in self._reports:
            yield from (label.ruling.note, item.finding.title, *entries(item.finding).values())

    def _checks(self) -> Iterator[str]:
        """Each check once, with its latest run that came to a result. A challenger's is not the bug's own."""
        proofs = [(item, event, event.read(Proof)) for item, _ in self._reports for event in item.proofs]
        own = [each for each in proofs if not each[2].answers and each[2].settles(each[0].finding.fingerprint)]
        if not own:
            yield "This bug has no check yet."
        latest = {proof.check: (item, event, proof) for item, event, proof in sorted(own, key=lambda each: each[1].at)}
        for number, (item, event, proof) in enumerate(latest.values(), 1):
            ran = inline(provenance(event, proof, self._truth.hide))
            yield f"**{SHOWN[proof.shows]}.** {ran} {self._inline(proof.why)}".strip()
            if proof.check:
                path = self._attach(f"checks/{self._name}-{number}.yaml", proof.check.encode())
                rerun = ["workbench", "check", "CONTEST", item.finding.address, path, "--device", "DEVICE"]
                yield from (fenced(proof.check, "yaml"), fenced(shlex.join(rerun), "sh"))
            for shot in proof.shots[-1:]:
                yield from self._shown("At the check’s end", fitted(self._truth.blob(shot.image), LONG_EDGE))
