import cProfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.evidence.fingerprint import fingerprint
from workbench.evidence.logs import read_logs, read_stretch
from workbench.evidence.logs.commands import idb_actions
from workbench.evidence.logs.suggestions import suggest_action
from workbench.evidence.models import Capture
from workbench.evidence.screen import Node, Rect, Tree

CAPTURES = [Capture(name, "home", f"shots/{name}.webp", crops=(f"{name}-crop-a.png",)) for name in ("home", "home-2")]
FORMS = [
    "## F{n}: Title {n}\n\n**Observed:** {o}\n**Hypothesis:** {h}\n**Verification:** {v}\n**Verdict:** {d}",
    "### Title {n}\n- **Observed**: {o}\n- **Hypothesis**: {h}\n- **Verification**: {v}\n- **Verdict**: {d}",
    "OBSERVED: {o}\nHYPOTHESIS: {h}\nVERIFICATION: {v}\nVERDICT: {d}",
    "## Finding {n}\n### Observed\n{o}\n\n### Hypothesis\n\n{h}\n### Verification\n{v}\n### Verdict\n\n**{d}**",
    "Observed: {o} → Hypothesis: {h} → Verification: {v} → Verdict: {d}",
    "- F{n}: {o} -> {h} -> {v} -> {d}",
    "{n}. Title\n   - Observed: {o}\n   - Hypothesis: {h}\n   - Verification: {v}\n   - Verdict: {d}",
    "Verdict: {d}\nObserved: {o}\nVerification: {v}\nHypothesis: {h}",
    "| Observed | Hypothesis | Verification | Verdict |\n|-|-|-|-|\n| {o} | {h} | {v} | {d} |",
    "## F{n}\n| Field | Value |\n|-|-|\n| Observed | {o} |\n| Hypothesis | {h} |\n| Verification | {v} |\n"
    "| Verdict | {d} |",
    "**F{n} — Title**\n```\nObserved: {o}\nHypothesis: {h}\nVerification: {v}\nVerdict: {d}\n```",
    "F{n}: Title\nObserved - {o}\nHypothesis - {h}\nVerification - {v}\nVerdict - {d}",
    "[10:42:01] OBSERVED: {o}\n[10:42:05] HYPOTHESIS: {h}\n[10:42:09] VERIFICATION: {v}\n[10:43] VERDICT: {d}",
    "## F{n}\n-\xa0Observed\xa0: {o}\n-\xa0Hypothesis\xa0: {h}\n-\xa0Verification\xa0: {v}\n-\xa0Verdict\xa0: {d}",
    "\x1b[1m- Observed: {o}\n\x1b[0m- Hypothesis: {h}\n\x1b[32m- Verification: {v}\n- Verdict: {d}\x1b[0m",
    "{n}. **Observed** {o} → **Hypothesis** {h} → **Verification** {v} → **Verdict** {d}",
    "## Hypothesis {n}: Title\nObserved: {o}\nHypothesis: {h}\nVerification: {v}\nVerdict: {d}",
]


def entry(form, n=1, d="Confirmed"):
    return form.format(n=n, o="合計 is off in home-2.webp", h="Stale", v="Read the code", d=d)


def findings(text):
    return read_logs("run", {"log.md": text}, CAPTURES)[1]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_entry_reads_alike(form):
    found = findings(f"# QA log\n\n{entry(form)}\n\n{entry(form, 2, 'Not a bug')}\n")
    assert [(each.id, each.stance) for each in found] == [("F1", "claimed"), ("F2", "dismissed")]
    assert {(each.observed, each.hypothesis, each.method, each.captures) for each in found} == {
        ("合計 is off in home-2.webp", "Stale", "source-check", ("home-2",))
    }


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("more", ["---\n", "SCREEN: Home\nOBSERVED: x\nACTION: y", "That is all.", "## Summary\nOne."])
def test_appending_and_renumbering_keep_the_fingerprint(form, more):
    texts = entry(form), f"{entry(form)}\n\n{more}", entry(form.replace("Title {n}", "Title 1"), 7)
    assert len({fingerprint(text[each.start : each.end], []) for text in texts for each in findings(text)}) == 1


def test_complaints_are_the_findings_of_a_log_of_blocks():
    found = findings(
        "SCREEN: Home\nBLOCKERS: none\nACTION: wait\n\nSCREEN: Home (post-fix)\nBLOCKERS:\n"
        "  1. CRITICAL: total is NaN\n     twice over\n  2. No way out\nISSUES: small target\nACTION: stop"
    )
    assert [each.title for each in found] == ["total is NaN twice over", "No way out", "small target"]
    assert {(each.stance, each.captures) for each in found} == {("claimed", ("home-2",))}


def test_an_issue_counts_once_and_templates_and_passes_not_at_all():
    (found,) = findings(
        "| ID | Issue | Severity |\n|-|-|-|\n| BUG-7 | Slow | low |\n\n## BUG-7: Slow\n- Severity: low\n"
        "- Evidence: /tmp/home-crop-a.png, gone.png\n\n## BUG-8: {Title}\n\n## Login\nExpected: in\nActual: in\n"
        "Status: PASS\n\n## Fixes\n### BUG-7: Cached it\nDone."
    )
    assert (found.id, found.severity, found.captures, found.unresolved) == ("BUG-7", "low", ("home",), ("gone.png",))


def test_any_stretch_becomes_a_finding():
    (log,), _ = read_logs("run", {"log.md": "Began. The total looks odd in home.png. Went on."}, CAPTURES)
    found = read_stretch("run", log, 6, 39, CAPTURES)
    assert (found.observed, found.stance, found.captures) == ("The total looks odd in home.png.", "open", ("home",))


def test_idb_lines_become_actions_with_capture_marks():
    text = "SCREEN: Home\n`idb ui tap --udid U 10 20` && idb ui text 'a b'\nidb ui tap $X $Y\nSee home-2.webp"
    assert list(map(str, idb_actions(text, CAPTURES))) == [
        "capture home",
        "tap at 10, 20",
        "type “a b”",
        "capture home-2",
    ]
    assert idb_actions("home.webp", CAPTURES) == ()


@pytest.mark.parametrize(
    ("prose", "step"),
    [
        ("tap the Search button to look", "tap “Search” at 20, 10"),
        ("scroll down", "swipe up 320"),
        ("tap Buy", "None"),
        ("tap Search, then close it", "None"),
        ("do not tap Search", "None"),
    ],
)
def test_prose_suggests_a_step_only_when_it_is_clear(prose, step):
    nodes = [Node("Button", name, frame=Rect(0, 50 * row, 40, 20)) for row, name in enumerate(["Search", "Buy", "Buy"])]
    assert str(suggest_action(prose, Tree(tuple(nodes), (400, 800)))) == step


PIECES = [line for form in FORMS for line in entry(form).split("\n")] + [
    "SCREEN: Home",
    "ISSUES:",
    "<!--",
    "-->",
    "",
    "---",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=40).map("\n".join))
def test_any_text_is_kept_whole_and_its_findings_never_overlap(text):
    (log,), found = read_logs("run", {"log.md": text}, CAPTURES)
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    assert log.text == text
    assert edges == sorted(edges)
    assert len({each.id for each in found}) == len(found)


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4))
def test_work_grows_no_faster_than_the_log(pieces):
    def steps(copies):
        with cProfile.Profile() as profile:
            findings("\n".join(pieces * copies))
        return sum(each.callcount for each in profile.getstats())

    steps(3)
    assert steps(80) < 5 * steps(20)


def test_the_public_reports_give_their_issues_and_nothing_else(shared):
    reports = [*shared.glob("corpus/reports/*.md"), *shared.glob("corpus/runs/*/*.md")]
    counts = [len(findings(path.read_text(encoding="utf-8"))) for path in reports]
    assert sorted(filter(None, counts)) == [1, 3]


def test_a_labelled_item_inside_a_field_stays_in_it():
    (found,) = findings("Observed: odd\r\nVerification:\r\n- Relaunched\r\n- Result: the same\r\nVerdict: real\r\n")
    assert found.verification == "- Relaunched\n- Result: the same"


BODY = "\nObserved: 12 rows, as in F{m}\nVerdict: real"


@pytest.mark.parametrize(
    ("form", "given"),
    [
        ("### Finding {n} Tax" + BODY, "F4"),
        ("## Finding F{n}: Tax" + BODY, "F4"),
        ("## 🐛 BUG-00{n}: Tax" + BODY, "BUG-004"),
        ("## {n}. UI-BUG-{n}: Tax" + BODY, "UI-BUG-4"),
        ("## Issue No. {n}：Tax" + BODY, "F4"),
        ("## `B{n}a` Tax" + BODY, "B4a"),
        ("## A11Y-{n}: Tax" + BODY, "A11Y-4"),
        ("## TC-{n}: Tax" + BODY, "TC-4"),
        ("## [High] F{n}: Tax" + BODY, "F4"),
        ("## Tax (F{n})" + BODY, "F4"),
        ("## Tax\n**ID:** UX-{n}" + BODY, "UX-4"),
        ("## #{n} Tax" + BODY, "F1"),
        ("## {n} — Tax" + BODY, "F1"),
        ("| Observed | ID | Verdict |\n|-|-|-|\n| 12 rows | QA-{n} | real |", "QA-4"),
    ],
)
def test_an_id_in_any_form_is_read_and_is_no_part_of_the_fingerprint(form, given):
    text = form.format(n=4, m=2)
    texts = text, form.format(n=9, m=10), text.replace("12", "13")
    first, renumbered, changed = (fingerprint(t[each.start : each.end], []) for t in texts for each in findings(t))
    assert findings(text)[0].id == given
    assert first == renumbered != changed


def test_an_editors_quotation_marks_keep_the_fingerprint():
    assert fingerprint("It’s “wrong”", []) == fingerprint('It\'s "wrong"', [])


def test_a_chain_of_arrows_is_an_entry_only_if_it_ends_in_a_verdict():
    found = findings("Home → Trade → Buy → Confirm\n\nIt spins → a hang → waited → Could not reproduce")
    assert [(each.observed, each.stance) for each in found] == [("It spins", "open")]


def test_test_cases_that_passed_or_were_skipped_are_no_findings():
    results = ["✅ Passed as expected", "PASS. Took 2 s.", "SKIPPED", "FAIL"]
    cases = [f"## TC-{n}: Case\nExpected: a\nActual: b\nResult: {result}" for n, result in enumerate(results)]
    assert [each.id for each in findings("\n\n".join([*cases, "## Cart: PASS\nExpected: a\nActual: a"]))] == ["TC-3"]


def test_a_step_that_says_observe_stays_a_step():
    (found,) = findings("## ISSUE-1: Tax\n**Description**\nDoubled\n\n**Repro Steps**\n1. Pay\n2. **Observe:** $8")
    assert (found.observed, found.verification) == ("Doubled", "1. Pay\n2. **Observe:** $8")


def test_re_observed_is_a_method_and_not_a_new_field():
    (found,) = findings("**Observed:** Zero\n**Verification:** Re-observed: home-2.webp\n**Verdict:** Confirmed")
    assert (found.observed, found.method) == ("Zero", "re-observe")
