"""The app's source as a judge may see it: read-only, masked, and without anything that belongs to a contest."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.audit import citations
from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.evidence.folders import MIB, Unreadable, list_files, read_bytes
from workbench.evidence.leaks import CONTEST_FILES, Mask, as_text, last_words, may_hold_rulings
from workbench.evidence.models import Contest
from workbench.judging import shapes

LINES_AT_ONCE = 400
MOST_HITS = 60
LONGEST_LINE = 400
WHOLE_FILES = 200_000  # Characters of cited files that one brief takes.
TOOLS = [
    {
        "name": "search_source",
        "description": "Find text in the app's source and in its files' paths. The text is literal; case is ignored.",
        "input_schema": shapes.record(text=shapes.TEXT),
    },
    {
        "name": "read_source",
        "description": f"Read up to {LINES_AT_ONCE} lines of a source file. A folder's path, or `.`, lists the folder.",
        "input_schema": shapes.record(path=shapes.TEXT, first_line={"type": "integer"}) | {"required": ["path"]},
    },
]
_BUILT = frozenset({"pods", "build", "deriveddata", "dist", "venv"})
# An outside agent would take a file called AGENTS.md for its orders.
_PRIVATE = re.compile(
    r"(?i)(identities\.json|/agents(\.\w+)?\.md|\.(env|pem|key|p8|p12|keystore|jks|mobileprovision|db))$"
)
_RULING_COLUMNS = re.compile(r"""(?im)(?:^|[,;\t|{])\s?"?(finding|vote|verdict)"?\s?(?=[,;\t|:]|$)""")
_SHEETS = (".csv", ".tsv", ".json", ".jsonl")
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]+\.[A-Za-z]\w*")


class Source:
    def __init__(self, folder: Path, contest: Contest, mask: Mask) -> None:
        if not folder.is_dir():
            raise WorkbenchError(f"{folder} is not a folder. Choose the one that holds the app's source.")
        self.folder, self._mask = folder.resolve(), mask
        self._texts: dict[str, str | None] = {}
        self._cited: dict[str, dict[str, str]] = {}  # Every seat's brief names the same files.
        self._addresses = last_words(contest.runs)
        listed, refused = list_files(str(self.folder), str(self.folder), _BUILT)
        if "" in refused:
            raise WorkbenchError(f"{folder} cannot be listed, or holds too many files. Choose a folder inside it.")
        self._rules = self._closed_and_open(contest, listed)
        self._real = {mask.apply(path): path for path in listed if self._allowed(f"{self.folder}/{path}")}
        if not self._real:
            raise WorkbenchError(f"{folder} holds no source that a judge may read. Choose the app's own folder.")

    def _closed_and_open(self, contest: Contest, listed: list[str]) -> list[tuple[str, bool]]:
        """Folders, the innermost first, and whether a judge may read what is under each."""
        root = Path(contest.layout.root).resolve()
        others = [(self.folder / path).parent for path in listed if posixpath.basename(path) in CONTEST_FILES]
        sealed = (self.folder / path for path in listed if path.endswith(".identities.json"))
        others += (path.with_name(path.name.removesuffix(".identities.json")) for path in sealed)
        kept = [root / "judges", root / "checks", *(Path(run.folder).resolve() for run in contest.layout.runs)]
        own = [self.folder, (root / (contest.rules.source or "source")).resolve()]
        own = [each for each in own if not any(each.is_relative_to(part) for part in kept if part != root)]
        rules = dict.fromkeys(own, True) | dict.fromkeys([root, *kept, *others, paths.home().resolve()], False)
        return sorted(((f"{folder}/", allowed) for folder, allowed in rules.items()), key=lambda rule: -len(rule[0]))

    def _allowed(self, path: str) -> bool:
        return not _PRIVATE.search(path) and next(
            (rule for under, rule in self._rules if path.startswith(under)), False
        )

    def __len__(self) -> int:
        return len(self._real)

    def text(self, path: str) -> str | None:
        if path not in self._texts and path in self._real:
            self._texts[path] = self._read(os.path.realpath(self.folder / self._real[path]))
        return self._texts.get(path)

    def _read(self, file: str) -> str | None:
        try:
            data = read_bytes(file, MIB) if self._allowed(file) and "/." not in file[len(str(self.folder)) :] else b"\0"
        except Unreadable:
            return None
        text = as_text(data)
        return None if text is None or self._is_withheld(file, text) else self._mask.apply(text)

    def _is_withheld(self, file: str, text: str) -> bool:
        columns = set(_RULING_COLUMNS.findall(text[:20_000].lower())) if file.lower().endswith(_SHEETS) else set()
        rulings = may_hold_rulings(text, self._addresses) or ("finding" in columns and len(columns) > 1)
        return rulings or "PRIVATE KEY-----" in text

    def files(self) -> Iterator[tuple[str, str]]:
        return ((path, text) for path in self._real if (text := self.text(path)) is not None)

    def copy_to(self, folder: Path) -> None:
        for path, text in self.files():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, "utf-8", "replace")

    @cached_property
    def _index(self) -> citations.Source:
        return citations.Source(self.folder)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_index"}

    def cited(self, text: str) -> dict[str, str]:
        """The files that a text names, whole and with numbered lines, for as long as there is room."""
        if text not in self._cited:
            self._cited[text] = self._find_cited(text)
        return self._cited[text]

    def _find_cited(self, text: str) -> dict[str, str]:
        named = [each.path for each in citations.citations(text)]
        named += _FILE_NAME.findall(re.sub(citations.CITATION, " ", text))
        found: dict[str, str] = {}
        room = WHOLE_FILES
        for name in dict.fromkeys(named):
            for path in map(self._mask.apply, self._index.candidates(name)[:3]):
                if path not in found and (content := self.text(path)) is not None and len(content) <= room:
                    found[path], room = _numbered(content.split("\n"), 1), room - len(content)
        return found

    def use(self, tool: str, given: Any) -> tuple[str, str]:
        """What a tool answers, and what to record of its use: nothing, if it opened nothing."""
        given = given if isinstance(given, dict) else {}
        if tool == "search_source" and (wanted := str(given.get("text") or "")):
            return self._search(wanted.lower()), f"search: {wanted}"
        path = posixpath.normpath(str(given.get("path") or ".").replace("\\", "/"))
        if (text := self.text(path)) is None:
            return self._list("" if path in (".", "/") else f"{path}/") or "There is no such source file.", ""
        lines, first = text.split("\n"), given.get("first_line")
        first = min(max(first, 1), len(lines)) if isinstance(first, int) else 1
        shown = [line[:LONGEST_LINE] for line in lines[first - 1 : first - 1 + LINES_AT_ONCE]]
        span = f"{path}:{first}-{first + len(shown) - 1}"
        return f"{span} of {len(lines)} lines\n{_numbered(shown, first)}", span

    def _list(self, folder: str) -> str:
        under = (path for path in self._real if path.startswith(folder))
        names = {"".join(path.removeprefix(folder).partition("/")[:2]) for path in under}
        shown = (name for name in sorted(names) if name.endswith("/") or self.text(folder + name) is not None)
        return "\n".join(list(shown)[:LINES_AT_ONCE])

    def _search(self, wanted: str) -> str:
        hits: list[str] = []
        for path, text in self.files():
            hits += [path] if wanted in path.lower() else []
            lines = enumerate(text.split("\n"), 1) if wanted in text.lower() else ()
            hits += (f"{path}:{at}: {line.strip()[:LONGEST_LINE]}" for at, line in lines if wanted in line.lower())
            if len(hits) > MOST_HITS:
                return "\n".join([*hits[:MOST_HITS], "There are more. Search for something narrower."])
        return "\n".join(hits) or "Nothing was found."


def _numbered(lines: list[str], first: int) -> str:
    return "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, first))
