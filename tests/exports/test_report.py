import json
import shutil

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from tests.contests import entry, write_log
from workbench.devices.web import _BROWSERS, _NO_BACKGROUND_TRAFFIC

HOSTILE = "<img src=x onerror=alert(1)><script>alert(1)</script>{{ 7 * 7 }}"


@pytest.fixture
def report(cli, tmp_path):
    def export(contest, *options):
        cli("export", contest, "-o", tmp_path / "report.html", *options)
        return BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser")

    return export


def words(element):
    return " ".join(element.get_text(" ").split())


def nets(table):
    return {next(row.th.stripped_strings): row.select_one(".net").text for row in table.select("tbody tr")}


def test_it_has_standings_judges_and_each_contested_finding_with_its_proof(contest, cli, prove, report):
    cli("label", contest, "run-1/F2", "not-a-bug", "--note", "I scrolled")
    prove(contest, "run-1/F2", shows="no-bug", check="steps: as written")
    page = report(contest)
    assert nets(page.select_one("#standings table")) == {"run-2": "+1", "run-1": "0"}
    assert "judge-3 1 100%" in words(page.select_one("#judges table"))
    split, design = page.select("article")
    assert all(each in words(split) for each in ("Proven Not a bug", "I scrolled", "Reason 3", "steps: as written"))
    assert [len(each.select("img")) for each in split.select(".screens")] == [1, 1]
    assert "Not yet ruled on" in words(design)


def test_stale_disputed_and_orphaned_labels_give_no_ruling(mixed, report):
    page = report(mixed)
    assert {each.h3.text: words(each.select_one(".ruling")) for each in page.select("article")} == {
        "Real one": "Unproven Real",
        "Wrong one": "Unproven Not a bug",
        "Unsure one": "Unproven Unsure",
        "Disputed one": "Disputed among the trustees",
        "Stale one": "Stale: to be ruled on again",
    }
    assert not [number for number in (4, 5, 6) if f"Note {number}" in page.text]


def test_a_proof_that_came_without_its_captures_is_still_shown(contest, cli, prove, report, tmp_path):
    copy = shutil.copytree(contest, tmp_path / "copy")
    cli("label", contest, "run-1/F2", "real")
    prove(contest, "run-1/F2", shows="bug")
    cli("export", contest, "-o", tmp_path / "labels.csv")
    cli("import", copy, tmp_path / "labels.csv")
    assert "No screenshot" in words(report(copy).select_one(".proof"))


def test_a_lone_run_with_no_findings_has_a_report(tmp_path, report):
    write_log(tmp_path / "run", "Nothing to say.")
    assert "Nothing is labelled yet" in report(tmp_path / "run").text


def test_the_published_contest_has_its_published_nets(shared, cli, report, tmp_path):
    contest = shutil.copytree(shared / "cases/published-contest", tmp_path / "published")
    cli("import", contest, shared / "cases/published-contest.labels.csv")
    page = report(contest, "--include-identities")
    assert list(nets(page.select("#standings table")[1]).values()) == ["+10", "0", "0", "−2"]
    assert words(page.select_one(".tile")) == "13 real bugs"


def test_in_chromium_it_loads_nothing_and_evidence_stays_text(contest, cli, prove, report, tmp_path):
    path = next(filter(None, map(shutil.which, _BROWSERS)), None) or pytest.skip("Chromium is not installed")
    write_log(contest / "run-1", entry(1, "Plain"), entry(2, HOSTILE, "home", observed=HOSTILE + "W" * 300))
    (contest / "contest.toml").write_text(f"app = '</title>{HOSTILE}'")
    (contest / "identities.json").write_text(json.dumps({"run-1": {"stack": HOSTILE, "driver": HOSTILE}}))
    ballot = {"judge": HOSTILE, "votes": [{"finding": "run-1/F2", "vote": "real", "reason": f"`{HOSTILE}`"}]}
    (contest / "judges" / "hostile.json").write_text(json.dumps(ballot))
    cli("label", contest, "run-1/F2", "real", "--note", HOSTILE)
    prove(contest, "run-1/F2", title=HOSTILE, check=HOSTILE, why=HOSTILE)
    assert not report(contest, "--include-identities").select("script, [onerror]")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_NO_BACKGROUND_TRAFFIC) as browser,
    ):
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert page.inner_text("article h3") == HOSTILE
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert requests == [page.url]


def test_beyond_the_limit_findings_are_told_without_their_screenshots(report, contest, monkeypatch):
    assert "shown for the first" not in words(report(contest))
    monkeypatch.setattr("workbench.exports.report.MOST_PICTURED", 1)
    page = report(contest)
    assert [len(each.select("img")) for each in page.select("article")] == [1, 0]
    assert "Screenshots are shown for the first 1." in words(page)
