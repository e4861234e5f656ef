import csv
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.contests import entry, small_contest, write_log
from tests.labels import by_finding, exported, queue
from workbench.base.files import decode
from workbench.evidence.models import Finding
from workbench.evidence.screen import Rect
from workbench.exports.reading import read_records
from workbench.operations.opening import opened
from workbench.review import events
from workbench.review.records import Record
from workbench.review.statements import Correction, Ruling, Spot

NOTE = '=1+1, "quoted"; <b>ü\N{LINE SEPARATOR}\n  second line'


@pytest.fixture
def fresh(tmp_path):
    return small_contest(tmp_path / "fresh")


def imported(cli, contest, text, status=0):
    file = contest.parent / "labels.csv"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return cli("import", contest, file, status=status)


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_imports_again_without_loss(contest, fresh, cli, tmp_path, form):
    with opened(contest) as desk:
        one, two, three, four = desk.review.items
        (added,) = desk.write("Add", lambda pen: [pen.add_finding(Finding("run-2", "", "Missed"), "Missed")])
        desk.label(one, Ruling("real", NOTE, "blocking", spot=Spot("home", Rect(1, 2, 3, 4), "Buy"), votes_shown=True))
        desk.label(two, Ruling("not-a-bug", "-1", reason="misread"))
        desk.label(four, Ruling("unsure", "'=kept"))
        desk.label(added.subject, Ruling("real"))
        desk.write("Link", lambda pen: [*pen.same_bug([one, four]), pen.set("correction", two, Correction("open"))])
        desk.write("Family", lambda pen: pen.same_family([one, three, added.subject]))
    out = tmp_path / f"truth.{form}"
    cli("export", contest, "--format", form, "-o", out)
    assert json.loads(cli("import", fresh, out, "--json").stdout)["new"] == 4
    assert exported(cli, fresh) == exported(cli, contest)
    assert json.loads(cli("import", fresh, out, "--json").stdout)["new"] == 0


def test_no_cell_is_a_formula(contest, cli, tmp_path):
    cli("label", contest, "run-1/F1", "real", "--note", "=HYPERLINK(1)")
    cli("export", contest, "-o", tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["finding"], row["note"], row["stale"]) == ("run-1/F1", "'=HYPERLINK(1)", "false")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_imports_as_it_was_saved(contest, cli, encoding):
    text = "Finding;Verdict;Bug;Family;Severity;Note\r\n;;;;;\r\nRun-1/f1;Real bug;zero;dates;Blocker;café\r\n"
    imported(cli, contest, (text + "run-1/F2;FALSE;;;;\r\n").encode(encoding))
    one, two = exported(cli, contest)
    assert [one[name] for name in ("verdict", "bug", "family", "severity", "note")] == [
        *("real", "zero", "dates", "blocking", "café")
    ]
    assert two["verdict"] == "not-a-bug"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run-9/F1,real", "run-9/F1"),
        ("run-1/F2,banana", "banana"),
        ("run-1/F1,unsure", "line 2"),
        ("run-1/F2,", "verdict"),
    ],
)
def test_one_bad_line_imports_nothing(contest, cli, line, cause):
    message = imported(cli, contest, f"finding,verdict\nrun-1/F1,real\n{line}\n", status=1).stderr
    assert all(part in message for part in ("labels.csv", "line 3", cause))
    assert not (contest / "review.db").exists()


def test_a_colleagues_disagreement_is_a_dispute_and_their_change_of_mind_ends_it(contest, fresh, cli, monkeypatch):
    cli("label", contest, "run-1/F1", "real")
    monkeypatch.setenv("WORKBENCH_REVIEWER", "colleague")
    for verdict, group in (("not-a-bug", "disputed"), ("real", None)):
        cli("label", fresh, "run-1/F1", verdict)
        exported(cli, fresh)
        cli("import", contest, fresh.parent / "out.jsonl")
        assert queue(cli, contest).get("run-1/F1") == group
        assert {each["reviewer"] for each in exported(cli, contest)} == {"trustee", "colleague"}


def test_an_import_follows_the_finding_and_not_its_address(contest, fresh, cli):
    cli("label", contest, "run-1/F1", "real")
    cli("label", contest, "run-1/F2", "unsure")
    exported(cli, contest)
    write_log(fresh / "run-1", entry(1, "Something else"), entry(2, "Price shows zero", "home"))
    (fresh / "run-1").rename(fresh / "run-7")
    cli("import", fresh, contest.parent / "out.jsonl")
    assert {name: each["verdict"] for name, each in by_finding(cli, fresh).items()} == {
        "run-7/F2": "real",
        None: "unsure",
    }


def test_an_export_of_another_contest_is_refused(contest, sample, cli):
    cli("label", contest, "run-1/F1", "real")
    exported(cli, contest)
    assert "another" in cli("import", sample, contest.parent / "out.jsonl", status=1).stderr


def test_an_export_edited_in_a_spreadsheet_changes_the_label(contest, cli, tmp_path):
    cli("label", contest, "run-1/F1", "real")
    cli("export", contest, "-o", tmp_path / "out.csv")
    imported(
        cli, contest, (tmp_path / "out.csv").read_bytes().replace(b",real,", b",unsure,").replace(b"false", b"FALSE")
    )
    assert [each["verdict"] for each in exported(cli, contest)] == ["unsure"]


def test_provisional_votes_never_become_labels(contest, fresh, cli):
    assert exported(cli, contest, "--include-provisional")
    cli("import", fresh, contest.parent / "out.jsonl")
    assert exported(cli, fresh) == []


def test_an_undone_import_can_be_imported_again(contest, fresh, cli, tmp_path):
    cli("label", contest, "run-1/F1", "real")
    exported(cli, contest)
    file = shutil.copy(tmp_path / "out.jsonl", tmp_path / "theirs.jsonl")
    cli("import", fresh, file)
    with opened(fresh) as desk:
        desk.undo()
    assert exported(cli, fresh) == []
    cli("import", fresh, file)
    assert list(by_finding(cli, fresh)) == ["run-1/F1"]


def test_an_export_from_the_future_is_refused(contest, cli):
    assert "newer" in imported(cli, contest, '{"version": 2, "finding": "run-1/F1", "verdict": "real"}', 1).stderr


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(note=st.text(st.sampled_from("=+-@'\",;_x0AD \t\r\n\0\x85\ufeff\u2028é#`")))
@example(note="_x000D\r _x000D_ \r\n")
@example(note="long " * 40_000)
def test_any_note_is_text_in_a_spreadsheet_and_imports_unchanged(contest, cli, tmp_path, note):
    with opened(contest) as desk:
        desk.write("Label", lambda pen: [pen.label(desk.review.find("run-1/F1").key, Ruling("real", note))])
    cli("export", contest, "-o", tmp_path / "out.csv")
    ((_, record),) = read_records(decode((tmp_path / "out.csv").read_bytes()))
    assert record.note == note
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@\t\r"))]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda records: json.dumps(records, indent=2),
        lambda records: "# Our labels\n" + "\n".join(json.dumps(each, indent=1) for each in records),
        lambda records: "```json\n" + "\n".join(map(json.dumps, records)) + "\n```\n",
        lambda records: "\n".join(json.dumps(each | {"version": 1.0, "note": None, "bug": None}) for each in records),
        lambda records: json.dumps([each | {"time": "2027-01-02 15:30:00+0530"} for each in records]),
    ],
)
def test_json_imports_as_other_tools_write_it(contest, fresh, cli, monkeypatch, rewrite):
    monkeypatch.setattr(events, "now", lambda: "2027-01-02T10:00:00.000+00:00")
    cli("label", contest, "run-1/F1", "real")
    cli("label", contest, "run-1/F2", "unsure")
    records = exported(cli, contest)
    imported(cli, fresh, rewrite(records))
    assert exported(cli, fresh) == records


@pytest.mark.parametrize(
    ("change", "cause"), [({"time": "1/2/27"}, "1/2/27"), ({"id": "two words"}, "id"), ({"note": "\ud800"}, "JSON")]
)
def test_a_damaged_record_is_refused_by_its_line(contest, fresh, cli, change, cause):
    cli("label", contest, "run-1/F1", "real")
    (record,) = exported(cli, contest)
    message = imported(cli, fresh, f"{json.dumps(record)}\n\n{json.dumps(record | change)}\n", status=1).stderr
    assert "line 3" in message and cause in message


def test_a_spreadsheet_may_have_columns_of_its_own(contest, cli):
    imported(cli, contest, "id,finding,verdict,evidence,time\n1,run-1/F1,real,see home.png,Tuesday\n")
    assert list(by_finding(cli, contest)) == ["run-1/F1"]


def test_every_field_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "exports.md").read_text(encoding="utf-8")
    assert [name for name in Record.__struct_fields__ if f"`{name}`" not in manual] == []


def test_a_copied_row_never_changes_the_finding_that_it_was_copied_from(contest, cli, tmp_path):
    cli("label", contest, "run-1/F1", "real")
    cli("export", contest, "-o", tmp_path / "out.csv")
    header, row = (tmp_path / "out.csv").read_text().splitlines()
    copy = row.replace("run-1/F1,real", "run-2/F1,not-a-bug")
    assert "copy of line 2" in imported(cli, contest, f"{header}\n{row}\n{copy}\n", status=1).stderr
    assert "never on run-2/F1" in imported(cli, contest, f"{header}\n{copy}\n", status=1).stderr
    for verdict in ("unsure", "not-a-bug"):
        imported(cli, contest, f"{header}\n{row.replace(',real,', f',{verdict},')}\n")
        assert [each["verdict"] for each in exported(cli, contest)] == [verdict]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_a_link_to_an_unlabelled_finding_travels(contest, fresh, cli, tmp_path, form):
    with opened(contest) as desk:
        one, *_, four = desk.review.items
        desk.label(one, Ruling("real"))
        desk.write("Link", lambda pen: pen.same_bug([one, four]))
    cli("export", contest, "-o", tmp_path / f"truth.{form}")
    cli("import", fresh, tmp_path / f"truth.{form}")
    assert json.loads(cli("score", fresh, "--json").stdout)["bugs"] == 1
