"""The folder that holds the app's source."""

from pathlib import Path

from workbench.base import settings
from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Contest


def source_folder(contest: Contest) -> Path | None:
    """The one that the user has chosen for this contest, else the contest's own."""
    # The choice is kept by path and not by id, which another contest could copy to get at the folder.
    chosen = settings.read("source", str, "", contest.layout.root)
    if chosen and Path(chosen).is_dir():
        return Path(chosen)
    root = Path(contest.layout.root).resolve()
    own = (root / contest.rules.source).resolve()
    return own if contest.rules.source and own.is_relative_to(root) and own.is_dir() else None


def choose_source(contest: Contest, folder: Path) -> None:
    if not folder.is_dir():
        raise WorkbenchError(f"{folder} is not a folder. Choose the one that holds the app's source.")
    settings.write("source", str(folder.resolve()), contest.layout.root)
