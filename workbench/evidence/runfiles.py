"""The files of one run while it is being read, and the problems met on the way."""

import os
from collections import defaultdict

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence import names
from workbench.evidence.folders import MAX_TEXT_BYTES, Unreadable, list_files, read_bytes
from workbench.evidence.models import Problem


class RunFiles:
    """Only the paths in `paths` are ever opened, whatever a manifest or a log names."""

    def __init__(self, folder: str, root: str) -> None:
        self.folder = folder
        self.paths, self.causes = list_files(folder, root, names.NOT_EVIDENCE)
        self.present = frozenset(self.paths)
        self.by_suffix: dict[str, list[str]] = defaultdict(list)
        for path in self.paths:
            self.by_suffix[path.rpartition(".")[2].lower()].append(path)

    def ending(self, *suffixes: str) -> list[str]:
        return [path for suffix in suffixes for path in self.by_suffix[suffix]]

    def complain(self, path: str, cause: str | WorkbenchError) -> None:
        said = cause.cause if isinstance(cause, Unreadable) else str(cause)
        self.causes[path] = f"{self.causes[path]} {said}" if self.causes.get(path, said) != said else said

    def text(self, path: str) -> str | None:
        try:
            return decode(read_bytes(f"{self.folder}/{path}", MAX_TEXT_BYTES))
        except Unreadable as error:
            self.complain(path, error)
            return None

    def modified(self, path: str | None) -> float:
        try:
            return os.stat(f"{self.folder}/{path}").st_mtime
        except OSError:
            return float("inf")

    def problems(self, name: str) -> list[Problem]:
        return [Problem(f"{name}/{path}".rstrip("/"), cause) for path, cause in sorted(self.causes.items())]
