"""Which finding a remark is about, and what vote it comes to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from workbench.base.packing import zipped
from workbench.evidence.ballots.prose.remarks import Remark, RunNames
from workbench.evidence.models import Choice, Finding, Run, Vote
from workbench.evidence.similarity import Index

# What "confirmed" on a dismissed finding confirms: the agent's dismissal, or the bug that it dismissed.
Answer = Literal["dismissal", "bug"]

_ID = re.compile(r"(?<![\w-])[A-Za-z]{1,8}(?:-[A-Za-z]{1,8})?[-_ ]?#?\d{1,6}(?:\.\d{1,3})?[a-z]?(?![\w%-]|[.,]\d)")
_CANDIDATES = 5
_CLEAR = 0.35  # The least score that is clear…
_LEAD = 1.5  # …and how many times the runner-up's it must be.


class Candidate(Struct, frozen=True):
    finding: str  # Its address.
    score: float
    ask: bool  # See `needs_answer`.


class Proposal(Struct, frozen=True):
    remark: Remark
    candidates: tuple[Candidate, ...]  # The likeliest first. If exact, all of them are meant.
    exact: bool = False  # The judge gave ids that the log itself gives, so there is nothing to accept.
    clear: bool = False  # The first candidate can be accepted along with the other clear ones.


def propose(remarks: Sequence[Remark], runs: Sequence[Run]) -> list[Proposal]:
    """One proposal for each remark of one ballot."""
    matcher = _Matcher(runs)
    proposals = [matcher.propose(remark) for remark in remarks]
    # Two remarks cannot both be the judge's vote on one finding, so the trustee chooses.
    claims = Counter(each.finding for proposal in proposals for each in _meant(proposal))
    exact = Counter(each.finding for proposal in proposals if proposal.exact for each in proposal.candidates)
    return [
        replace(proposal, exact=False, clear=False)
        if any((exact if proposal.exact else claims)[each.finding] > 1 for each in _meant(proposal))
        else proposal
        for proposal in proposals
    ]


def needs_answer(remark: Remark, finding: Finding) -> bool:
    """Whether the remark agrees or disagrees with a dismissed finding, which can mean either verdict."""
    return finding.stance == "dismissed" and remark.reading in ("upheld", "refuted")


def as_vote(judge: str, remark: Remark, finding: Finding, answer: Answer | None) -> Vote | None:
    """None while the ballot's question is needed and has no answer."""
    ask = needs_answer(remark, finding)
    if ask and answer is None:
        return None
    yes: Choice = "not-a-bug" if ask and answer == "dismissal" else "real"
    no: Choice = "real" if yes == "not-a-bug" else "not-a-bug"
    choices: dict[str, Choice] = {
        "upheld": yes,
        "refuted": no,
        "bug": "real",
        "no-bug": "not-a-bug",
        "intended": "design-intent",
    }
    choice = choices.get(remark.reading, "unsure")
    return Vote(judge, finding.address, choice, remark.method, remark.line, zipped([remark.words]))


def _meant(proposal: Proposal) -> tuple[Candidate, ...]:
    return proposal.candidates if proposal.exact else proposal.candidates[: proposal.clear]


def _key(name: str) -> str:
    """One form for "ISSUE-001" and "issue 1", and for "Finding 3" and "F3"."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[-_ #]", "", name.lower())).replace("finding", "f")


class _Matcher:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.names = RunNames([run.id for run in runs])
        self.findings = [finding for run in runs for finding in run.findings]
        self.titles = Index([each.title for each in self.findings])
        self.bodies = Index([f"{each.title} {each.observed} {each.hypothesis}"[:2000] for each in self.findings])
        self.given: dict[str, list[Finding]] = defaultdict(list)  # By the id that the log itself gives.
        self.places = {(each.run, _key(each.id)): place for place, each in enumerate(self.findings)}
        for run in runs:
            texts = {log.path: log.text for log in run.logs}
            for finding in run.findings:
                opening = texts.get(finding.log, "")[finding.start : finding.end][:80].partition("\n")[0]
                # Two findings that the log numbers alike are both found here, so neither is exact.
                for key in {_key(each) for each in _ID.findall(opening)[:1]} & {
                    _key(finding.id),
                    _key(finding.id.rpartition("-")[0]),
                }:
                    self.given[key].append(finding)

    def propose(self, remark: Remark) -> Proposal:
        subject = self.names.pattern.sub(" ", remark.subject)
        # Only the ids that open the remark: one that comes later is a comparison, as in "same cause as F2".
        opening = re.match(
            rf"(?:\W*(?:and |finding (?=\D))?{_ID.pattern})+|[^()]*\({_ID.pattern}\)\W*$", subject[:300], re.I
        )
        keys = [_key(each) for each in _ID.findall(opening[0])] if opening else []
        named = [[each for each in self.given.get(key, ()) if remark.run in (None, each.run)] for key in keys]
        if named and all(len(each) == 1 for each in named):
            return Proposal(
                remark, tuple(self._candidate(remark, each, 1) for (each,) in named), exact=True, clear=True
            )
        titles, bodies = self.titles.scores(subject), self.bodies.scores(subject)
        scores = {
            place: max(score, titles.get(place, 0))
            for place, score in bodies.items()
            if remark.run in (None, self.findings[place].run)
        }
        for key in keys:  # The judge's own count may well be ours, but it is only a hint.
            if (place := self.places.get((remark.run or "", key))) is not None:
                scores[place] = min(1, scores.get(place, 0) + _CLEAR / 3)
        ranked = sorted(scores, key=lambda place: (-scores[place], place))[:_CANDIDATES]
        best, second, *_ = [*(scores[place] for place in ranked), 0, 0]
        candidates = tuple(self._candidate(remark, self.findings[place], scores[place]) for place in ranked)
        return Proposal(remark, candidates, clear=best >= _CLEAR and best >= second * _LEAD)

    @staticmethod
    def _candidate(remark: Remark, finding: Finding, score: float) -> Candidate:
        return Candidate(finding.address, round(score, 3), needs_answer(remark, finding))
