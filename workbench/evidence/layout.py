"""Telling a contest from a run, and finding its runs without reading them."""

import os
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence import names
from workbench.evidence.folders import Unreadable, is_hidden, natural
from workbench.evidence.models import Layout, RunSource

_CONTEST_SIGNS = ("contest.toml", "judges", "identities.json", "review.db")
_LOOK_DOWN = 4  # How many folders deep a first sign of evidence is sought.


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def _entries(self) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.path) as listing:
                return [entry for entry in listing if not is_hidden(entry.name)]
        except OSError:
            return []  # Reading it as a run names the cause.

    @cached_property
    def files(self) -> list[str]:
        return [entry.name for entry in self._entries if not entry.is_dir(follow_symlinks=False)]

    @cached_property
    def folders(self) -> list["_Folder"]:
        """Links are left out: one that stays inside the contest leads to what is listed anyway."""
        found = (entry for entry in self._entries if entry.is_dir(follow_symlinks=False))
        return [_Folder(Path(entry.path)) for entry in found if entry.name.lower() not in names.NOT_EVIDENCE]

    @property
    def numbered(self) -> list["_Folder"]:
        """Folders named like `run-3`. One that is a link to the outside is listed, so that it is reported."""
        links = (self.path / name for name in self.files if names.RUN_FOLDER.fullmatch(name))
        outside = [_Folder(link) for link in links if os.path.isdir(link) and self.path not in link.resolve().parents]
        return [each for each in self.folders if names.RUN_FOLDER.fullmatch(each.path.name)] + outside

    @property
    def signed(self) -> bool:
        return any(os.path.lexists(self.path / sign) for sign in _CONTEST_SIGNS)

    @property
    def has_captures(self) -> bool:
        return any(names.split(name)[2] in names.IMAGES or names.is_record(name) for name in self.files)

    @property
    def is_plainly_a_run(self) -> bool:
        return any(names.is_main_log(name) or names.is_record(name) for name in self.files)

    @property
    def has_log(self) -> bool:
        return any(names.is_log(name) or names.is_record(name) for name in self.files)

    @property
    def is_part(self) -> bool:
        """`logs/` holds part of a run, but `agent-a-logs/` with a log in it is a run."""
        name = self.path.name
        return names.is_part(name) and (name.isalnum() or not self.is_plainly_a_run)

    def holds_evidence(self, depth: int = _LOOK_DOWN) -> bool:
        trees = (name for name in self.files if names.split(name)[2] in names.TREES)
        return (
            self.has_captures
            or self.has_log
            or any(not name.endswith("identities.json") for name in trees)
            or (depth > 0 and any(each.holds_evidence(depth - 1) for each in self.folders))
        )


def locate(path: Path) -> Layout:
    """Where the contest that `path` is, or is part of, has its runs."""
    if not os.path.exists(path.expanduser()):
        raise WorkbenchError(f"{path}: There is no such file or folder.")
    path = path.expanduser().resolve()
    suffix = names.split(path.name)[2]
    if path.is_dir():
        layout = _in_context(path)
    elif not path.is_file():
        raise WorkbenchError(f"{path}: This is not a plain file or a folder.")
    elif suffix == "zip":
        layout = _from_zip(path)
    elif suffix in names.LOGS and not names.SUMS.fullmatch(path.name):
        layout = _from_report(path)
    elif suffix in (*names.IMAGES, *names.TREES, "jsonl", "trace") or path.name in _CONTEST_SIGNS:
        layout = _in_context(path.parent)
    else:
        raise WorkbenchError(f"{path}: This is not a report or a zip. Open a contest, a run, a report or a zip.")
    if not layout.runs:
        raise WorkbenchError(f"{path}: There is no run here: no screenshots, accessibility trees or log.")
    for run in layout.runs:
        if run.id != (shown := run.id.encode(errors="replace").decode()):
            raise WorkbenchError(f"{path}: The name of the run {shown} is not valid Unicode. Rename it.")
    return layout


def _from_zip(path: Path) -> Layout:
    from workbench.evidence.archives import unpack

    folder = _Folder(unpack(path))
    while len(folder.folders) == 1 and not (folder.signed or folder.numbered or folder.has_captures or folder.has_log):
        if names.is_part(folder.folders[0].path.name) and not folder.folders[0].has_log:
            break
        folder = folder.folders[0]
    if traces := [name for name in folder.files if name.endswith(".trace")]:
        from workbench.evidence.traces import check_version

        try:
            check_version(folder.path / min(traces))
        except Unreadable as error:
            raise Unreadable(path, error.cause) from None
    return replace(_layout(folder), packed=True)


def _from_report(path: Path) -> Layout:
    """One report among unrelated ones is a run of its own, so that their findings never share an address."""
    layout = _in_context(path.parent)
    logs = [name for name in _Folder(path.parent).files if names.is_log(name)]
    if layout.focus or (len(layout.runs) == 1 and layout.runs[0].folder == layout.root and logs == [path.name]):
        return layout
    folder = str(path.parent)
    return Layout(path.stem, folder, (RunSource(path.stem, folder, folder, path.name),))


def _in_context(path: Path) -> Layout:
    """A run's labels and ballots are its contest's, so look for one above it."""
    for above in path.parents[:2] if path.parent.name.lower() == "runs" else path.parents[:1]:
        parent = _Folder(above)
        sibling = above.name.lower() != "runs" and names.RUN_FOLDER.fullmatch(path.name) and len(parent.numbered) > 1
        if parent.signed or sibling:
            layout = _layout(parent)
            if any(run.folder == str(path) for run in layout.runs):
                return replace(layout, focus=path.name)
    folder = _Folder(path)
    if path.name.lower() == "runs" and not folder.signed and _Folder(path.parent).signed:
        folder = _Folder(path.parent)
    elif not (folder.signed or folder.numbered or folder.is_plainly_a_run or folder.has_captures):
        contests = [each for each in folder.folders if each.signed and _runs(each)]
        if len(contests) > 1:
            listed = ", ".join(sorted(each.path.name for each in contests)[:5])
            raise WorkbenchError(f"{path}: This folder holds several contests ({listed}). Open one of them.")
        folder = contests[0] if contests else folder
    return _layout(folder)


def _layout(folder: _Folder) -> Layout:
    runs = _runs(folder) or ([folder] if folder.holds_evidence() else [])
    root = str(folder.path)
    sources = (RunSource(run.path.name, str(run.path), root) for run in runs)
    return Layout(folder.path.name, root, tuple(sorted(sources, key=lambda source: natural(source.id))))


def _runs(folder: _Folder) -> list[_Folder]:
    """The runs of a contest. A folder that is itself a run has none."""
    numbered = folder.numbered
    others = [each for each in folder.folders if each not in numbered]
    for each in others:
        if each.path.name.lower() == "runs" and not numbered and (inner := _runs(each)):
            return inner
    others = [each for each in others if not each.is_part]
    if numbered:
        logged = any(each.has_log for each in numbered)
        if not logged and not folder.signed and any(map(names.is_main_log, folder.files)):
            return []  # One report, with its screenshots sorted by attempt.
        return numbered + [each for each in others if each.is_plainly_a_run]
    logged_runs = sum(each.has_log for each in others)
    if folder.is_plainly_a_run or folder.has_captures:
        # review.db is no sign here: a lone run gets one too.
        declared = any(os.path.lexists(folder.path / sign) for sign in _CONTEST_SIGNS[:3])
        several = sum(each.is_plainly_a_run for each in others) > 1 and not (folder.has_log and folder.has_captures)
        is_contest = (several or (declared and logged_runs > 0)) and not any(map(names.is_record, folder.files))
    else:
        is_contest = logged_runs > folder.has_log or (len(others) > 1 and not folder.has_log)
    return [each for each in others if each.holds_evidence()] if is_contest else []
