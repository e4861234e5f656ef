"""Keeps each run's survey and search index in user data, so that its files are read through once."""

import contextlib
import hashlib
import importlib.metadata
import json
import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import msgspec

from workbench.audit.search import indexed_survey
from workbench.audit.survey import Survey, survey
from workbench.base import paths
from workbench.evidence.folders import MIB
from workbench.evidence.leaks import run_files
from workbench.evidence.models import Run

MOST_BYTES = 256 * MIB
FORMAT = 1  # Raise it when a survey or an index comes out differently, since a checkout keeps its version.


class Surveys:
    """Of one contest. A file is named for its contest, its run, and all that it was made from."""

    def __init__(self, root: str, sealed: Sequence[str] | None) -> None:
        self._folder, self._contest, self._sealed = paths.home() / "cache" / "audits", _digest(root), sealed
        self._made_by = FORMAT, importlib.metadata.version("evidence-workbench")

    def of(self, run: Run) -> tuple[Survey, Path | None]:
        """With the run's index, unless that cannot be written."""
        name = f"{self._contest}-{_digest(run.id)}"
        file = self._folder / f"{name}-{self._key(run)}"
        with contextlib.suppress(OSError, sqlite3.Error, ValueError):
            os.utime(file)
            return msgspec.convert(json.loads(indexed_survey(file)), Survey), file
        found, index = survey(run, self._sealed)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            for outdated in self._folder.glob(f"{name}-*"):
                outdated.unlink(missing_ok=True)
            # Unlike msgspec's, this JSON can hold the half of a surrogate pair that a tree may have.
            index.write(file, json.dumps(msgspec.to_builtins(found)))
        except (OSError, sqlite3.Error):
            return found, None
        return found, file

    def _key(self, run: Run) -> str:
        # A file's time of change cannot be set back, as its time of modification can, so no alteration goes unseen.
        files = {path for each in run.captures for path in (each.image, each.tree, *each.crops) if path}
        states = []
        for path in sorted(files.union(() if self._sealed is None else run_files(run))):
            with contextlib.suppress(OSError):
                status = os.stat(f"{run.folder}/{path}")
                states.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
        captures = [(each.id, each.screen, each.image, each.tree, each.checksums) for each in run.captures]
        logs = [(log.path, log.text) for log in run.logs]
        return _digest([self._made_by, self._sealed, run.folder, states, captures, logs])

    def prune(self) -> None:
        """Other contests' files go, the longest unused first. This one's are needed for searching."""
        with contextlib.suppress(OSError):
            files = [(file.stat(), file) for file in self._folder.iterdir()]
            excess = sum(status.st_size for status, _ in files) - MOST_BYTES
            for status, file in sorted(files, key=lambda each: each[0].st_mtime_ns):
                if excess > 0 and not file.name.startswith(self._contest):
                    file.unlink()
                    excess -= status.st_size


def _digest(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]
