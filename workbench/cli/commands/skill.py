from pathlib import Path

import click

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.base.files import write_whole
from workbench.cli.common import json_option, report


@click.command("skill")
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), default=".claude/skills")
@click.option("--force", is_flag=True, help="Replace a copy that has been changed.")
@json_option
def command(folder: Path, force: bool, as_json: bool) -> None:
    """Install the bug-hunt skill for an agent, in FOLDER (by default .claude/skills)."""
    skill, file = paths.resource("skill/SKILL.md").read_bytes(), folder / "bug-hunt" / "SKILL.md"
    if file.exists() and file.read_bytes() != skill and not force:
        raise WorkbenchError(f"{file} is there already and differs. Replace it with --force.")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, skill)
    report(as_json, {"path": str(file)}, [f"Installed {file}. Ask your agent to hunt for bugs with it."])
