"""Unblinding, and choosing what to score and compare."""

from collections.abc import Sequence

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.contest import read_identities
from workbench.evidence.models import Identity
from workbench.evidence.vocabulary import address
from workbench.operations.desk import Desk
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.scoring.comparison import Comparison, Team, compare
from workbench.scoring.scores import Standings, standings
from workbench.scoring.sheet import Contestant, Sheet, sheet_of

NO_IDENTITIES = "No identities.json in or beside the contest names any of its runs, so there are no stacks to show."


def identities_of(review: Review) -> dict[str, Identity]:
    """Reading them shows nothing. Call `unblind` before showing anything that comes of them."""
    return {run: who for run, who in read_identities(review.contest.layout).items() if run in review.runs}


def unblind(desk: Desk) -> None:
    """Record that the trustee has seen who made each run, so that their later labels say so."""
    if not desk.review.unblinded(desk.reviewer):
        desk.write("Unblind", lambda pen: [pen.add("unblind", desk.reviewer, True)])


def set_ticket(desk: Desk, item: Item, ticket: str) -> None:
    """An empty ticket takes the finding's away."""
    name = f"Set the ticket of {item.finding.address}"
    desk.write(name, lambda pen: [pen.set("ticket", item.key, " ".join(ticket.split()) or None)])


def named_runs(sheet: Sheet, text: str) -> list[Contestant]:
    """The runs that a name means: one, or several with commas between. Empty if any of them is not a run."""
    runs = {address(run.id): run for run in sheet.runs}
    names = [address(text)] if address(text) in runs else list(dict.fromkeys(map(address, text.split(","))))
    return [runs[name] for name in names] if set(names) <= runs.keys() else []


def team(sheet: Sheet, text: str) -> Team:
    """Runs by their ids, or a stack by its name or by a part of it that no other stack's has."""
    if runs := named_runs(sheet, text):
        return ", ".join(run.id for run in runs), runs
    stacks, wanted = sheet.stacks, address(text)
    matches = [name for name in stacks if name == text] or [name for name in stacks if address(name) == wanted]
    matches = matches or [name for name in stacks if wanted in address(name)]
    if len(matches) == 1:
        return matches[0], stacks[matches[0]]
    known = "`workbench score --unblind` names the stacks." if stacks else NO_IDENTITIES
    fault = "could be more than one stack" if matches else "is neither a stack nor a run"
    raise WorkbenchError(f"“{text}” {fault}. {known} Runs are named like {sheet.runs[0].id}.")


def compare_named(desk: Desk, first: str, second: str, unfinished: Sequence[str], *, batch: bool) -> Comparison:
    """Naming a stack unblinds the trustee, unless the names are mistaken."""
    sheet = sheet_of(desk.review)
    if not (named_runs(sheet, first) and named_runs(sheet, second)):
        sheet = sheet_of(desk.review, identities_of(desk.review))
    for name in (*unfinished, *desk.review.contest.rules.unfinished):
        if not (failed := named_runs(sheet, name)):
            raise WorkbenchError(f"There is no run “{name}”. Runs are named like {sheet.runs[0].id}.")
        sheet = replace(sheet, runs=[replace(run, finished=False) if run in failed else run for run in sheet.runs])
    one, other = team(sheet, first), team(sheet, second)
    # Even the refusal of a stack against one of its own runs says who made that run.
    if sheet.unblinded and one[0] != other[0]:
        unblind(desk)
    if any(run in other[1] for run in one[1]):
        raise WorkbenchError(f"“{first}” and “{second}” share a run. Name two different stacks or runs.")
    return compare(sheet, one, other, batch=batch)


def scoreboard_job(sheet: Sheet, by_stack: bool, chosen: tuple[str, ...]) -> tuple[Standings, Comparison | None]:
    """It compares the two rows that were `chosen` or, failing that, the two that lead."""
    result = standings(sheet)
    rows = {row.name: row.runs for row in ((by_stack and result.stacks) or result.runs).rows}
    names = [name for name in dict.fromkeys([*chosen, *rows]) if name in rows][:2]
    teams = [(name, rows[name]) for name in names]
    return result, compare(sheet, *teams) if len(teams) == 2 else None
