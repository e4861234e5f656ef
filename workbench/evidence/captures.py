"""Gathering a run's files into captures, and putting those in order."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from workbench.evidence import names
from workbench.evidence.checksums import MISSING, Digests, check, read_manifests
from workbench.evidence.folders import natural
from workbench.evidence.models import Action, Capture, Log, Order, packed
from workbench.evidence.runfiles import RunFiles
from workbench.evidence.texts import slug
from workbench.evidence.trees import looks_like_tree

_SNIFF = 256 * 1024
_SCREENSHOT_FILE = re.compile(r'"screenshotFile"\s*:\s*"([^"]{1,300})"')
_LOG_FIELD = re.compile(
    r"^[ #*>-]{0,9}(?:observed|hypothesis|verdict|severity|screen)\**:", re.IGNORECASE | re.MULTILINE
)
_LEADING_NUMBER = re.compile(r"[0-9]+")


@dataclass(slots=True, eq=False)
class Draft:
    """A capture whose files are still being found."""

    folder: str
    base: str
    screen: str = ""
    image: str | None = None
    tree: str | None = None
    crops: list[str] = field(default_factory=list)
    checksums: list[tuple[str, str]] = field(default_factory=list)
    sequence: float | None = None
    at: datetime | None = None


class Drafts:
    def __init__(self, files: RunFiles, sums: Sequence[tuple[str, str]]) -> None:
        self.files = files
        self.all: dict[tuple[str, str], Draft] = {}
        self.by_base: dict[str, list[Draft]] = defaultdict(list)
        self.by_scope: dict[tuple[tuple[str, ...], str], Draft | None] = {}  # None where it would be a guess.
        self.owners: dict[str, Draft] = {}
        for manifest in read_manifests(files):
            if manifest.image or manifest.tree or _beside(files, manifest.folder + manifest.base):
                draft = self.at(manifest.folder, manifest.base)
                draft.screen, draft.sequence, draft.at = manifest.screen, manifest.sequence, manifest.at
                draft.image, draft.tree = manifest.image, manifest.tree
                draft.checksums += manifest.checksums
                self.owners.update((path, draft) for path in (draft.image, draft.tree) if path)
        gone = sorted({path for path, _ in sums} - files.present)
        self._add_images(files.ending(*names.IMAGES) + [path for path in gone if names.split(path)[2] in names.IMAGES])
        self._add_trees(
            files.ending(*names.TREES, "md") + [path for path in gone if names.split(path)[2] in names.TREES]
        )
        for path, digest in sums:
            if path in self.owners:
                self.owners[path].checksums.append((path, digest))

    def at(self, folder: str, base: str) -> Draft:
        if (folder, base) not in self.all:
            self.all[folder, base] = Draft(folder, base)
            self.by_base[base].append(self.all[folder, base])
            key = names.scope(folder), base
            self.by_scope[key] = None if key in self.by_scope else self.all[folder, base]
        return self.all[folder, base]

    def near(self, folder: str, base: str) -> Draft | None:
        """The capture of that name in the folder, else in one that goes with it, as `trees/` with `screenshots/`."""
        return self.all.get((folder, base)) or self.by_scope.get((names.scope(folder), base))

    def _add_images(self, paths: Iterable[str]) -> None:
        unowned = [(path, *names.split(path)[:2]) for path in paths if path not in self.owners]
        for path, folder, stem in sorted(unowned, key=lambda each: "-crop" in each[2]):
            whole = f"{folder}{stem}.describe.json" not in self.files.present and re.match(r"(.+?)-crop(-|$)", stem)
            draft = (whole and self.near(folder, whole[1])) or self.at(folder, stem)
            if draft.image or draft.base != stem:
                draft.crops.append(path)
            else:
                draft.image = path
            self.owners[path] = draft

    def _add_trees(self, paths: Iterable[str]) -> None:
        for path in [path for path in paths if path not in self.owners and not names.is_manifest(path)]:
            folder, stem, suffix = names.split(path)
            name = names.base_name(path)
            if names.MAESTRO_COMMANDS.fullmatch(name) or names.SUMS.fullmatch(name) or name.endswith("identities.json"):
                continue
            if suffix == "md" and not re.search("error-context|snapshot", stem):
                continue
            bare = names.without_tree_word(stem)
            draft = self.near(folder, stem) or self.near(folder, bare)
            # Named as a tree is, so that an empty or broken one is reported and not passed over.
            declared = stem.endswith(".describe") or (
                suffix in ("json", "xml") and draft is not None and not draft.tree and draft.folder == folder
            )
            if not declared:
                text = (self.files.text(path) if path in self.files.present else None) or ""
                quoted = names.is_log(name) and (names.is_main_log(name) or _LOG_FIELD.search(text))
                if quoted or not looks_like_tree(text[:_SNIFF]):
                    continue
                if not draft and (shown := _SCREENSHOT_FILE.search(text)):
                    draft = self.near(folder, names.split(names.base_name(shown[1]))[1])
                if not draft and suffix == "md":
                    draft = self.all.get((folder, "test-failed-1"))
            if not draft or draft.tree:
                base = bare if stem[len(bare) : len(bare) + 1] == "." and bare else stem
                draft = self.at(folder, name if (folder, base) in self.all else base)
            draft.tree = path
            self.owners[path] = draft

    def id(self, draft: Draft) -> str:
        return draft.base if len(self.by_base[draft.base]) == 1 else draft.folder + draft.base

    def find(self, folder: str, name: str) -> str | None:
        """The id of the capture that a file in `folder` calls `name`, with or without a path or suffix."""
        below, stem, _ = names.split(name)
        for base in (name[len(below) :], stem, stem.lower()):
            if len(self.by_base.get(base, ())) == 1:
                return base
            if draft := self.near(folder + below, base):
                return self.id(draft)
        return None

    def sequence(self) -> dict[str, float]:
        return {self.id(draft): draft.sequence for draft in self.all.values() if draft.sequence is not None}

    def capture(self, draft: Draft, digests: Digests) -> Capture:
        present = self.files.present
        gone = [path for path in (draft.image, draft.tree, *draft.crops) if path and path not in present]
        capture = Capture(
            self.id(draft),
            self._screen(draft),
            None if draft.image in gone else draft.image,
            None if draft.tree in gone else draft.tree,
            tuple(sorted(path for path in draft.crops if path in present)),
            draft.at,
            packed([*draft.checksums, *((path, "-") for path in gone if path not in dict(draft.checksums))]),
            "unchecked" if draft.checksums else "unlisted",
        )
        if gone:
            capture, faults = check(capture, digests)
            for path, cause in faults.items():
                if cause != MISSING or path not in self.files.causes:
                    self.files.complain(path, cause)
        return capture

    def _screen(self, draft: Draft) -> str:
        if draft.screen and draft.screen != draft.base:
            return slug(draft.screen) or draft.base
        first, _, visit = draft.base.rpartition("-")
        return first if visit.isdigit() and first in self.by_base else draft.base


def _beside(files: RunFiles, base: str) -> bool:
    return any(f"{base}.{ending}" in files.present for ending in (*names.IMAGES, "describe.json"))


def in_order(
    files: RunFiles,
    captures: Sequence[Capture],
    sequence: dict[str, float],
    actions: Iterable[Action],
    logs: Iterable[Log] = (),
) -> tuple[list[Capture], Order]:
    """Sorted by the best clue that the run has. Captures that it leaves out follow, sorted by the next."""
    numbered = [capture.id for capture in captures if _LEADING_NUMBER.match(names.base_name(capture.id))]
    paths = {capture.id: capture.image or capture.tree or capture.id for capture in captures}
    clues: dict[Order, dict[str, float]] = {
        "sequence": sequence,
        "actions": _ranks(action.capture for action in actions if action.capture in paths),
        # One `404-page` among other names is no numbering.
        "names": _ranks(_by_number(numbered, paths) if 2 * len(numbered) > len(captures) else ()),
        "log": _ranks(mentioned(logs)),
    }
    used = [clue for clue in clues.values() if clue]
    settled = bool(used) and len(set(used[0].values())) == len(captures)

    def place(capture: Capture) -> tuple[object, ...]:
        if settled:
            return (used[0][capture.id],)
        time = capture.at.timestamp() if capture.at else files.modified(paths[capture.id])
        return (*(clue.get(capture.id, math.inf) for clue in used), time, natural(capture.id))

    return sorted(captures, key=place), next((order for order, clue in clues.items() if clue), "modified")


def mentioned(logs: Iterable[Log]) -> Iterator[str]:
    """The captures that the logs name, in the order that they do."""
    for log in logs:
        places = [(mention.start, mention.capture) for mention in log.mentions]
        places += [(block.start, block.capture) for block in log.blocks if block.capture]
        yield from (capture for _, capture in sorted(places))


def _by_number(ids: list[str], paths: dict[str, str]) -> list[str]:
    """Folders that each count from 1 are taken one after another; a count that runs across folders is followed."""
    numbers = {(names.split(paths[each])[0], re.split(r"\D", names.base_name(each), maxsplit=1)[0]) for each in ids}
    restarts = len({number for _, number in numbers}) < len(numbers)
    return sorted(ids, key=lambda each: natural(paths[each] if restarts else names.base_name(each)))


def _ranks(ids: Iterable[str | None]) -> dict[str, float]:
    return {each: rank for rank, each in enumerate(dict.fromkeys(ids)) if each}
