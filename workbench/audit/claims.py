"""What a finding says, in whatever words: that something is hidden, dead, changed or unchanged."""

import functools
import re

from workbench.evidence.logs.wording import clauses, is_negated
from workbench.evidence.models import Finding


def _words(pattern: str) -> re.Pattern[str]:
    """Alternatives may go on over lines. A space in one is a space."""
    return re.compile(r"\b(?:" + re.sub(r"\s*\n\s*", "", pattern) + r")\b")


_CANNOT = r"""(?:can not|could not|can never|can no longer|unable to|impossible to|no way (?:to|of)|never able to
    |never gets? to|(?:nobody|no one) can|prevents? (?:\w+ ){1,2}from)"""
# What stays in place while content scrolls.
_FIXED = r"""(?:\w*bar|button|cta|footer|header|keyboard|banner|overlay|notch|fab|dock|indicator|sheet|panel|nav
    |navigation|tabs|toast|pill|island|strip|tray)s?"""
_A_FIXED = rf"(?:\S+ ){{0,4}}{_FIXED}"
_HIDDEN = _words(
    rf"""hidden|hides?(?! (?:after|when|once|itself)\b|$)|hiding|hid|obscur\w+|conceal\w*|occlu\w+|eclips\w+|obstruct\w*
    |covered|cover(?:s|ing)? (?:up|them|it|part|half|the (?:last|bottom|final|lower))|buries|buried
    |blocked from|(?:nothing|none) (?:\w+ ){{0,6}}(?:can be (?:seen|reached)|is (?:visible|reachable))
    |never (?:gets to )?sees?|(?:taller|longer) than the (?:screen|display|viewport|window)
    |(?:overflows?|continues?|extends?) (?:the|past(?: the)?) (?:bottom|screen|viewport)
    |(?:is|are|sits?|lies?) (?:\w+ )?(?:on top of|in front of) (?:them|it)
    |out of the (?:viewport|view|visible|screen|frame)
    |cuts? (?:\S+ ){{0,3}}(?:off|short|in half)|cuts (?:it|them|through|across)|cutoff|chop\w+|sliced
    |(?:is|are|gets?|being|looks?|\w+ly) (?:clipped|cropped)|clipped
    |clips|clipping|unreachable|inaccessible|unviewable|out of (?:sight|view|reach|frame)|off ?screen
    |off the (?:bottom|screen|page|end of the)|below the (?:fold|visible|viewport)
    |(?:outside|beyond|past|below) (?:of )?the (?:visible|viewport|screen|bottom(?: edge| of the|$))
    |(?:half|partly|partially|barely) (?:visible|shown)
    |only (?:the )?(?:top|upper|half|part|a sliver) .*(?:visible|shows?|seen)
    |(?:truncated|ends? abruptly|stops? short) (?:at|by) the (?:bottom|fold|{_A_FIXED})|peeks? out
    |(?:behind|underneath) {_A_FIXED}|(?:under|beneath) (?:the|a) (?:sticky|fixed|floating|pinned)
    |(?:under|beneath) (?:\S+ ){{1,3}}(?:\w*bar|footer|keyboard|notch|indicator)
    |(?:stuck|trapped|tucked|lost|disappears?|vanish(?:es)?|slides?|wedged) (?:behind|under|beneath|below)
    |(?:blocked|masked|swallowed|eaten|overlaid|overlapped) by {_A_FIXED}
    |{_FIXED} (?:\w+ly |is |are |that |which )?(?:cover|mask|eat|overla[yp]|in the way|gets? in the way|blot
    |swallows the
    |block\w* (?:the|my|access|\w+s)|(?:sit|lie|float|render|draw|laid|place|paint|park
    |land)\w* (?:\w+ )?(?:on top of|over|in front of))\w*
    |block(?:s|ing)? (?:the )?view|(?:pushed|falls?|runs?) (?:off|out of) the (?:screen|page|view)
    |{_CANNOT} (?:\w+ )?(?:be )?(?:seen?|seeing|accessed|reach\w*|get(?:ting)? (?:down )?to|viewed|scroll\w*)
    |(?:not|never) (?:\w+ly |be |become |becomes )?(?:visible|reachable|accessible|viewable|in view|on screen
    |scrollable)
    |(?:does|will|do) not (?:scroll|fit on)|never comes? into view|nowhere (?:to be seen|on (?:the )?screen|in sight)"""
)
# The same words, said of things that no scroll would bring out.
_NOT_LAYOUT = _words(
    r"""hidden (?:fee|charge|cost|state|field|assumption|dependency|file|flag|setting|feature|rule|tax)e?s?
    |(?:fee|charge)s? (?:is|are) hidden|server|network|host|backend|api|endpoint|internet|offline|service|url
    |unreachable (?:code|branch)|(?:code|branch) is unreachable
    |(?:logic|code|handler|reason|idea|data|maths?|lag\w*) behind
    |(?:gap|space|margin|padding|shadow|line) (?:under|beneath|underneath|behind)|\w+s nothing|long enough
    |too (?:soon|quickly|briefly)|thread|topic|password|voiceover|talkback|screen readers?|contrast
    |(?:white|black|gr[ae]y|dark) (?:text )?on (?:a )?(?:white|black|gr[ae]y|dark)
    |covered (?:by|in) (?:\S+ ){0,2}(?:test|cash|spec|plan|balance|doc)s?
    |(?:cost|fee|order|case|stop)s? (?:is|are|were) covered
    |(?:i|we|run|session|pass|tour|sweep|tests?) (?:\w+ )?covered
    |hide \w+ (?:toggle|switch|option|setting)|(?:tapping|toggling|pressing) .*hides
    |(?:should|must|ought to|supposed to|meant to|expected to) (?:be |stay )?hid\w+
    |(?:target|goal|score|limit|threshold|minimum|tier|quota)(?: of \S+)? (?:is unreachable|can \w+ be reached)
    |mathematically|audio|sound|cut ?off (?:time|date)|hidden (?:as (?:intended|expected|designed)|correctly|on purpose)
    |(?:correctly|properly|rightly) hid\w+|scroll(?:s|ed|ing) (?:up )?(?:under|beneath|behind) the status
    |(?:by|in|inside|within) (?:its|their) (?:own )?(?:container|box|badge|cell|chip|pill|bounds|frame|field)
    |clipped (?:at|to) (?:zero|\S*\d)|cropped (?:in)?to|can not (?:reach|get to) \S*\d\S*|shadow is
    |visible in (?:dark|light) mode|placeholder (?:text )?is (?:clipped|cut off)
    |^(?:an? |the )?(?:hidden|off ?screen) \w+ (?:(?:is|are) )?(?:still |also )?
    (?:count|includ|take|get|receiv|steal)\w*
    |(?:see|seen) (?:any|why|how|a reason|whether|which|if)|round(?:s|ed|ing)|formatter|decimals"""
)
_ONE_LINE = re.compile(r"ellips[ie]s|mid[- ]word|\w(?:…|\.\.\.)[\"”'`]|numberOfLines|lineLimit", re.IGNORECASE)
_UNREADABLE = _words(rf"{_CANNOT} (?:be )?(?:read|access|make out)|unreadable|illegible|invisible")
_IN_THE_WAY = _words(rf"(?:because|since|due to|by|thanks to)(?: of)? {_A_FIXED}|at the (?:very )?bottom")
_ABSENT = _words(
    rf"""missing|absent|invisible|unreadable|nowhere|truncated|overlaps?|{_CANNOT} (?:be )?(?:read|f[io]u?nd)
    |(?:not|never) (?:\w+ )?(?:show|display|render|appear|there)\w*|(?:is|are|has|have|shows?) no"""
)
_SCROLLED = _words(r"scrolled|swiped|dragged|flicked|(?:after|tried|despite|when|by|while) (?:scroll|swip)ing")

_ACT = r"(?:tap|press|click|touch|hit|push)\w*"
_CONTROL = r"(?:button|link|toggle|switch|tab|control|icon|cta)"
_DEAD = _words(
    rf"""dead(?! (?:end|code|space|centre|center))|unresponsive|non ?responsive|non ?functional|inert|inoperable
    |inoperative|unwired|unhooked|just sits|no ?op|un(?:tapp|click|press)able
    |(?:does|did|do|doing) (?:absolutely )?nothing
    |nothing (?:at all )?(?:happen|change|open|occur)\w*|(?:goes|leads|went) nowhere
    |(?:no|zero|without(?: any)?) (?:\w+ )?(?:effect|response|reaction|result|handler|action|navigation|onpress|onclick)
    |(?:not|never|fails? to|failed to|no longer|stopped|refuses? to) (?:\w+ly |seem to |appear to )?(?:respond|react
    |work
    |fire|register|trigger|open|navigat|activat|function|toggl|submit|advanc|proceed|start|launch|bring|lead
    |continue|do anything|do a thing
    |takes? (?:me|you|the user)|go anywhere)\w*
    |not (?:tappable|clickable|pressable|interactive|wired|hooked|connected)|{_CANNOT} (?:be )?(?:{_ACT}|activated|used)
    |(?:ignor|swallow)\w+ (?:\w+ ){{0,2}}(?:{_ACT}|input)|{_ACT} (?:\S+ ){{0,5}}(?:ignored|swallowed|to no avail)
    |{_CONTROL} (?:is|seems|appears) (?:\w+ ){{0,2}}(?:broken|frozen|stuck|decorative)|broken (?:\w+ )?{_CONTROL}"""
)
# What fails to answer is something other than a tap.
_NO_TAP = _words(
    rf"""(?:respond|react)\w* to (?!(?:\S+ ){{0,3}}(?:{_ACT}|input|anything|me|it|user|finger|interaction)s?\b)\w+
    |^(?!.*\b{_ACT})(?:switching|changing|setting|rotating|typing|swiping|scrolling|pulling|dragging|pinching)
    |{_ACT} (?:outside|away|elsewhere)"""
)
_TAPPING = _words(rf"{_ACT}(?! (?:state|target|area|feedback))")
_ANSWERED = _words(
    rf"""{_ACT} (?:(?!not|never|to|should|but)\S+ ){{1,4}}(?:works|worked|opens|opened|navigates|brings up|takes me)
    (?! no)|(?:next|new|following) (?:screen|page) (?:is|has|shows)"""
)
_IN_VAIN = _words(r"nothing|nowhere|never|fail\w*|silent\w*|same|in vain|zero|just sat|just sits|no|not(?! dead)")
_UNCHANGED = _words(
    r"""unchanged|identical|unaffected|indistinguishable|frozen|freezes?|froze|stuck|stale|hangs?|ignored|still
    |no (?:\w+ )?(?:change|difference|movement|update|feedback)s?
    |(?:not|never|fails? to|failed to|without|nothing|neither|no longer) (?:\w+ ){0,2}(?:chang|updat|mov|refresh
    |differ|budg
    |advanc|scroll|tick|count|decrement|recalculat|appl|clear|increment|reload|redraw|go away|dismiss|clos|leav)\w*
    |(?:stay|remain|look|is|are|was|were)\w* (?:exactly |just )?(?:the same|alike|like \S+png|like \S+webp|put
    |as it was|as before)
    |(?:stay|remain)\w* (?:on|at|open|in|there)|same (?:screen|image|picture|pixels|state)|same as
    |match(?:es|ed)? \S+(?:png|webp|jpe?g)
    |where (?:i|we) (?:was|were)|(?:pixel|byte) for (?:pixel|byte)"""
)
_AGAIN = _words(
    r"""again(?!$)|too|twice|neither|also|both|the same|persists?|remains?|stays?|keeps?|likewise|as well|each time
    |match(?:es)?
    |(?:so|as) (?:does|is|in)|(?:second|minute)s? later|reproduc\w+|confirm\w+|repeats?"""
)
_CHANGED = _words(
    r"""chang(?:e[sd]?|ing)|differ\w*|jump\w*|drop(?:s|ped)|fell|rose|moved|flip\w*|shift\w*|doubl\w+|wiped|lost
    |revers\w+|reorder\w*|swap\w*|emptie[sd]|clear(?:s|ed)|remove[sd]|add(?:s|ed)|replac\w+|updat(?:es|ed)|gr[eo]ws?
    |shr[iau]nks?
    |(?:go|goes|went|fall|rise|mov|switch)\w* (?:\S+ ){0,2}(?:from|to|by)|now (?:shows?|reads?|has|is)|becomes?|became
    |turn(?:s|ed)|(?:dis|re)appear\w*|vanish\w*|gone|resets?|increase[sd]|decrease[sd]|no longer"""
)
_OWN_DOING = _words(r"(?:i|we) (?:\w+ ){0,2}(?:chang|add|remov|clear|updat)\w+|(?:after|without) changing")
_NOT_SEEN = _words(rf"{_OWN_DOING.pattern}|should|ought to|expect\w*|supposed to")
_NOTHING = re.compile(r"\b(?:nothing|none)\b(?: \w+){0,3} $")


@functools.lru_cache(maxsize=256)
def _clauses(text: str) -> list[str]:
    return [clause.words for clause in clauses(text)]


def _says(pattern: re.Pattern[str], text: str, unless: re.Pattern[str] | None = None) -> bool:
    return any(
        not is_negated(words, found.start()) and not _NOTHING.search(words[: found.start()])
        for words in _clauses(text)
        for found in pattern.finditer(words)
        if not (unless and unless.search(words))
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
    return any(
        _says(_HIDDEN, text, _NOT_LAYOUT) or (_says(_UNREADABLE, text, _NOT_LAYOUT) and _says(_IN_THE_WAY, text))
        for text in (*statement(finding), finding.verdict)
    )


def says_absent(finding: Finding) -> bool:
    return any(_says(_ABSENT, text) for text in statement(finding))


def says_scrolled(finding: Finding) -> bool:
    return any(_says(_SCROLLED, text) for text in whole(finding))


def says_dead(text: str) -> bool:
    """Any tap that came to nothing counts, since where the tap fell is the stronger evidence."""
    in_vain = any(map(_IN_VAIN.search, _clauses(text))) or _says(_UNCHANGED, text)
    return _says(_DEAD, text, _NO_TAP) or (in_vain and _says(_TAPPING, text, _NO_TAP) and not _says(_ANSWERED, text))


def says_unchanged(text: str) -> bool:
    return _says(_UNCHANGED, text, _OWN_DOING) or _says(_DEAD, text)


def says_again(text: str) -> bool:
    return _says(_AGAIN, text)


def says_changed(text: str) -> bool:
    return _says(_CHANGED, text, _NOT_SEEN)
