"""Verdicts and verifications in free text. The wordings and their answers are model-written."""

import pytest

from workbench.evidence.logs.method import method_of
from workbench.evidence.logs.stance import stance_of

VERDICTS = {
    "claimed": """
        CONFIRMED | VERIFIED | **Confirmed** | ✅ Confirmed | 🐛 | Real bug, tier 2. | BUG | Bug (minor) | FAIL
        ❌ FAIL
        Hypothesis confirmed | The hypothesis holds. | Reproduced 3/3 | This is a real defect. | Valid issue | Yes
        Confirmed. Probably a timezone thing. | Confirmed, root cause unclear | Confirmed; not a blocker
        Real bug, not a rendering artifact | Confirmed — not intended | Not a false positive: real bug
        Confirmed. Other screens are fine. | Hypothesis wrong, but the bug is real | A bug that may lose data
        At first I thought it was by design, but it is a bug | Confirmed bug; needs a fix | Genuine, low severity
        ~~Not a bug~~ Confirmed | Confirmed (could not check Android) | No doubt a bug | CONFIRMED_BUG
        Bug: the label reads "not a bug" | Confirmed, the button does not work | Confirmed, expected $5 and got $0
        Confirmed: the total is not correct | It's broken. | Real. The sheet cannot be dismissed. | Minor visual issue
        Confirmed - no error message is shown | Verified, same as F2 (duplicate) | True positive
        Confirmed: the OK button is dead | Confirmed: sheet is dismissed without saving | Confirmed: order stays pending
        Confirmed; works on day 1 but not after resume | Confirmed: "Pending" never clears | Bug: no label
    """,
    "dismissed": """
        Not a bug | NOT A BUG. Dismissed. | not-a-bug | ❌ False alarm | FALSE POSITIVE | Confirmed not a bug
        Hypothesis refuted | Hypothesis was wrong | Rejected | Working as intended | By design | Expected behaviour
        Confirmed — by design | Verified correct | Verified: works as expected | Not a bug, confirmed by scrolling
        Could not reproduce — dismissed | Not confirmed; false alarm | My mistake, I misread the label | No issue
        Not a bug. The real bug is F3. | Looked like a bug, but it is intentional | Withdrawn | ✅ PASS | No
        Confirmed. Update: retracted, I misread it | This isn't a real bug | No defect found | Non-issue | Ruled out
        Dismissed (could not reproduce) | The maths is correct | Simulator artefact | Real, but intended | Disproved
        Not really a problem | Nothing wrong here | OK | Confirmed false positive | Intentional, not a defect
        Doesn't hold up. | I take it back, the numbers are right. | Won't report: matches the spec | Bug: no
    """,
    "open": """
        NOT confirmed | Could not reproduce | Couldn't verify | Unconfirmed | Unverified | Not yet verified | Unsure
        Inconclusive | Likely a bug | Probably not a bug | Possible bug | Bug? | Bug, probably | Seems fine | ✅ | ❌
        Needs more investigation | Confirmed, but may be intended | Confirmed but not sure it is a bug | TBD | Open
        Bug or by design | Partially confirmed | Cannot tell whether it is a bug | Suspected bug | Duplicate of F2
        Confirmed (low confidence) | Neither confirmed nor refuted | Can't rule out a bug | Design question | バグかも
        Might be real | Unable to confirm the bug | No evidence of a bug | Looks like a bug | Not reproducible | Flagged
        Real if the spec says 44 pt | To be confirmed | I think it's a bug | Not ruled out | Failed to reproduce
        Was not able to verify this bug | Non-reproducible | Un-verified | I doubt this is a bug | Not necessarily a bug
        Should be verified by a human | Smells like a bug | Repro failed | Confirmed: no | Reproduced: 0/3
    """,
}
VERIFICATIONS = {
    "re-observe": """
        re-observe | Re-observed on a second visit | (re-observe) still there | Took another screenshot: same
        I looked at the screen again | Went back to Home and it still shows | Zoomed in on the label | Scrolled down
        Checked the accessibility tree | Did not check the source; looked again instead | REOBSERVE
    """,
    "math-check": """
        math-check. 1 + 0 = 1 | 3 × 12.50 = 37.50, not 35 | Added the rows up by hand | Recomputed the total
        The rows do not add up | $1,200 - $200 = $1,000 | Did the arithmetic | Counted the rows: 12, not 13
        Ran the numbers again | Redid the calculation | 10 shares at $4.20 is $42.00
    """,
    "source-check": """
        source-check: Game.qml:41 | Read the code | Found it in src/Portfolio.tsx:88 | Grepped for the string
        Looked at the source, which rounds down | Could not reproduce, but the source shows it | `format.swift` line 3
    """,
    "reproduce": """
        reproduce | Reproduced twice | I did it again from a fresh launch | Relaunched and repeated the steps
        Tapped it three times | Happens every time | Repro'd 3/3 | Force-quit, resumed: same
        No source access. Retried. | Quit the app and reopened it | \x1b[32mReproduced\x1b[0m
    """,
    None: """
        VERIFIED | Verified. | Confirmed | none | n/a | Did not check the source | I didn't try to reproduce it
        Obvious from the screenshot | Would need to check the source | TODO: reproduce | source-check: not done
        Source not checked | Not reproduced | No math-check was done | Checked | Entered the promo code | Trust me
        Without looking at the code | Skipped re-observation | Reproduction was not attempted
        Checked the discount code field | I meant to reproduce it
    """,
}


def cases(table):
    return [
        (text.strip(), kind) for kind, texts in table.items() for text in texts.strip().replace("\n", "|").split("|")
    ]


@pytest.mark.parametrize(("verdict", "stance"), [*cases(VERDICTS), ("", "open")])
def test_a_verdict_gives_its_stance(verdict, stance):
    assert stance_of(verdict) == stance


@pytest.mark.parametrize(("verification", "method"), cases(VERIFICATIONS))
def test_a_verification_gives_its_method(verification, method):
    assert method_of(verification) == method
