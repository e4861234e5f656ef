"""Which method a verification tells of, by name or in plain words."""

import re
from functools import lru_cache

from workbench.evidence import vocabulary
from workbench.evidence.logs.wording import clauses, is_negated
from workbench.evidence.models import Method

_CODE_FILE = r"\w\.(?:swift|[jt]sx?|kt|java|py|qml|dart|mm|cpp|cs|go|rs|rb|vue|svelte|s?css)"
_TIMES = r"(?:twice|(?:\d+|two|three|four|five|several|multiple) (?:more )?times|\d ?x|x\d)"
_NUMBER = r"\d[\d.]*+%?"
# The method's own name comes before a plain telling, and that before a hint. Within a tier, the first told wins.
_TIERS: tuple[dict[Method, str], ...] = (
    {
        "re-observe": r"re ?observ\w+",
        "math-check": r"maths? ?check\w*",
        "source-check": r"source ?(?:code )?check\w*",
        "reproduce": r"reproduc(?:e|ed|es|ing|ible|tion(?! steps))|repro(?:d|ed|s)?(?! steps)",
    },
    {
        "source-check": r"(?:read|check|inspect|look|review|grepp?|search|trac|open|found|confirm|verif|per"
        r"|see)\w* (?:\w+ ){0,3}"
        r"(?<!promo )(?<!discount )(?<!qr )(?<!zip )(?<!error )(?<!status )"
        r"(?:code|codebase|source|sources|implementation|repo|reducer|handler|function)(?! (?:field|filter|button))"
        r"|^the (?:source|code) \w+s|(?:in|from|against) the (?:apps )?(?:source|code|codebase)(?! field)"
        r"|(?:source|code) (?:code|review|inspection|reading|shows|says|confirms|has|uses)"
        rf"|grep\w*|rg|\S*{_CODE_FILE}",
        "math-check": r"(?:re ?)?(?:comput|calculat)(?:ed|ing|ion|e)|arithmetic|maths?"
        r"|(?:add|total|tall)\w+ (?:\w+ ){0,3}up|summ(?:ed|ing)"
        r"|multipl(?:ied|ying)|divid(?:ed|ing)|subtract(?:ed|ing)|worked (?:it |this )?out|(?:re ?)?counted"
        r"|(?:(?:re ?)?(?:did|ran)|checked) the (?:sums?|numbers|totals?|calculation|arithmetic|maths?)"
        rf"|sums? to|adds? up|calculator|\$?{_NUMBER}(?: \w+)? ?(?:[+*×÷x/]|- |plus|minus|at"
        rf"|times) ?\$?{_NUMBER}[^=≠]{{0,40}}(?:[=≠]|is|equals|gives|makes)(?= ?-?\$?\d)\S*",
        "reproduce": r"(?:did|tried|ran|tapped|pressed|repeated|went through|performed|triggered|walked|followed"
        r"|submitted|typed|entered)"
        rf"(?! the (?:sum|numbers|calc|arith|math)) (?:\S+ ){{0,6}}(?:again|a second time|{_TIMES})"
        r"|(?:fresh|cold|clean|new) (?:launch|start|install|boot|session|game|state"
        r"|account|save)"
        r"|re ?(?:launch|start|install|play|tri|test|boot|trigger|creat)(?:ed|ing)"
        r"|(?:after|on) (?:a |an app )?re ?(?:launch|start|install)"
        r"|re ?(?:did|ran|run)(?! the (?:sum|number|total|calc|arith|math))|same (?:path|flow|route)|quit the app"
        r"|repeat(?:ed|ing|able)|replicated|same steps|from scratch|force (?:quit|closed)"
        r"|killed the app"
        rf"|happen\w* (?:again|every time|each time|{_TIMES})|(?:second|third) (?:attempt|try)"
        r"|(\d+) ?(?:/|of|out of) ?\d+ (?:times|tries|attempts|runs)",
        "re-observe": r"(?:look|check|view|inspect|captur|observ|saw|seen|open|read|visit"
        r"|screenshott?)\w* (?:\S+ ){0,5}(?:again|a second time|once more|twice)"
        r"|(?:second|another|new|fresh|later|closer|follow up|two|both) (?:look|screenshot|capture|visit|shot|dump)s?"
        r"|re ?(?:captur|check|visit|inspect|open|examin|screenshott?)(?:ed|ing)|re ?took|re ?read"
        r"|(?:came|went|navigated|coming|going) back|returned to"
        r"|zoom(?:ed|ing)|cropped|one more (?:look|screenshot|capture|shot)|re ?entered the (?:\w+ )?(?:screen|page)"
        r"|cross (?:check|referenc)ed",
    },
    {
        "re-observe": r"still (?:there|shows?|showing|present|visible|reads?|says|covered|hidden|the same)"
        r"|scroll(?:ed|ing)|swiped"
        r"|(?:accessibility|a11y|ax|element|view) (?:tree|dump|hierarchy)|(?:checked|in|against) the tree|describe all"
        r"|visual(?:ly)? \w+",
        "reproduce": r"every time|each time",
    },
)
_NOT_DONE_BEFORE = (
    r"\b(?:would|should|will|could|might|must|needs?|needed|todo|plan(?:ned)?|want|yet to|skipp?(?:ed|ing)?|next step"
    r"|meant|intended to|going to|if|someone)\b"
)
_NOT_DONE = (
    r"(?:(?:\w+ )?(?:was|is|were|has) )?(?:not(?: yet| been)? (?:done|possible|available|attempted|performed|run|tried"
    r"|checked|read|needed)|skipped|unavailable|pending|needed|required|impossible|n/a|todo|none|no$|not yet$)"
    # "Re-observed: pending order still listed" tells what was seen.
    r"(?=$| (?:for|because|due|as|in|on|at|to|by|with(?:out)?|from|here|yet|so|this|now|before|until|but|and|needed)\b)"
)


@lru_cache(maxsize=1024)
def method_of(verification: str) -> Method | None:
    """None unless the text says that it was done: "VERIFIED" and "did not check the source" name nothing."""
    lead, _, rest = verification.partition(":")
    if (named := vocabulary.method(lead)) and rest.lstrip()[:4].lower() in ("", "it i", "the "):
        return named  # The usual form, which should not wait for the patterns to compile.
    told = [
        clause.words
        for clause in clauses(
            re.sub(r"(?<=\d),(?=\d{3})", "", verification).replace("−", "-").replace(" - ", " minus ")
        )
    ]
    for tier in _TIERS:
        for index, words in enumerate(told):
            around = told[index - 1] if index else "", " ".join(told[index + 1 : index + 2])
            found = [
                (each.start(), method)
                for method, pattern in tier.items()
                for each in re.finditer(rf"(?<![\w.])(?:{pattern})(?!\w)", words)
                if _was_done(words, each, *around)
            ]
            if found:
                return min(found)[1]
    return None


def _was_done(words: str, found: re.Match[str], previous: str, following: str) -> bool:
    before, after = words[: found.start()], words[found.end() :].strip()
    if re.search(_NOT_DONE_BEFORE, before) or previous in ("todo", "next", "next step", "plan", "not done", "skipped"):
        return False
    # "Does not add up" is the outcome of a sum that was done.
    negated = is_negated(words, found.start()) and not found[0].startswith("add up")
    return not negated and not re.match(_NOT_DONE, after or following)
