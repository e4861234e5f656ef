"""Where a text names a capture: by a file, by its id, or by its screen and visit."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import dirname, join, normpath
from unicodedata import normalize
from urllib.parse import unquote

from workbench.evidence.models import Capture, Mention
from workbench.evidence.names import IMAGES
from workbench.evidence.texts import slug

_EXTENSION = re.compile(
    r"\.(?:describe\.json|manifest\.json|png|jpe?g|webp|json|xml|ya?ml|txt)(?![^\W_]|\.\w)", re.I | re.A
)
_PATH_BACKWARDS = re.compile(r"[\w\u0300-\u036f.\-/\\%@+~]*")
_ID = re.compile(r"`([^`\n]{1,120})`|(?<![\w./-])(\w++(?:-\w++)++)(?![/]|\.\w)")
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
VISIT = re.compile(rf"\bvisit #?(\d{{1,4}})\b|\b(\d{{1,4}})(?:st|nd|rd|th) visit|\b({'|'.join(_ORDINALS)}) visit", re.I)
_LONGEST_PATH = 300


def _fold(name: str) -> str:
    return normalize("NFC", name).lower()


def _shared(one: list[str], other: list[str]) -> int:
    """How many folders two paths begin with alike."""
    return [*map(str.__eq__, one, other), False].index(False)


def _visit(text: str) -> int | None:
    found = VISIT.search(text)
    return found and (_ORDINALS.index(found[3].lower()) + 1 if found[3] else int(found[1] or found[2]))


class Citations:
    """A run's captures, indexed by everything that a log might call them."""

    def __init__(self, captures: Sequence[Capture]) -> None:
        self._captures = captures
        self._ids = {_fold(capture.id): capture.id for capture in captures}
        self._files: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for capture in captures:
            for path in (capture.image, capture.tree, *capture.crops):
                if path:
                    folded = _fold(path)
                    self._files[folded.rpartition("/")[2]].append((folded, capture.id))

    @cached_property
    def _stems(self) -> dict[str, list[tuple[str, str]]]:
        stems: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, places in self._files.items():
            stems[_EXTENSION.sub("", name)] += places
        return stems

    @cached_property
    def _spaces(self) -> int:
        """The most characters that any file's name has outside those of a bare path."""
        return max((len(re.findall(r"[^\w.\-]", name)) for name in self._files), default=0)

    def find(self, text: str, log: str = "") -> tuple[list[Mention], list[Mention]]:
        """The mentions of captures, in order, and those of images that are not in the run, which hold the name."""
        found, missing = [], []
        floor = 0
        for extension in _EXTENSION.finditer(text):
            before = text[max(floor, extension.start() - _LONGEST_PATH) : extension.start()].rpartition("\n")[2]
            floor = extension.end()
            names = list(self._names(before))
            for name in names:
                if capture := self.file(name + extension[0], log):
                    found.append(Mention(extension.start() - len(name), floor, capture))
                    break
            else:
                name = names[-1]
                if name[-1:] not in "/\\" and extension[0][1:].lower() in IMAGES and not name.startswith("//"):
                    missing.append(Mention(extension.start() - len(name), floor, name + extension[0]))
        inside = {place for mention in found for place in range(mention.start, mention.end)} if self._spaces else ()
        for word in _ID.finditer(text):
            group = 1 if word[1] else 2
            capture = self._ids.get(_fold(word[group]))
            # A bare "sign-in" is only a word, but "sign-in-2" is a capture.
            if capture and (word[1] or re.search(r"\d", word[2])) and word.start(group) not in inside:
                found.append(Mention(word.start(group), word.end(group), capture))
        return sorted(found, key=lambda mention: mention.start), missing

    def _names(self, before: str) -> Iterator[str]:
        """What the name that ends here might be, the longest first: a name can hold spaces and brackets."""
        bare = _PATH_BACKWARDS.match(before[::-1])
        start = len(before) - (bare.end() if bare else 0)
        if self._spaces:
            breaks = [each.end() for each in re.finditer(r"^|[^\w.\-/\\]", before[: max(0, start - 1)])]
            yield from (before[each:] for each in breaks[-self._spaces - 1 :] if each < start)
        yield before[start:]
        if not before[start:].isascii() or before[start:].startswith("_"):
            # Scripts that have no spaces run straight into a name, and so does emphasis.
            yield re.split(r"[^\0-\x7f]|^_+", before[start:])[-1] or before[start:]

    def file(self, cited: str, log: str = "") -> str | None:
        """The capture that a path means, from whatever root. Of several with one name, the nearest to the log."""
        path = _fold(unquote(cited)).replace("\\", "/")
        name = path.rpartition("/")[2]
        places = self._files.get(name)
        if not places and name.endswith((*IMAGES, ".manifest.json")):
            # Screenshots are compressed after they are taken, so the log may know another extension.
            stem = _EXTENSION.sub("", name)
            places = self._stems.get(stem) or self._stems.get(stem.partition("-crop-")[0])
        if not places or len(places) == 1:
            return places[0][1] if places else None
        folder = dirname(_fold(log))
        meant, folders = dirname(normpath(join(folder, path))), path.split("/")[-2::-1]

        def nearness(place: tuple[str, str]) -> tuple[bool, int, int, int]:
            own = place[0].split("/")[:-1]
            shared_end, shared_start = _shared(own[::-1], folders), _shared(own, folder.split("/"))
            return "/".join(own) == meant, shared_end, shared_start, -len(own)

        return max(places, key=nearness)[1]

    @cached_property
    def _visits(self) -> dict[str, dict[int, str]]:
        """Captures by screen and visit. Names such as `03-home` are visits in the order of their numbers."""
        visits: dict[str, dict[int, str]] = defaultdict(dict)
        for capture in sorted(self._captures, key=lambda each: (len(each.id), each.id)):
            name = slug(capture.id.rpartition("/")[2])
            visits[name].setdefault(1, capture.id)
            if (later := re.fullmatch(r"(.+)-(\d{1,4})", name)) and slug(capture.screen) != name:
                visits[later[1]].setdefault(int(later[2]), capture.id)
            elif (screen := re.sub(r"^\d+-", "", slug(capture.screen) or name)) != name:
                visits[screen].setdefault(len(visits[screen]) + 1, capture.id)
        return dict(visits)

    def screen(self, words: str, seen: dict[str, int] | None = None) -> str | None:
        """The capture of a screen such as "Feed (post-fix)". `seen` counts the visits so far, for a new visit."""
        words = words[:_LONGEST_PATH]
        if named := self.find(words)[0]:
            name, _, number = slug(named[0].capture).rpartition("-")
            if seen is not None:
                seen.update({name: int(number)} if number.isdecimal() else {slug(named[0].capture): 1})
            return named[0].capture
        without_remark = re.split(r"[(\[,—–]| - ", VISIT.sub("", words))[0]
        for name in (slug(words), slug(without_remark), slug(without_remark).removesuffix("-screen")):
            # ios-qa itself keeps only ASCII in a file's name.
            for key in (name, re.sub(r"[^a-z0-9]+", "-", name).strip("-")):
                if key in self._visits:
                    visit = _visit(words) or (1 if seen is None else seen.get(key, 0) + 1)
                    if seen is not None:
                        seen[key] = visit
                    return self._visits[key].get(visit)
        return None

    def screens_in(self, prose: str) -> list[str]:
        """Captures that prose names as "the Home screen", "Home (visit 2)" or "the second visit to Home"."""
        found = []
        for cue in re.finditer(rf"(?:\bscreen\b[ ,(]*(?:on the )?)?(?:{VISIT.pattern})|\bscreen\b", prose, re.I):
            visit = _visit(cue[0])
            before = slug(prose[max(0, cue.start() - 60) : cue.start()]).split("-")
            names = ["-".join(before[-count:]) for count in (4, 3, 2, 1)]
            if after := re.match(r" (?:to|of) (?:the )?(.+)", prose[cue.end() : cue.end() + 60] if visit else ""):
                names = ["-".join(slug(after[1]).split("-")[:count]) for count in (4, 3, 2, 1)] + names
            visits = next((self._visits[name] for name in names if name in self._visits), {})
            # With no visit given, a screen that was captured twice could be either.
            if (visit or len(visits) == 1) and (capture := visits.get(visit or 1)):
                found.append(capture)
        return found
