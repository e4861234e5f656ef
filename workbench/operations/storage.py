"""Decides which database holds a contest's labels, and under which id."""

import contextlib
import os
from pathlib import Path

from msgspec.structs import replace

from workbench.base import paths, settings
from workbench.evidence.models import Contest, Layout
from workbench.evidence.runs import read_run
from workbench.review import keys
from workbench.review.events import Event
from workbench.review.store.database import Database


def own_file(layout: Layout) -> Path:
    return Path(layout.root, "review.db")


def _user_file() -> Path:
    return paths.home() / "labels.db"


def choose_database(layout: Layout, url: str | None) -> Database:
    """Labels travel with the folder, where it can take them."""
    if url:
        return Database(url)
    root, own = Path(layout.root), own_file(layout)
    bundled = root.resolve() == paths.sample().resolve()
    # A link would have us write to a file outside the contest.
    usable = not own.is_symlink() and writable(root) and (writable(own) or not own.exists())
    return Database(own if usable and not bundled and not layout.packed else _user_file())


def writable(path: Path) -> bool:
    # The mode is looked at too, since `access` lets root write anywhere.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def kept_elsewhere(contest: Contest, chosen: Database) -> list[tuple[Database, list[Event]]]:
    """Labels that the contest has outside the chosen database: in a folder that cannot take more, in runs that were
    reviewed alone, and in user data from when this folder was read-only or a zip."""
    layout, user = contest.layout, Database(_user_file())
    files = dict.fromkeys([own_file(layout), *(Path(run.folder, "review.db") for run in layout.runs)])
    inside = (file for file in files if file.is_file() and file.resolve().is_relative_to(layout.root))
    found = [(db, stored_id(db, contest)) for db in map(Database, inside) if db.place != chosen.place]
    unzipped = settings.read("zipped", list[str], []) if chosen.place != user.place else []
    if chosen.place != user.place and (_noted_id(user, layout) or unzipped):
        there = stored_id(user, contest)
        found.append((user, there if there in (_noted_id(user, layout), *unzipped) else None))
    whole = (own_file(layout), user.place)
    return [
        (database, database.events(there) if database.place in whole else _set_apart(database.events(there), there))
        for database, there in found
        if there
    ]


def _set_apart(events: list[Event], contest_id: str) -> list[Event]:
    """Runs that were reviewed alone may all have been called `output`, which gave them one key."""
    for old in {event.subject for event in events if event.kind == "roster"}:
        new = keys.digest(contest_id, old)
        events = [replace(e, subject=e.subject.replace(old, new), data=e.data.replace(old, new)) for e in events]
    return events


def note_id(database: Database, layout: Layout, contest_id: str) -> None:
    """For a database that holds other contests too: which of them this folder was."""
    with contextlib.suppress(OSError):
        settings.write("contest-id", contest_id, about=f"{database}\n{layout.root}")
        if layout.packed:
            settings.write("zipped", [*{*settings.read("zipped", list[str], []), contest_id}])


def _noted_id(database: Database, layout: Layout) -> str:
    return settings.read("contest-id", str, "", about=f"{database}\n{layout.root}")


def stored_id(database: Database, contest: Contest) -> str | None:
    """The id under which a database already holds this contest."""
    stored, place, report = database.contests(), database.place, _report_id(contest.layout)
    travelling = isinstance(place, Path) and place.name == "review.db" and place.is_relative_to(contest.layout.root)
    if contest.rules.id in stored:
        return contest.rules.id
    if travelling and report in stored:
        return report
    if travelling and len(stored) == 1 and not report:
        return stored[0]
    # Ids that we made start with `~`. One that a person gave names another contest, however alike the two are.
    made = [each for each in stored if each.startswith("~")]
    now = {run.id: keys.run_signs(run) for run in contest.runs if made}
    noted = _noted_id(database, contest.layout) if made else ""
    likeness = {each: _likeness(now, database.rosters(each), noted=each == noted) for each in made}
    return max(filter(likeness.__getitem__, made), key=likeness.__getitem__, default=None)


def _likeness(now: dict[str, set[str]], rosters: list[Event], *, noted: bool) -> int:
    """How many signs a stored contest shares with this one; 0 if it is another contest."""
    then = {run.name: run.signs for run in keys.known_runs(rosters).values()}
    ours, theirs = set().union(*now.values()), set().union(*then.values())
    shared = len(ours & theirs)
    # Two contests can share a run, such as a baseline. They then differ wholly in another of the same name.
    clash = any(not now[name] & theirs and not then[name] & ours for name in now.keys() & then.keys())
    return shared if noted or (keys.alike(shared, len(ours), len(theirs)) and not clash) else 0


def _report_id(layout: Layout) -> str:
    """Reports that share a folder share its database, and each is a contest of its own."""
    return f"~{keys.digest('report', layout.runs[0].report)}" if layout.runs[0].report else ""


def id_to_write(database: Database, contest: Contest) -> str:
    """The stored id, else one from what the contest holds, so that every copy of it arrives at the same one."""
    taken = database.contests()  # Read first, or a copy that a colleague stores meanwhile would pass for a stranger.
    if known := stored_id(database, contest) or contest.rules.id:
        return known
    if not contest.complete and taken:  # It may be there under the runs that are yet to be read.
        return id_to_write(database, replace(contest, runs=tuple(map(read_run, contest.layout.runs))))
    if database.place == own_file(contest.layout) and (report := _report_id(contest.layout)):
        return report
    # Only the first run, since a large contest can be labelled before the others are read.
    run = contest.runs[0] if contest.complete else read_run(contest.layout.runs[0])
    first = "~" + keys.digest(*sorted(keys.run_signs(run)))
    if first not in taken:
        return first
    return "~" + keys.digest(first, *sorted(sign for run in contest.runs for sign in keys.run_signs(run)))
