import pytest

from tests.evidence.folder_kit import capture, entry, ids, picture, read, write, write_zip
from workbench.base.errors import WorkbenchError
from workbench.evidence import archives
from workbench.evidence.contest import read_contest, read_identities
from workbench.evidence.layout import locate
from workbench.evidence.models import Identity, Rules
from workbench.evidence.runs import read_run


def empty(folder, paths):
    return write(folder, dict.fromkeys(paths.split(), ""))


def run_ids(layout):
    return [run.id for run in layout.runs]


@pytest.mark.parametrize(
    ("paths", "runs"),
    [
        ("run-10/log.md run-2/log.md README.md", "run-2 run-10"),
        ("run-1/log.md source/a.md judges/a.md checks/a.json .git/a.md docs/notes.md screenshots/a.png", "run-1"),
        ("contest.toml runs/alpha/log.md runs/beta/a.png", "alpha beta"),
        ("alpha/notes.md beta/notes.md SUMMARY.md", "alpha beta"),
        ("alpha-logs/log.md beta-logs/log.md report.md", "alpha-logs beta-logs"),
        ("hunt/contest.toml hunt/run-1/log.md hunt.identities.json", "run-1"),
        ("report.md screenshots/a.png", "top"),
        ("README.md screenshots/a.png trees/a.json", "top"),
        ("logs/log.md images/a.png", "top"),
        ("log.md review.db judges/a.json contest.toml login/a.png cart/a.png", "top"),
        ("report.md run1/a.png run2/a.png", "top"),
        ("a.xml", "top"),
    ],
)
def test_runs_are_told_from_other_folders(tmp_path, paths, runs):
    assert run_ids(locate(empty(tmp_path / "top", paths))) == runs.split()


@pytest.mark.parametrize("sign", ["contest.toml", "judges/a.json", "identities.json", "review.db", "run-2/log.md"])
@pytest.mark.parametrize("opened", ["run-1", "run-1/log.md"])
def test_a_run_opens_within_its_contest(tmp_path, sign, opened):
    layout = locate(empty(tmp_path, f"run-1/log.md {sign}") / opened)
    assert (layout.root, layout.focus) == (str(tmp_path), "run-1")


def test_a_folder_that_merely_holds_a_run_is_no_contest(tmp_path):
    layout = locate(empty(tmp_path, "monday/log.md taxes/notes.md") / "monday")
    assert (layout.root, layout.focus) == (str(tmp_path / "monday"), None)


def test_a_report_among_others_has_only_its_own_evidence(tmp_path):
    shots = dict.fromkeys(["shots/a.png", "shots/b.png", "holiday.png", "other/c.png"], picture())
    run = read(write(tmp_path, {"monday.md": entry("shots/a.png"), "tuesday.md": entry("c.png")} | shots) / "monday.md")
    assert (run.id, ids(run), len(run.findings)) == ("monday", ["a", "b"], 1)


def test_a_folders_only_report_opens_as_the_folder_does(tmp_path):
    assert locate(empty(tmp_path, "report.md README.md a.png") / "report.md") == locate(tmp_path)


@pytest.mark.parametrize(
    ("paths", "opened", "cause"),
    [
        ("README.md", "", "no run here"),
        ("a.md", "b.md", "no such file"),
        ("a.pdf", "a.pdf", "not a report"),
        ("a.zip", "a.zip", "not a zip"),
        ("a/contest.toml a/run-1/log.md b/contest.toml b/run-1/log.md", "", r"several contests \(a, b\)"),
    ],
)
def test_what_cannot_be_opened_is_refused_with_its_cause(tmp_path, paths, opened, cause):
    with pytest.raises(WorkbenchError, match=cause):
        locate(empty(tmp_path, paths) / opened)


def test_a_zip_is_unpacked_once_into_the_users_folder(tmp_path, home):
    files = {f"hunt/run-1/{path}": content for path, content in capture("home").items()}
    path = write_zip(tmp_path / "night.zip", files | {"__MACOSX/hunt/._a.png": "x"})
    layout = locate(path)
    assert (layout.name, layout.packed, ids(read(path))) == ("hunt", True, ["home"])
    assert layout.root.startswith(str(home)) and locate(path) == layout
    assert list(tmp_path.iterdir()) == [path]


def test_a_bad_member_of_a_zip_costs_that_member(tmp_path, home):
    path = write_zip(tmp_path / "a.zip", {"log.md": entry("a.png"), "../out.md": "x", "notes.md": "sound bytes"})
    path.write_bytes(path.read_bytes().replace(b"sound", b"wrong"))
    found = {problem.path: problem.message for problem in read_contest(locate(path), []).problems}
    assert "leads outside" in found["../out.md"] and "damaged" in found["notes.md"]
    assert [log.path for log in read(path).logs] == ["log.md"]
    assert not list(home.rglob("out.md"))


def test_a_zip_beyond_the_limit_is_refused_before_it_is_unpacked(tmp_path, home, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(WorkbenchError, match="the limit"):
        locate(write_zip(tmp_path / "a.zip", {"log.md": "x" * 11}))
    assert not list(home.iterdir())


def test_links_out_of_the_contest_are_reported_and_not_read(tmp_path):
    outside = write(tmp_path / "outside", {"log.md": entry("a"), "contest.toml": 'app = "x"', "identities.json": {}})
    root = empty(tmp_path / "hunt", "run-1/log.md")
    for name, target in {"run-2": "", "judges": "", "contest.toml": "contest.toml"}.items():
        (root / name).symlink_to(outside / target)
    (root / "identities.json").symlink_to(outside / "identities.json")
    layout = locate(root)
    contest = read_contest(layout, [read_run(layout.runs[1])])
    assert (contest.rules, contest.runs[0].logs) == (Rules(), ())
    assert [each.path for each in (*contest.problems, *contest.runs[0].problems)] == ["contest.toml", "judges", "run-2"]
    with pytest.raises(WorkbenchError, match="outside"):
        read_identities(layout)


@pytest.mark.parametrize(
    ("text", "rules", "cause"),
    [
        ('\ufeffid = 7\r\nbudget_minutes = "15"\r\nstops = ["Café"]', Rules("7", "", "", 15, ("Café",)), None),
        ('app = "Shop"\nstops = 3', Rules(app="Shop"), "`stops`"),
        ("app = Shop", Rules(), "line 1"),
        ('source = "../elsewhere"', Rules(), "outside"),
    ],
)
def test_a_fault_in_the_rules_costs_as_little_as_it_can(tmp_path, text, rules, cause):
    contest = read_contest(locate(write(tmp_path, {"contest.toml": text, "run-1/log.md": ""})), [])
    assert contest.rules == rules
    assert [cause in problem.message for problem in contest.problems] == [True] * bool(cause)


def test_ballots_are_read_from_the_judges_folder(tmp_path):
    ballot = {"judge": "j", "votes": [{"finding": "run-1/F1", "vote": "real"}]}
    contest = read_contest(locate(write(tmp_path, {"run-1/log.md": "", "judges/j.json": ballot})), [])
    assert [(each.path, len(each.votes)) for each in contest.ballots] == [("judges/j.json", 1)]


@pytest.mark.parametrize("place", ["hunt/identities.json", "hunt.identities.json"])
def test_identities_are_inside_or_beside_the_contest(tmp_path, place):
    layout = locate(empty(tmp_path / "hunt", "run-1/log.md"))
    assert read_identities(layout) == {}
    write(tmp_path, {place: {"Run 1": {"stack": "A", "nudges": "2", "driver": None}}})
    assert read_identities(layout) == {"run-1": Identity("A", nudges=2)}
    write(tmp_path, {place: '```json\n{"run-1": {"nudges": "many"}}\n```\n'})
    with pytest.raises(WorkbenchError, match="For run-1, `nudges`"):
        read_identities(layout)


def test_identities_beside_a_zip_are_read(tmp_path):
    for stack in "AB":
        write(tmp_path / stack, {"hunt.identities.json": {"run-1": {"stack": stack}}})
        layout = locate(write_zip(tmp_path / stack / "hunt.zip", {"run-1/log.md": "x"}))
        assert read_identities(layout) == {"run-1": Identity(stack)}
