"""Keeps each run's survey and search index in user data, so that its files are read through once."""

import contextlib
import importlib.metadata
import json
import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from workbench.audit.search import Index, Places, indexed_note, indexed_places
from workbench.audit.survey import Survey, survey
from workbench.base import paths
from workbench.evidence.folders import MIB
from workbench.evidence.leaks import Mask, run_files
from workbench.evidence.models import Run
from workbench.evidence.recorded import recorded_tree
from workbench.review.keys import digest

MOST_BYTES = 256 * MIB
FORMAT = 2  # Raise it when a survey or an index comes out differently, since a checkout keeps its version.


class Surveys:
    """Of one contest, with a file for each run. Its notes are named for all that they were made from."""

    def __init__(self, root: str, sealed: Sequence[str] | None) -> None:
        self._folder, self._contest, self._sealed = paths.home() / "cache" / "audits", digest(ascii(root)), sealed
        self._mask = None if sealed is None else Mask(sealed)
        self._made_by = FORMAT, importlib.metadata.version("evidence-workbench")

    def of(self, run: Run) -> tuple[Survey, Path | None]:
        """With the run's index, unless that cannot be written."""
        file, indexed = self._file(run), self._key(run)
        surveyed = digest(indexed, ascii(self._sealed), _states(run, run_files(run) if self._mask else ()))
        with contextlib.suppress(OSError, sqlite3.Error, ValueError):
            if kept := _note(file, surveyed):
                return msgspec.convert(json.loads(kept), Survey), file
        found, index = survey(run, self._mask)
        # Unlike msgspec's, this JSON can hold the half of a surrogate pair that a tree may have.
        return found, _keep(index, file, {indexed: "index", surveyed: json.dumps(msgspec.to_builtins(found))})

    def places(self, run: Run, text: str) -> Places:
        """Where the run's trees hold a text. The rest of a survey takes far longer, and is left to an audit."""
        file, indexed = self._file(run), self._key(run)
        with contextlib.suppress(OSError, sqlite3.Error, ValueError):
            if _note(file, indexed):
                return indexed_places(file, text)
        index = Index(run)
        for position, capture in enumerate(run.captures):
            index.note(position, recorded_tree(run, capture))
        _keep(index, file, {indexed: "index"})
        return index.places(text)

    def _file(self, run: Run) -> Path:
        return self._folder / f"{self._contest}-{digest(run.id)}"

    def _key(self, run: Run) -> str:
        files = {path for each in run.captures for path in (each.image, each.tree, *each.crops) if path}
        captures = [(each.id, each.screen, each.image, each.tree, each.packed_checksums) for each in run.captures]
        logs = [(log.path, log.text) for log in run.logs]
        return digest(ascii([self._made_by, run.folder, captures, logs]), _states(run, files))

    def prune(self) -> None:
        """Other contests' files go, the longest unused first. This one's are needed for searching."""
        with contextlib.suppress(OSError):
            files = [(file.stat(), file) for file in self._folder.iterdir()]
            excess = sum(status.st_size for status, _ in files) - MOST_BYTES
            for status, file in sorted(files, key=lambda each: each[0].st_mtime_ns):
                if excess > 0 and not file.name.startswith(self._contest):
                    file.unlink()
                    excess -= status.st_size


def _states(run: Run, files: Iterable[str]) -> str:
    """A file's time of change cannot be set back, as its time of modification can, so no alteration goes unseen."""
    states = []
    for path in sorted(files):
        with contextlib.suppress(OSError):
            status = os.stat(f"{run.folder}/{path}")
            states.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
    return ascii(states)


def _note(file: Path, name: str) -> str | None:
    os.utime(file)  # For `prune`.
    return indexed_note(file, name)


def _keep(index: Index, file: Path, notes: Mapping[str, str]) -> Path | None:
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        index.write(file, notes)
    except (OSError, sqlite3.Error):
        return None
    return file
