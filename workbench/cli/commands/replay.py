from collections import Counter
from pathlib import Path

import click

from workbench.base.wording import counted
from workbench.cli.common import columns, json_option, path_argument, report
from workbench.cli.driving import agreeing, device_option, driving, yes_option
from workbench.operations.live import run_to_replay
from workbench.replay.player import Replay


@click.command("replay")
@path_argument
@click.option("--run", "run_id", metavar="ID", help="Not needed when PATH is one run.")
@click.option("--to", metavar="CAPTURE", help="Stop at this capture.")
@device_option
@click.option("--exact", is_flag=True, help="Tap the recorded coordinates, and never look for the element.")
@yes_option
@json_option
def command(
    path: Path, run_id: str | None, to: str | None, device: str | None, exact: bool, yes: bool, as_json: bool
) -> None:
    """Replay a run on a device, and compare each capture with the live screen."""
    contest, run = run_to_replay(path, run_id)
    with driving(device, contest, yes) as guard:
        replay = Replay(guard, run, exact=exact)
        steps = agreeing(guard, yes, lambda: list(replay.play(to)))
    found = replay.report(to)
    notes = [f"Step {step.number}, {step.action}: {step.note}" for step in steps if step.note]
    results = Counter(each.result.replace("-", " ") for each in found.captures)
    total = ", ".join(f"{results[each]} {each}" for each in ("same", "changed", "not reached"))
    stop = f" The replay stopped at {found.diverged_at}." if found.diverged_at else ""
    table = columns((each.id, each.result, "; ".join(each.differences[:3])) for each in found.captures)
    ending = f"{counted(len(found.captures), 'capture')} of {run.id}: {total}.{stop}"
    report(as_json, found, filter(None, [*table, *notes, found.caveat, ending]))
