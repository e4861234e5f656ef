"""What a finding says, in whatever words: that something is hidden, dead, changed or unchanged."""

import re

from workbench.evidence.logs.wording import clauses, is_negated
from workbench.evidence.models import Finding


def _words(pattern: str) -> re.Pattern[str]:
    """Alternatives may go on over lines. A space in one is a space."""
    return re.compile(r"\b(?:" + re.sub(r"\s*\n\s*", "", pattern) + r")\b")


_CANNOT = (
    r"(?:can not|could not|can never|can no longer|unable to|impossible to|no way to|never able to|never gets? to)"
)
_CHROME = (
    r"(?:\S+ ){0,4}(?:\w*bar|button|cta|footer|header|keyboard|banner|overlay|notch|fab|dock|indicator|sheet|panel)"
)
_THE = r"(?:the|a|an|its|their|all|both|most|part|half|some|two|three|four|\d+|them|it|content|text|\w+s)"
_HIDDEN = _words(
    rf"""hidden|hides?|hiding|hid|obscur\w+|conceal\w*|occlu\w+|eclips\w+|obstruct\w*|cover(?:ed|s|ing)|cover {_THE}
    |cuts? (?:\S+ ){{0,3}}off|cutoff|chopped|sliced off|clip(?:ped|s|ping)|cropped|unreachable|inaccessible|unviewable
    |out of (?:sight|view|reach)|off ?screen|off the (?:bottom|screen|page|end of the)
    |below the (?:fold|visible|viewport)
    |(?:outside|beyond|past|below) (?:of )?the (?:visible|viewport|screen
    |bottom (?:edge|of the (?:screen|page|display)))
    |(?:only )?(?:half|partly|partially|barely) (?:visible|shown)
    |only (?:the )?(?:top|upper) \w+ (?:of .* )?(?:is|are|shows?)
    |(?:behind|underneath) {_CHROME}|(?:under|beneath) (?:\S+ ){{1,3}}(?:tab ?bar|toolbar|bottom bar|footer|keyboard
    |notch)
    |(?:stuck|trapped|buried|tucked|lost|disappears?|vanish(?:es)?|slides?|swallowed) (?:behind|under|beneath|by the)
    |(?:sits?|sitting|lies?|floats?|rendered|laid|placed|painted) (?:right |directly )?(?:on top of|over) the
    |(?:blocked|masked) by {_CHROME}|(?:bar|button|cta|footer|keyboard|banner|overlay) (?:\w+ly )?(?:blocks|masks
    |swallows|is blocking)
    |block(?:s|ing)? (?:the )?view|(?:pushed|falls?|runs?) (?:off|out of) the (?:screen|page|view)"""
)
_OUT_OF_SIGHT = _words(
    rf"""{_CANNOT} (?:\w+ )?(?:be )?(?:seen?|reach(?:ed)?|get (?:down )?to|viewed|scroll\w*)
    |(?:not|never) (?:\w+ly |be |become |becomes )?(?:visible|reachable|viewable|in view|on screen|scrollable)
    |(?:does|will|do) not scroll|never comes? into view|nowhere to be seen"""
)
# The same words, said of things that no scroll would bring out.
_NOT_LAYOUT = _words(
    r"""hidden (?:fee|charge|cost|state|field|assumption|dependency|file|flag|setting|feature|rule|tax)e?s?
    |(?:fee|charge)s? (?:is|are) hidden
    |server|network|host|backend|api|endpoint|internet|offline|(?:unreachable|dead) (?:code|branch)
    |(?:code|branch) is unreachable
    |password|voiceover|talkback|screen readers?|contrast
    |(?:white|black|gr[ae]y|dark) (?:text )?on (?:a )?(?:white|black|gr[ae]y|dark)
    |cover\w* (?:\S+ ){0,3}(?:cost|fee|order|price|purchase|period|range|case|day|week|month|year|stop)s?
    |covered by (?:\S+ ){0,2}(?:test|cash|spec|plan)s?
    |(?:i|we) (?:\w+ )?covered|hide \w+ (?:toggle|switch|option|setting)
    |(?:should|must|ought to|supposed to|meant to|expected to) (?:be |stay )?hid\w+
    |(?:target|goal|score|threshold) of \S+ is unreachable|mathematically|audio|sound|cutoff (?:time|date)
    |(?:see|seen) (?:any|why|how|a reason|whether)|(?:round|format)\w* (?:\w+ )?(?:hides|cuts|clips)"""
)
_ONE_LINE = re.compile(r"ellips[ie]s|mid[- ]word|\w(?:…|\.\.\.)[\"”'`]|numberOfLines|lineLimit", re.IGNORECASE)
_ABSENT = _words(
    r"missing|absent|invisible|unreadable|nowhere|truncated|overlaps?"
    r"|(?:not|never) (?:\w+ )?(?:shown?|display|render|appear|read)\w*|no \w+"
)
_SCROLLED = _words(r"scrolled|swiped|dragged|flicked|(?:after|tried|despite|when|by|while) (?:scroll|swip)ing")

_ACT = r"(?:tap|press|click|touch|hit|push)\w*"
_DEAD = _words(
    rf"""dead(?! (?:end|code|space|centre|center))|unresponsive|non ?responsive|non ?functional|inert|inoperable
    |inoperative|no ?op|un(?:tapp|click)able
    |(?:does|did|do|doing) (?:absolutely )?nothing|nothing (?:at all )?(?:happen|change|open|occur)\w*
    |(?:goes|leads|went) nowhere
    |no (?:\w+ )?(?:effect|response|reaction|handler|action|navigation|onpress|onclick)
    |without (?:any )?(?:effect|response|result)
    |(?:not|never|fails? to|failed to|no longer|stopped|refuses? to) (?:\w+ly |seem to |appear to )?(?:respond|react
    |work|fire|register|trigger|open|navigat|activat|function|toggl|submit|advanc|do anything)\w*
    |not (?:tappable|clickable|pressable|interactive|wired|hooked|connected)|{_CANNOT} (?:be )?{_ACT}
    |(?:ignor|swallow)\w+ (?:\w+ ){{0,2}}(?:{_ACT}|input)|{_ACT} (?:\S+ ){{0,5}}(?:ignored|swallowed|to no avail)
    |(?:button|link|toggle|switch|tab|control|icon) (?:is|seems|appears) (?:\w+ )?(?:broken|frozen|stuck)
    |broken (?:\w+ )?(?:button|link|toggle)"""
)
_UNCHANGED = _words(
    r"""unchanged|identical|unaffected|indistinguishable
    |no (?:\w+ )?(?:change|difference|movement|update|feedback|error|message)s?|frozen|freezes?|froze|stuck|stale|hangs?
    |(?:not|never|fails? to|failed to|without|nothing|neither|no longer) (?:\w+ ){0,2}(?:chang|updat|mov|refresh
    |differ|budg|advanc|scroll|appl|clear|increment|reload|redraw|go away|dismiss|clos)\w*
    |(?:stay|remain|look|is|are|was|were)\w* (?:exactly |just )?(?:the same|put|as it was|as before)
    |same (?:screen|image|picture|pixels|state)|same as|(?:pixel|byte) for (?:pixel|byte)"""
)
_AGAIN = _words(
    r"""still|again|too|also|both|the same|persists?|remains?|stays?|keeps?|likewise|as well|each time|match(?:es)?"""
)
_CHANGED = _words(
    r"""chang(?:e[sd]|ing)|prices change|differ\w*
    |(?:go|goes|went|jump|drop|fall|fell|rise|rose|mov|switch|flip|shift)\w* (?:\S+ ){0,2}(?:from|to|by)
    |now (?:shows?|reads?|has|is)|becomes?|became|turn(?:s|ed)|(?:dis|re)appear\w*|vanish\w*|is gone|are gone
    |resets?|increase[sd]|decrease[sd]|no longer"""
)


def _says(pattern: re.Pattern[str], text: str, unless: re.Pattern[str] | None = None) -> bool:
    return any(
        not is_negated(clause.words, found.start())
        and not re.search(r"\b(?:nothing|none)\b(?: \w+){0,3} $", clause.words[: found.start()])
        for clause in clauses(text)
        if not (unless and unless.search(clause.words))
        for found in pattern.finditer(clause.words)
    )


def statement(finding: Finding) -> list[str]:
    """The fields that say what is wrong, the most telling first."""
    return [finding.title, finding.observed, finding.hypothesis]


def whole(finding: Finding) -> list[str]:
    return [*statement(finding), finding.verification, finding.verdict]


def says_hidden(finding: Finding) -> bool:
    """That something is hidden, covered, cut off or unreachable. A line that ends in an ellipsis is not."""
    if any(map(_ONE_LINE.search, statement(finding))):
        return False
    fields = (*statement(finding), finding.verdict)
    return any(_says(pattern, text, _NOT_LAYOUT) for text in fields for pattern in (_HIDDEN, _OUT_OF_SIGHT))


def says_absent(finding: Finding) -> bool:
    return any(_says(_ABSENT, text) for text in statement(finding))


def says_scrolled(finding: Finding) -> bool:
    return any(_says(_SCROLLED, text) for text in whole(finding))


def says_dead(text: str) -> bool:
    return _says(_DEAD, text)


def says_unchanged(text: str) -> bool:
    return _says(_UNCHANGED, text) or says_dead(text)


def says_again(text: str) -> bool:
    return _says(_AGAIN, text)


def says_changed(text: str) -> bool:
    return _says(_CHANGED, text)
