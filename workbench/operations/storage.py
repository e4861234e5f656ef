"""Decides which database holds a contest's labels, and under which id."""

import contextlib
import os
from pathlib import Path

from workbench.base import paths, settings
from workbench.evidence.models import Contest, Layout
from workbench.review import keys
from workbench.review.store.database import Database


def own_file(layout: Layout) -> Path:
    return Path(layout.root, "review.db")


def choose_database(layout: Layout, url: str | None) -> Database:
    """Labels travel with the folder, where it can take them."""
    if url:
        return Database(url)
    root, own = Path(layout.root), own_file(layout)
    bundled = root.resolve() == paths.sample().resolve()
    # A link would have us write to a file outside the contest.
    usable = not own.is_symlink() and _writable(root) and (_writable(own) or not own.exists())
    return Database(own if usable and not bundled and not layout.packed else _user_file())


def other_databases(layout: Layout, chosen: Database) -> list[Database]:
    """Where else the contest may have labels: in a folder that cannot take more, in runs that were reviewed alone,
    and in user data, from a time when the folder could not be written to."""
    files = [own_file(layout), *(Path(run.folder, "review.db") for run in layout.runs)]
    files = [file for file in dict.fromkeys(files) if file.is_file() and file.resolve().is_relative_to(layout.root)]
    files += [_user_file()] if settings.read("kept-apart", bool, False, about=layout.root) else []
    return [Database(file) for file in files if file != chosen.place]


def note_kept_apart(layout: Layout) -> None:
    with contextlib.suppress(OSError):
        settings.write("kept-apart", True, about=layout.root)


def _user_file() -> Path:
    return paths.home() / "labels.db"


def _writable(path: Path) -> bool:
    # The mode is looked at too, since `access` lets root write anywhere.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def stored_id(database: Database, contest: Contest) -> str | None:
    """The id under which a database already holds this contest."""
    stored = database.contests()
    if contest.rules.id in stored:
        return contest.rules.id
    place = database.place
    travelling = isinstance(place, Path) and place.name == "review.db" and place.is_relative_to(contest.layout.root)
    if travelling and len(stored) == 1:
        return stored[0]
    # Ids that we made start with `~`. One that a person gave names another contest, however alike the two are.
    made = [each for each in stored if each.startswith("~")]
    signs = {sign for run in contest.runs if made for sign in keys.run_signs(run)}
    best, most = None, 0
    for candidate in made:
        known = {sign for run in keys.known_runs(database.rosters(candidate)).values() for sign in run.signs}
        if (shared := len(signs & known)) > most and keys.alike(shared, len(signs), len(known)):
            best, most = candidate, shared
    return best


def new_id(contest: Contest) -> str:
    """From what the contest holds, so that every copy of it arrives at the same one."""
    return contest.rules.id or "~" + keys.digest(
        *sorted(sign for run in contest.runs[:1] for sign in keys.run_signs(run))
    )
