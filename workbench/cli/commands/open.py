import gc
import os
import sys
from pathlib import Path

import click

from workbench.base.errors import WorkbenchError
from workbench.cli.common import db_option


@click.command("open")
@click.argument("path", type=click.Path(path_type=Path), required=False)
@db_option
def command(path: Path | None, db: str | None) -> None:
    """Open the window on a contest, run, report or zip. Without one: the last contest, or the sample."""
    if path and not path.exists():
        raise WorkbenchError(f"There is no file or folder at {path}.")
    # Without a display, Qt aborts the process.
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise WorkbenchError("The window needs a display. `workbench --help` lists the commands that work without one.")
    gc.disable()  # Until the window is up: launch makes no garbage, and looking for some is a tenth of it.
    from workbench.ui.app import run

    run(path, db)
