import itertools
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from workbench.base.files import decode
from workbench.cli.common import columns, path_argument, report, say
from workbench.cli.spending import Consent, carry_out, conclude, source_option, spending_options
from workbench.judging import advice
from workbench.judging.seats import Effort
from workbench.operations import judging
from workbench.operations.opening import opened
from workbench.operations.source import source_folder
from workbench.review.review import Review

NARROWEST = 28


def _side_by_side(opinions: Sequence[advice.Opinion]) -> Iterator[str]:
    width = max(shutil.get_terminal_size().columns // len(opinions) - 3, NARROWEST)
    cells = [(each.adviser, each.answer or "No answer", each.reason or each.fault, each.doubt) for each in opinions]
    for texts in zip(*cells, strict=True):
        for line in itertools.zip_longest(*(textwrap.wrap(text, width) for text in texts), fillvalue=""):
            yield " │ ".join(cell.ljust(width) for cell in line).rstrip()
        yield ""


def _show_log(review: Review, as_json: bool) -> None:
    logged = advice.consults(review)
    rows = [
        (
            each.number,
            each.at[:10],
            each.consult.title,
            each.consult.before or "undecided",
            f"→ {each.after or 'undecided'}",
        )
        for each in logged
    ]
    changes = [each.changed for each in logged if each.changed is not None]
    value = {"consults": logged, "decided": len(changes), "changed": sum(changes)}
    report(as_json, value, [*columns(rows), advice.influence(logged)])


@click.command("consult")
@path_argument
@click.argument("finding", required=False)
@click.option("--question", help="A written question, in place of a finding.")
@click.option("--brief", type=click.Path(path_type=Path), metavar="FILE", help="Send this text as the brief.")
@click.option("--edit", is_flag=True, help="Open the brief in your editor first.")
@click.option("--before", metavar="DECISION", help="Your decision now, which is logged and never sent.")
@click.option("--after", type=(int, str), metavar="NUMBER DECISION", help="Log your decision after a consult.")
@source_option
@spending_options
def command(
    path: Path,
    finding: str | None,
    question: str | None,
    brief: Path | None,
    edit: bool,
    before: str | None,
    after: tuple[int, str] | None,
    source: Path | None,
    models: tuple[str, ...],
    effort: Effort,
    retry: bool,
    db: str | None,
    **agreeing: Any,
) -> None:
    """Put a finding or a question to two or more models, separately. With neither, show the log of consults."""
    consent, asking = Consent(**agreeing), finding or question or brief or edit
    if (question and (finding or brief)) or bool(asking) != bool(models) or (after and (asking or consent.dry_run)):
        raise click.UsageError("Give a FINDING or a --question, with --model for each adviser; or --after alone.")
    with opened(path, db) as desk:
        if not asking:
            if after:
                judging.decide(desk, *after)
            _show_log(desk.review, consent.as_json)
            return
        review = desk.review
        key = review.find(finding).key if finding else ""
        text = decode(brief.read_bytes()) if brief else judging.draft_brief(review, key) if key else question or ""
        text = (click.edit(text, extension=".md", require_save=False) or "") if edit else text
        terms = judging.Terms(models, effort, source or (source_folder(review.contest) if key else None), retry=retry)
        task = judging.plan_consult(review, terms, key, text, before, desk.reviewer)
        say(f"The brief:\n{textwrap.indent(task.text, '  ')}\n", aside=True)
        if outcome := carry_out(task, consent, lambda: judging.log_consult(desk, task)):
            logged = judging.log_consult(desk, task)
            kin = judging.kinship(desk.review, logged.consult, desk.reviewer)
            then = f"This is consult {logged.number}. Log what you decide with --after {logged.number} DECISION."
            value = {"number": logged.number, "opinions": logged.consult.opinions, "kinship": kin}
            conclude(outcome, consent, value, [*_side_by_side(logged.consult.opinions), *kin, then])
