"""Names that would tell a judge who made a run: in its text, its files' names and its images' metadata."""

import contextlib
import re
from collections.abc import Container, Iterable
from pathlib import Path

from workbench.base.files import decode
from workbench.base.wording import counted
from workbench.evidence import masking
from workbench.evidence import names as file_names
from workbench.evidence.folders import MAX_TEXT_BYTES, Unreadable, list_files, read_bytes
from workbench.evidence.metadata import split_metadata
from workbench.evidence.models import Identity, Run

CONTEST_FILES = ("identities.json", "contest.toml", "review.db")  # A lone run has these in its own folder.
# Any agent may drive the app with these tools, and the readers tell actions and files by their names.
_TELLS_NOTHING = re.compile(r"(?i).{0,2}|run[-_ ]?\d+|none|idb|maestro|playwright|appium|axe|adb|xcuitest|cli|web")
_LETTER = re.compile(r"[^\W\d_]")
_ADDRESS = re.compile(r"(?<![\w-])[\w-]++[^\w\s/]{0,3}/[\w-]++(?!\.\w|/)")
_REMEMBERED = 50_000


def identity_names(identities: Iterable[Identity]) -> set[str]:
    return {name for each in identities for name in (each.stack, each.model, each.family, each.driver) if name}


class Mask:
    """Well-known model, vendor and tool names, and those of one contest, however their words are joined."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.pattern = masking.pattern(frozenset(name for name in names if not _TELLS_NOTHING.fullmatch(name)))
        self._clean: set[str] = set()

    def _may_hold(self, text: str) -> bool:
        """Trees repeat the same strings over and over, so each is searched only once."""
        unseen = set(text.replace("\n", '"').split('"')) - self._clean
        if self.pattern.search("\n".join(filter(_LETTER.search, unseen))):
            return True
        if len(self._clean) > _REMEMBERED:
            self._clean = set()
        self._clean |= unseen
        return False

    def find(self, text: str) -> list[str]:
        return self.pattern.findall(text) if self._may_hold(text) else []

    def apply(self, text: str) -> str:
        return self.pattern.sub(masking.MASK, text) if self._may_hold(text) else text


def may_hold_rulings(text: str, addresses: Container[str]) -> bool:
    """Exports, ballots and the trustee's notes get saved anywhere. They give `RUN/ID`, as agents and source do not.

    `addresses` come from `last_words`.
    """
    named = "/" in text and any(each.lower() in addresses for each in _ADDRESS.findall(text))
    return named or "<!-- Evidence Workbench report -->" in text[:100]


def last_words(runs: Iterable[Run]) -> set[str]:
    """The findings' addresses, from the last word of the run's name on."""
    found = (_ADDRESS.findall(finding.address) for run in runs for finding in run.findings)
    return {each.lower() for matches in found for each in matches}


def is_image(path: str) -> bool:
    return file_names.split(path)[2] in file_names.IMAGES


def as_text(data: bytes) -> str | None:
    return None if b"\0" in data[:4000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")) else decode(data)


def run_files(run: Run) -> list[str]:
    """The files that are the run's own, from its folder."""
    # A run of which nothing was read may be a link that leads out of the contest.
    paths, _ = list_files(run.folder, run.folder, file_names.NOT_EVIDENCE) if run.captures or run.logs else ([], {})
    return [path for path in paths if not path.endswith(CONTEST_FILES)]


def identity_leaks(run: Run, mask: Mask) -> list[tuple[str, str]]:
    """Each file within the run that names a model, vendor or tool, with a message that does not repeat the name.

    The file is empty for the name of the run's own folder, and its own name is masked too.
    """
    leaks = [("", "The name of the run's folder gives away a model, vendor or tool.")] if mask.find(run.id) else []
    for path in run_files(run):
        found = ["The file's name gives away a model, vendor or tool."] if mask.find(path) else []
        with contextlib.suppress(Unreadable):
            data = read_bytes(Path(run.folder, path), MAX_TEXT_BYTES)
            if is_image(path):
                named = mask.find(split_metadata(data)[1])
                found += ["The image's metadata names a model, vendor or tool."] * bool(named)
            elif (text := as_text(data)) and (named := mask.find(text)) and (first := mask.pattern.search(text)):
                line = text.count("\n", 0, first.start()) + 1
                found.append(f"A model, vendor or tool is named {counted(len(named), 'time')}, first on line {line}.")
        leaks += ((mask.apply(path), message) for message in found)
    return leaks
