import json

from tests.audit.hunts import finding, shop
from tests.contests import element, write_capture
from tools.sample import planted
from workbench.audit.following import follow
from workbench.evidence.recorded import recorded_tree
from workbench.operations.auditing import audit
from workbench.operations.opening import opened
from workbench.operations.source import choose_source, excerpt, source_folder
from workbench.operations.warnings import DISMISSAL, entries, order_for


def printed(cli, *arguments):
    return json.loads(cli(*arguments, "--json").stdout)


def test_the_sample_gets_its_planted_warnings_and_no_others(cli, sample):
    before = sorted(sample.rglob("*"))
    found = printed(cli, "audit", sample)
    on_findings = [(w["code"], w["run"], w["finding"]) for w in found if not w["code"].startswith("screen-")]
    assert sorted(on_findings, key=str) == sorted(planted.WARNINGS, key=str)
    (unreported,) = (each for each in found if each.get("reported_by") == [])
    assert unreported["runs"] == [run for _, run, _ in planted.UNREPORTED]
    assert sorted(sample.rglob("*")) == before


def test_one_run_is_audited_as_part_of_its_contest(cli, sample):
    assert [each["code"] for each in printed(cli, "audit", sample / "run-3")] == ["start-state", "screen-raw-value"]


def test_a_dismissal_follows_its_finding_and_ends_when_that_changes(cli, tmp_path):
    shop(tmp_path, finding(1, "The terms are hidden in cart.png."))
    with opened(tmp_path) as desk:
        (entry,) = entries(desk.review, audit(order_for(desk.review, ["run-1"], None)))
        desk.write("Dismiss", lambda pen: [pen.set(DISMISSAL, entry.subject, True)])
    shop(tmp_path, finding(7, "The terms are hidden in cart.png."))
    assert printed(cli, "audit", tmp_path) == []
    shop(tmp_path, finding(7, "The terms and the price are hidden in cart.png."))
    assert [each["finding"] for each in printed(cli, "audit", tmp_path)] == ["run-1/F7"]


def test_source_comes_from_the_option_then_the_users_choice_then_the_contest(cli, tmp_path):
    shop(contest := tmp_path / "contest", finding(1, "cart.png: gain.tsx:4 picks the sign."))
    (empty := tmp_path / "empty").mkdir()
    assert printed(cli, "audit", contest) == []
    with opened(contest) as desk:
        choose_source(desk.review.contest, empty)
        assert source_folder(desk.review.contest) == empty
    assert [each["code"] for each in printed(cli, "audit", contest)] == ["bad-source"]
    assert printed(cli, "audit", contest, "--source", contest / "source") == []


def test_an_excerpt_keeps_the_files_line_numbers(tmp_path):
    (tmp_path / "long.py").write_text("\n\n" + "".join(f"x = {number}\n" for number in range(3, 900)))
    found = excerpt(tmp_path, "long.py:500-501")
    assert ["".join(text for _, text in found.lines[n - found.first]) for n in found.cited] == ["x = 500", "x = 501"]
    assert ("Number", "500") in found.lines[500 - found.first]
    assert not excerpt(tmp_path, "long.py:900").cited


def test_search_lists_each_capture_and_line_in_order_whatever_the_dash(cli, sample):
    hits = printed(cli, "search", sample, "-$0.00")
    assert [(each["run"], each["capture"]) for each in hits if each["capture"]] == [
        ("run-1", "portfolio"),
        ("run-2", "portfolio"),
        ("run-2", "portfolio-2"),
        ("run-4", "portfolio"),
    ]
    assert any(each["log"] == "log.md" for each in hits)
    assert "nothing to search for" in cli("search", sample, " ", status=1).output


def test_a_value_is_followed_by_its_caption_where_it_has_no_identifier(tmp_path):
    for number, (cash, worth) in enumerate([("$5.00", "1.234,50 €"), ("$6.00", "NaN"), ("$7.00", "2.000 €")]):
        texts = ("Cash", cash, "Worth", worth)
        write_capture(tmp_path, f"home-{number}", number, [element("StaticText", each, 0, 0, 9, 9) for each in texts])
    with opened(tmp_path) as desk:
        (run,) = desk.review.contest.runs
    assert [each.value for each in follow(run, recorded_tree(run, run.captures[0]), 5)] == [1234.5, None, 2000]
