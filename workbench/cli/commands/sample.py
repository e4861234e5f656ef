import shutil
from pathlib import Path

import click

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.cli.common import json_option, report


@click.command("sample")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Copy the sample contest into a new or empty folder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WorkbenchError(f"{folder} is not an empty folder. Name a new or empty one.")
    files = [each.relative_to(paths.sample()) for each in paths.sample().rglob("*") if each.is_file()]
    # Installing a wheel compiles the Python files in the sample's source folder.
    files = [file for file in files if file.suffix != ".pyc"]
    for file in files:
        # Contents only: an installed sample may be read-only, and the copy has to take labels.
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(paths.sample() / file, folder / file)
    report(as_json, {"path": str(folder.absolute()), "files": len(files)}, [f"Copied the sample contest to {folder}."])
