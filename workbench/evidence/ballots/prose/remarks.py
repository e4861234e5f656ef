"""A judge's Markdown as remarks, each a verdict on something, and a ranking."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from workbench.evidence import vocabulary
from workbench.evidence.ballots.prose.passages import Passage, passages
from workbench.evidence.logs.method import method_of
from workbench.evidence.logs.stance import Reading, read_verdict
from workbench.evidence.models import Method

_RANKING = re.compile(r"\W*(?:\w+ ){0,2}(?:rank(?:ing|ed|s)?|leaderboard|standings|best to worst)\b", re.IGNORECASE)
_JUDGE = re.compile(r"^[ \t#*_-]{0,9}judge[*_]{0,2}:[*_ ]{0,4}([^\n*(]{1,60})", re.IGNORECASE | re.MULTILINE)
_JOINT = re.compile(r"(?<!\d):|:(?!\d)|\s[—–-]+\s|[—→|\n]|[-=]>|\*\*|[.;,](?=\s)|[()\[\]]")
_LABEL = re.compile(r"\W*(?:my |final )?(?:verdict|vote|ruling|decision|assessment)\W*$", re.IGNORECASE)
# What the agent said, quoted before the judge's own verdict.
_QUOTED = re.compile(r"(?i)\((?:(?:the )?(?:agent|log|claimed)\b[^()]{0,60}\)|(?:dismissed|open)\)(?=\W+\w))")
# A judge's bare "correct" is about the finding, and "PASS" could be about either it or the app.
_BARE: dict[str, Reading | None] = {
    **dict.fromkeys(("correct", "right", "accurate"), "upheld"),
    **dict.fromkeys(("incorrect", "wrong", "inaccurate"), "refuted"),
    **dict.fromkeys(("pass", "passed", "fail", "failed", "ok", "fine")),
}
_SHORT = 5  # Words. A longer part describes the finding, though it may say "bug" or "broken".


class Remark(Struct, frozen=True):
    id: str  # From the words and the run, so it lasts while the rest of the file is edited.
    line: int
    words: str  # The judge's own.
    run: str | None
    subject: str  # The part of the words that says which finding.
    reading: Reading  # `upheld` and `refuted` ("confirmed", "disagree") take their meaning from the finding.
    method: Method | None = None


class ProseBallot(Struct, frozen=True):
    judge: str
    path: str
    remarks: tuple[Remark, ...]
    ranking: tuple[str, ...]
    unread: tuple[tuple[int, str], ...]  # Items and rows about a run in which no verdict was found, with their lines.


class RunNames:
    """Finds "Run 5" and "run_05" as `run-5`."""

    def __init__(self, runs: Sequence[str]) -> None:
        self._runs = {self._key(run): run for run in runs}
        spellings = (r"[\s_#/.-]{0,2}0*".join(map(re.escape, key)) for key in sorted(self._runs, key=len, reverse=True))
        # A run that is not in the contest is still found, so that its remarks land on no other.
        names = "|".join([*filter(None, spellings), r"run[\s_#-]{0,2}\d{1,6}"])
        self.pattern = re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)

    @staticmethod
    def _key(name: str) -> tuple[str, ...]:
        return tuple(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", name.lower()))

    def within(self, text: str) -> list[str]:
        return list(dict.fromkeys(self._runs.get(self._key(each), each) for each in self.pattern.findall(text)))


def read_prose(path: str, text: str, runs: Sequence[str]) -> ProseBallot:
    """`runs` are the ids of the contest's runs."""
    names = RunNames(runs)
    remarks, unread = [], []
    ranking: list[str] = []
    repeats: Counter[str] = Counter()
    for passage in passages(text):
        named = names.within(passage.text)
        if any(_RANKING.match(each) for each in (passage.text, *passage.context[-1:])):
            ranking += named[:1] if passage.listed and not _RANKING.match(passage.text) else named
            continue
        above = next(filter(None, map(names.within, reversed(passage.context))), [])
        about: list[str] = []
        for words in _one_each(passage.text, names):
            subject, reading = _split(words, passage, names)
            # "Run-2 and run-5, the total: confirmed" is about both; a run that is named later is only compared.
            lead = re.match(rf"(?:\W*(?:and )?(?:{names.pattern.pattern}))+", words, re.IGNORECASE)
            others = above or about or names.within(subject) or names.within(words)
            about = names.within(lead[0]) if lead else others[:1]
            if reading is None:
                unread += [(passage.line, words)] if about and (passage.listed or (lead and ":" in words)) else []
                continue
            anywhere: list[str | None] = [None] if passage.listed or ":" in words else []
            for run in about or anywhere:
                key = f"{run}\n{''.join(words.split())}"
                repeats[key] += 1
                name = hashlib.sha256(f"{repeats[key]}\n{key}".encode(errors="replace")).hexdigest()[:16]
                method = method_of(words.replace(subject, "", 1))
                remarks.append(Remark(name, passage.line, words, run, subject, reading, method))
    judge = _JUDGE.search(text)
    ranked = tuple(run for run in dict.fromkeys(ranking) if run in runs)
    return ProseBallot(
        judge[1].strip() if judge else PurePosixPath(path).stem, path, tuple(remarks), ranked, tuple(unread)
    )


def _one_each(text: str, names: RunNames) -> Iterator[str]:
    """A paragraph can rule on several findings, each opening with its run or its id."""
    start = 0
    opening = rf"(?<=[.;,\n])\s*+(?=\**(?:{names.pattern.pattern}|(?-i:[A-Z]{{1,6}}-?\d)))"
    for cut in re.finditer(opening, text, re.IGNORECASE):
        following = re.split(r"[.;]\s|\n", text[cut.end() : cut.end() + 300])[0]
        if _verdict_part(text[max(start, cut.start() - 600) : cut.start()], names) and _verdict_part(following, names):
            yield text[start : cut.start()].strip(" \n;,")
            start = cut.end()
    yield text[start:].strip()


def _parts(words: str) -> list[tuple[int, str]]:
    starts = [0, *(joint.end() for joint in _JOINT.finditer(words))]
    return [(start, part) for start, part in zip(starts, _JOINT.split(words), strict=True) if part.strip()]


def _bare(part: str, names: RunNames) -> str:
    return re.sub(r"\b[A-Z]{1,6}-?\d+\b", "", names.pattern.sub("", part)).strip(" /#")


def _verdict_part(words: str, names: RunNames) -> tuple[int, int] | None:
    """Where the verdict stands: after a label, else in the first part that is little more than a verdict."""
    best, labelled = None, False
    words = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), words[:2000])
    for start, part in _parts(words):
        bare = _bare(part, names)
        if _LABEL.match(part):
            labelled = True
            continue
        # "Bug 2" numbers a finding, and "2 confirmed" counts them.
        numbers = re.match(r"\s*\d+ ", part) or re.match(r"(?i)\W*(?:bug|defect) #?\d", bare)
        if len(bare.split()) <= _SHORT and not numbers and (reading := _reading(bare)):
            end = start + len(part)
            rank = 0 if labelled else 1 if vocabulary.choice(bare) or bare.isupper() else 2 if start else 3
            # In "run-5, layout bug: …" those words are all that says which finding.
            before = words[: words.find(bare, start)]
            names_it = names.pattern.search(before) and not re.search(r"\w", names.pattern.sub("", before))
            if not (rank > 1 and reading == "bug" and names_it):
                best = min(best or (rank, start, end), (rank, start, end))
        labelled = False
    return best and best[1:]


def _split(words: str, passage: Passage, names: RunNames) -> tuple[str, Reading | None]:
    """The words that say which finding, and what the judge makes of it."""
    if passage.verdict is not None:
        return passage.subject, _reading(passage.verdict)
    if place := _verdict_part(words, names):
        start, end = place
        before, verdict = words[:start], _bare(words[start:end], names)
        # With the verdict first, what follows is the subject and not the reason.
        leads = not re.search(r"\w", names.pattern.sub("", before))
        if leads:
            return words, _reading(verdict)
        # Its sentence can qualify it ("confirmed, but by design"); what else follows is the reason.
        rest = re.match(
            r"[*\s]*+(?:[,(—–-]\s*+)?(?:but|though|although|probably|likely|by design|as designed|intended)\b[^.\n]*",
            words[end:],
        )
        return before, _reading(verdict + (f", {rest[0]}" if rest else ""))
    # Under a heading such as "False alarms", every item has that verdict.
    heading = names.pattern.sub("", passage.context[-1]) if passage.context and passage.listed else ""
    heading = re.sub(r"(?i)(?<=alarm)s|(?<=positive)s|(?<=bug)s|\bfindings\b|\(\d+\)", "", heading).strip(" :*—–-")
    if vocabulary.choice(heading) and heading.lower() != "bug":
        return words, _reading(heading)
    told = re.search(
        r"(?i)\b(?:is|was|are|looks|seems|I)\b(?= (?:\w+ ){0,3}(?:bug|real|confirm|agree|disagree|design|intend|intent"
        r"|false|valid|reject|unsure|repro))|\bdoes not hold",
        words,
    )
    if told:
        return words, read_verdict(re.split(r"\.\s", words[told.start() :])[0])
    last = words.split()[-1:]  # As in "total is off CONFIRMED".
    return words, _reading(last[0]) if last and (last[0].isupper() or not last[0].isascii()) else None


def _reading(verdict: str) -> Reading | None:
    """A bare tick or cross from a judge is a yes or a no to the finding."""
    by_sign: dict[str | None, Reading] = {"real": "upheld", "not-a-bug": "refuted", "unsure": "unclear"}
    choice = vocabulary.choice(verdict)
    if (word := verdict.strip("*_.! ").lower()) in _BARE:
        return _BARE[word]
    if choice == "design-intent":
        return "intended"
    return read_verdict(verdict) or by_sign.get(choice)
