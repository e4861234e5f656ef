from pathlib import Path

import click
from msgspec.structs import asdict

from workbench.base.errors import WorkbenchError
from workbench.base.files import write_whole
from workbench.cli.common import columns, db_option, json_option, path_argument, report
from workbench.cli.driving import device_option, leave, prove, told, yes_option
from workbench.operations import proving
from workbench.operations.opening import opened
from workbench.replay.checks import check_text, read_check
from workbench.review.words import shown


@click.command("check")
@path_argument
@click.argument("finding", required=False)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--all", "every", is_flag=True, help="Rerun every finding’s checks, and say which bugs are fixed.")
@device_option
@click.option(
    "--source", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The app’s source folder."
)
@click.option(
    "--save", type=click.Path(path_type=Path), help="Write the finding’s check to this new file, and run nothing."
)
@yes_option
@db_option
@json_option
def command(
    path: Path,
    finding: str | None,
    file: Path | None,
    every: bool,
    device: str | None,
    source: Path | None,
    save: Path | None,
    yes: bool,
    db: str | None,
    as_json: bool,
) -> None:
    """Run the check in FILE, or rerun the finding’s last one, and store its proof.

    Exits with 3 if a check does not hold, and with 1 if it could not run.
    """
    if every == bool(finding) or (every and save):
        raise click.UsageError("Name one FINDING, or give --all.")
    with opened(path, db) as desk:
        if finding:
            item = desk.review.find(finding)
            trials = [proving.trial(desk.review, item, read_check(file) if file else proving.latest_check(item))]
        elif not (trials := list(proving.every_trial(desk.review))):
            raise WorkbenchError("No finding has a check to rerun yet. Keep a proof first.")
        if save:
            if save.exists():
                raise WorkbenchError(f"{save} is already there. Choose another name.")
            write_whole(save, check_text(trials[0].check).encode())
            return report(as_json, {"saved": str(save)}, [f"Saved in {save}"])
        trials = [each._replace(source=source or each.source) for each in trials]
        done = list(zip(trials, prove(desk, trials, device, yes), strict=True))
    values = [{"finding": t.item.finding.address, "fate": proving.fate(t.item, p), **asdict(p)} for t, p in done]
    if every:
        report(as_json, values, columns((v["finding"], shown(v["fate"]), v["title"], v["why"]) for v in values))
    else:
        report(as_json, values[0], told(done[0][1]))
    return leave([proof for _, proof in done])
