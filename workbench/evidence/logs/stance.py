"""What a verdict in free text comes to. Each clause is read for one cue; then the clauses are weighed in order."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from workbench.evidence import vocabulary
from workbench.evidence.logs.wording import clauses, is_negated
from workbench.evidence.models import Stance

# `upheld` and `refuted` speak of a claim ("confirmed", "rejected"), and the others of the app.
Reading = Literal["bug", "upheld", "no-bug", "intended", "refuted", "unclear"]

_FAULT = r"(?:bug|defect|issue|problem|regression|fault|flaw|glitch|error|finding|blocker)s?"
_KIND = (
    r"(?:(?:a|an|any|really|actually|real|actual|true|genuine|valid|app|product|ui|code|layout|visual"
    r"|functional) ){0,4}"
)
_PART = r"(?:button|tab|label|text|field|sheet|alert|dialog|modal|keyboard|order|input|draft|form|row|badge|banner)s?"
# At one place in a clause, the earlier pattern wins.
_CUES = {
    "aside": r"not (?:an? )?(?:release |launch )?(?:block\w+|critical|major|serious|severe|big|urgent)(?: \w+)?"
    r"|not (?:only|just)|not a (?:one off|fluke|duplicate)|real (?:time|device|user|money)s?"
    r"|expected(?= [^a-z]| to | an? | the )|(?:than|instead of|the) (?:expected|intended|correct)(?! behavio)"
    # These tell of the app, in words that elsewhere tell of a claim.
    rf"|{_PART} (?:is|are|was|gets|stays|remains|says|shows) (?:still |not |never )?"
    r"(?:dismissed|discarded|pending|unclear|ambiguous|rejected|accepted|cleared|dropped|flagged|withdrawn)"
    rf"|(?:ok|pass|confirm|dismiss|reject|accept|verify|withdraw|discard|pending) {_PART}",
    "unclear": r"inconclusive|un(?:sure|clear|certain|decided|determined|resolved|confirmed|verified|verifiable|proven"
    r"|tested|known|substantiated|supported)|indeterminate|ambiguous|tbd|todo|pending|undecidable"
    r"|(?:low|medium) confidence"
    r"|not (?:\w+ )?(?:sure|certain|clear|enough)|(?:can ?not|could not|unable to|hard to|do not) (?:\w+ )?"
    r"(?:tell|say|know|decide|determine|judge|rule)|insufficient|no (?:verdict|evidence|proof)|can ?not be ruled out"
    r"|(?:needs?|requires?|awaiting|wants?) (?!an? fix|fix|to be fixed)"
    r"|(?:to|should|must) be (?:confirmed|verified|determined|decided)"
    r"|^(?:still |left |leaving (?:it |this )?|remains )?open\b|open question|flagged|deferred|parked|abstain|duplicate"
    r"|(?:design|product) (?:question|call)|partial(?:ly)?(?= confirmed| verified|$)|plausible|suspicious|suspected|❓"
    r"|🤔"
    r"|repro\w* (?:failed|unsuccessful)|verify|prove|establish",
    "no_bug": rf"(?:not|no|non|never|neither) {_KIND}(?!errors? message|blocker){_FAULT}|not (?:real|broken)|nab"
    r"|false (?:alarm|positive|flag)|dismiss(?:ed|ing)?(?! (?:the|button))|withdraw(?:n|ing)?|retract(?:ed|ing)?"
    r"|discard(?:ed)?"
    r"|(?:my|own|user|tester|agent|operator)(?:s| own)? (?:mistake|error|fault|bad|misreading)|misread|mistaken"
    r"|i was wrong|nothing (?:is )?(?:wrong|broken|to (?:fix|report|file))|red herring|arte?i?fact"
    r"|not (?:filing|filed|report|reporting|reported)|take (?:it|that) back|miscounted"
    r"|dismissal (?:is |was )?(?:upheld|confirmed|correct|right|stands)|(?:agree with|uphold|confirm) the dismissal",
    "intended": r"(?:by|as|per) (?:design|spec)\b|as (?:designed|specified|documented)|intended|intentional(?:ly)?"
    r"|deliberate(?:ly)?"
    r"|on purpose|design (?:intent|choice|decision)|(?:expected|normal|standard|correct) (?:\w+ )?behaviou?r|wai"
    r"|a feature|how it is (?:supposed|meant) to"
    r"|(?:work|behav)\w+ as expected|^(?:(?:this|that|it) is )?(?:as )?expected$",
    "refuted": r"refuted|rejected|reject|dispro(?:ved|ven)|disconfirmed"
    r"|does not hold(?: up|$)|falsified|debunked|ruled out|invalid(?:ated)?"
    r"|overturn(?:ed)?"
    r"|disagree[ds]?|unfounded|busted|dropped$|^dropping|cleared$|^(?:no|false|negative)$"
    r"|(?:hypothesis|claim|theory|suspicion|guess) (?:is |was )?(?:wrong|false|incorrect|does not hold)",
    "bug": r"(?:real|genuine|true|actual|valid|confirmed|legit\w*|definite|clear|minor|major|cosmetic|ui|ux"
    rf"|layout) (?:\w+ )?{_FAULT}"
    rf"|bugs?|buggy|defects?|regression|true positive|broken|real|genuine|unintended|unintentional|^{_FAULT}$"
    rf"|(?:is|as) an? {_FAULT}|^fail(?:ed|s|ure)?$|^(?:critical|blocker|tier [123]|p[0-3])$|🐛|🐞"
    r"|app is (?:wrong|at fault)|^(?:claimed|reportable|reporting it)$|(?:wrongly|incorrectly|mistakenly) dismissed"
    r"|dismissal (?:is |was )?(?:wrong|incorrect|overturned|overruled|rejected)",
    "upheld": r"confirm(?:ed|s|ing)?|verified|validated|valid|reproduc(?:ed|es|ible|e)|repro(?:d|ed|s)?|replicated?"
    r"|upheld|uphold"
    r"|proven|proved|substantiated|agreed?|agrees|concur|accept(?:ed)?|legit(?:imate)?"
    r"|^(?:yes|true|filed|filing(?: it)?)$"
    r"|(?:hypothesis|claim|theory|finding) (?:is |was )?(?:right|correct|true|holds|stands|supported)|holds up"
    r"|^(?:it )?(?:holds|stands)$",
    "fine": r"correct(?:ly)?|fine|ok(?:ay)?|pass(?:ed|es)?|works(?! (?:on|only|until|for|when|in|with)\b)|working"
    r"|all good|normal|as expected|checks out"
    r"|(?:is|are) right$|matches the spec|adds up|harmless|benign",
}
_HEDGE = (
    r"\b(?:(?:un)?likely|probabl[ey]|possibl[ey]|perhaps|maybe|may|might|could (?!not)|seem\w*"
    r"|appears? (?:to|so|fine|correct|real)"
    r"|apparent(?:ly)?|looks? (?:like|real|fine|ok|correct|intentional|intended)|potential(?:ly)?|presumably|arguably"
    r"|tentative(?:ly)?"
    r"|provisional(?:ly)?|i (?:think|believe|guess|suspect)|lean(?:s|ing)?|suspect|candidate|borderline|partly"
    r"|almost (?:cert|sure)\w+|doubt(?:ful)?|necessarily|(?:smells|feels|sounds) like"
    r"|partially|if|whether|unless|either)\b|\?"
)
_PAST = r"\b(?:initially|at first|originally|looked like|i thought|seemed|earlier|previously)\b"
_REVISION = (
    r"\b(?:update|edit|correction|revised|later|actually|turn(?:s|ed) out|second (?:look|thought)|withdraw\w*"
    r"|retract\w*)\b"
)
_ELSEWHERE = (
    r"\b(?:cause|why|fix|severity|priority|how|which|where|android|ipad|other|others|elsewhere|rest|only|source|code)\b"
)
_NEGATED: dict[str, str] = {"bug": "no_bug", "upheld": "unclear", "intended": "against", "fine": "against"}
_STANCES: dict[Reading | None, Stance] = {
    "bug": "claimed",
    "upheld": "claimed",
    "no-bug": "dismissed",
    "intended": "dismissed",
    "refuted": "dismissed",
}
_READINGS: dict[str, Reading] = {"no_bug": "no-bug", "fine": "no-bug", "against": "unclear"}
_FOR, _AGAINST = ("bug", "upheld"), ("no_bug", "intended", "refuted", "fine")


class _Cue(NamedTuple):
    kind: str
    hedged: bool
    words: str  # The whole clause.
    sentence: int
    contrast: bool


@lru_cache(maxsize=1024)
def stance_of(verdict: str) -> Stance:
    # Most verdicts are one plain word, and those should not wait for the patterns to compile.
    # A bare tick is not one: it stands for "confirmed" as often as for "passed".
    word = vocabulary.choice(verdict) if verdict.isascii() else None
    if word in ("real", "not-a-bug"):
        return "claimed" if word == "real" else "dismissed"
    return _STANCES.get(read_verdict(verdict), "open")


def read_verdict(verdict: str) -> Reading | None:
    """None if the text holds no verdict at all."""
    cues = _cues(verdict)
    if not cues:
        return None
    held, *later = cues
    kind = "unclear" if held.hedged else held.kind
    for cue in later:
        kind = _weigh(kind, held, cue)
    return _READINGS.get(kind) or kind  # type: ignore[return-value]


def _weigh(kind: str, first: _Cue, cue: _Cue) -> str:
    """What stands once a later cue has been heard."""
    near = cue.sentence == first.sentence
    firm = not cue.hedged and cue.kind in ("bug", "no_bug", "intended")
    if not cue.hedged and cue.kind in (*_FOR, *_AGAINST[:3]) and re.search(_REVISION, cue.words):
        return cue.kind
    if kind == "against":  # "Not intended" and "not correct" settle nothing alone.
        return cue.kind if not cue.hedged and cue.kind in _FOR else kind
    if kind == "unclear":
        settles = re.match(
            r"(?:so |therefore |hence )?(?:dismiss|withdraw|retract|discard|false|not a bug|closing)", cue.words
        )
        rejects = first.kind == "unclear" and not first.hedged and re.search(r"\bnot\b|unable|unconfirmed", first.words)
        return cue.kind if firm and cue.kind != "bug" and (settles or rejects) else kind
    if cue.kind == "unclear" or (cue.hedged and (cue.kind in _FOR) != (kind in _FOR)):
        about_it = (
            cue.kind != "unclear" or near or len(cue.words.split()) < 3 or re.search(r"bug|intend|design", cue.words)
        )
        gave_up = (
            kind in _AGAINST and cue.kind == "unclear" and re.search(r"repro|confirm|no evidence|duplicate", cue.words)
        )
        minor = cue.kind in ("fine", "against") or re.search(_ELSEWHERE, cue.words) or "duplicate" in cue.words
        return "unclear" if about_it and not gave_up and not minor else kind
    if kind == "upheld":
        if cue.kind == "fine":
            plain = near and len(cue.words.split()) <= 6 and not re.search(_ELSEWHERE, cue.words)
            return "no_bug" if cue.words == first.words else "unclear" if plain else kind
        return cue.kind if firm or (cue.kind == "refuted" and cue.words == first.words) else kind
    if kind == "bug":
        torn = (
            firm and cue.kind != "bug" and (near or len(cue.words.split()) < 4) and not re.search(_ELSEWHERE, cue.words)
        )
        behaviour = first.words.endswith("real") and cue.contrast  # "Real, but intended."
        return (cue.kind if behaviour else "unclear") if torn else kind
    if cue.kind == "bug" and firm and (cue.contrast or cue.words == first.words or kind in ("refuted", "fine")):
        return (
            "bug"
            if kind in ("refuted", "fine") and not re.search(r"another|different|separate|see ", cue.words)
            else "unclear"
        )
    return cue.kind if firm and cue.kind != "bug" and (kind in ("refuted", "fine") or cue.kind == "intended") else kind


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        "|".join(rf"(?P<{kind}>(?<![a-z])(?:{words})(?:(?![a-z])|(?<= )))" for kind, words in _CUES.items())
    )


def _cues(verdict: str) -> list[_Cue]:
    cues: list[_Cue] = []
    for words, sentence, contrast in clauses(verdict):
        if re.search(_PAST, words):
            continue
        words = re.sub(r"\b(?:no|without(?: a)?) doubt\b ?", "", words)
        hedge = re.search(_HEDGE, words)
        before = len(cues)
        for found in _pattern().finditer(words):
            kind = found.lastgroup or "aside"
            if kind != "unclear" and is_negated(words, found.start()):
                kind = _NEGATED.get(kind, "aside")
            if kind != "aside":
                # Most hedges after the verdict are about something else: "a bug that may lose data".
                condition = re.match(r" (?:or|(?:only )?if|unless|assuming|provided)\b", words[found.end() :])
                hedged = bool(condition or (hedge and (hedge.start() < found.end() or hedge.end() == len(words))))
                cues.append(_Cue(kind, hedged, words, sentence, contrast))
            if kind == "unclear":
                break  # It governs the rest of its clause: "unable to confirm the bug".
        if hedge and len(cues) == before and len(words.split()) <= 2:
            cues.append(_Cue("unclear", True, words, sentence, contrast))  # As in "Bug, probably."
    return cues
