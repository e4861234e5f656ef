"""Where an export goes, and what it says of who made the runs."""

import errno
import json
import os

import pytest

from tests.contests import entry, write_log
from tests.labels import exported
from workbench.exports import truth
from workbench.operations.exporting import FORMATS
from workbench.operations.opening import opened


@pytest.fixture
def labelled(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    cli("label", contest, "run-1/F2", "real")
    return contest


def listing(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def text_of(out):
    return b"".join(file.read_bytes() for file in (out, *out.rglob("*")) if file.is_file()).decode(errors="replace")


@pytest.mark.parametrize("form", FORMATS)
def test_a_failed_export_leaves_the_earlier_one(labelled, cli, tmp_path, monkeypatch, form):
    cli("export", labelled, "--format", form, "-o", tmp_path / "out")
    (labelled / "identities.json").write_text('{"run-1": {"stack": "Heron"}}')
    before, make = listing(tmp_path), truth.Progress

    def full_disk(done, total):
        if done == 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return make(done, total)

    monkeypatch.setattr(truth, "Progress", full_disk)
    failed = cli("export", labelled, "--format", form, "-o", tmp_path / "out", "--include-identities", status=1)
    assert "out: No space left" in failed.stderr
    assert listing(tmp_path) == before


def test_an_earlier_export_is_replaced_whole(labelled, cli, tmp_path):
    (tmp_path / "out").mkdir()
    cli("export", labelled, "--format", "bugs", "-o", tmp_path / "out")
    (tmp_path / "out" / ".DS_Store").touch()
    cli("label", labelled, "run-1/F1", "not-a-bug")
    cli("export", labelled, "--format", "bugs", "-o", tmp_path / "out")
    assert [file.name for file in tmp_path.glob("out/*.md")] == ["1-button-hides-labels.md"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["contest", "out"]


@pytest.mark.parametrize("earlier", [True, False])
def test_a_folder_with_anything_else_in_it_is_left_alone(labelled, cli, tmp_path, earlier):
    if earlier:
        cli("export", labelled, "--format", "bugs", "-o", tmp_path / "out")
    (tmp_path / "out" / "images").mkdir(parents=True, exist_ok=True)
    (tmp_path / "out" / "images" / "mine.png").touch()
    before = listing(tmp_path)
    assert "mine.png" in cli("export", labelled, "--format", "bugs", "-o", tmp_path / "out", status=1).stderr
    assert listing(tmp_path) == before


@pytest.mark.parametrize(
    ("form", "out", "cause"),
    [
        *(
            ("jsonl", f"contest/{name}", "part of the contest")
            for name in ("run-1/log.md", "run-1/new.md", "review.db")
        ),
        *(("csv", f"contest/{name}", "part of the contest") for name in ("judges/truth.csv", "run-1/actions.jsonl")),
        ("report", "contest/run-1/page.html", "part of the contest"),
        ("jsonl", "link/run-1/home.describe.json", "part of the contest"),
        ("jsonl", "contest.identities.json", "part of the contest"),
        ("bugs", "contest", "part of the contest"),
        ("bugs", ".", "part of the contest"),
        ("bugs", "contest/tickets", "inside the contest"),
        ("inspect", "link/set.jsonl", "inside the contest"),
        ("csv", "empty", "is a folder"),
        ("csv", "pipe", "not a plain file"),
        ("bugs", "pipe", "not a folder"),
        ("bugs", "empty", "that you are in"),
        ("csv", "absent/out.csv", "no folder"),
    ],
)
def test_a_place_that_would_do_harm_is_refused(labelled, cli, tmp_path, monkeypatch, form, out, cause):
    (labelled / "run-1" / "page.html").write_text("<!doctype html>")
    (tmp_path / "link").symlink_to(labelled)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    before = listing(tmp_path)
    assert cause in cli("export", labelled, "--format", form, "-o", tmp_path / out, status=1).stderr
    assert listing(tmp_path) == before


@pytest.mark.parametrize("name", ["truth.jsonl", "truth.csv", "report.html", "run-1/truth.jsonl"])
def test_a_file_can_be_kept_with_the_contest_without_changing_what_is_read(labelled, cli, name):
    before = cli("inspect", labelled, "--json").stdout
    for _ in range(2):
        cli("export", labelled, "-o", labelled / name)
    assert cli("inspect", labelled, "--json").stdout == before


@pytest.mark.parametrize("form", FORMATS)
def test_identities_come_only_on_request_and_that_unblinds(contest, cli, tmp_path, form):
    write_log(contest / "run-1", entry(1, "Plain"), entry(2, "Heron sees a zero", "home", observed="As aster-2 I see"))
    (contest / "identities.json").write_text(json.dumps({"run-1": {"stack": "Heron", "model": "aster-2"}}))
    cli("label", contest, "run-1/F2", "real")
    for options, shown in (((), False), (("--include-identities",), True)):
        cli("export", contest, "--format", form, "-o", tmp_path / "out", *options)
        assert any(name in text_of(tmp_path / "out") for name in ("Heron", "aster-2")) == shown
        with opened(contest) as desk:
            assert desk.review.unblinded("trustee") == shown


def test_labels_exported_with_identities_import_without_them(labelled, cli, tmp_path):
    (labelled / "identities.json").write_text('{"run-1": {"stack": "Heron", "nudges": 0}}')
    for name in ("out.csv", "out.jsonl"):
        cli("export", labelled, "-o", tmp_path / name, "--include-identities")
        assert json.loads(cli("import", labelled, tmp_path / name, "--json").stdout)["unchanged"] == 2
    assert "identity" not in exported(cli, labelled)[0]


def test_asking_for_identities_that_are_not_there_unblinds_nobody(labelled, cli, tmp_path):
    assert "No identities" in cli("export", labelled, "-o", tmp_path / "out.csv", "--include-identities").stderr
    with opened(labelled) as desk:
        assert not desk.review.unblinded("trustee")


def test_damaged_identities_stop_only_the_export_that_needs_them(labelled, cli, tmp_path):
    (labelled / "identities.json").write_text("{")
    assert len(exported(cli, labelled)) == 2
    failed = cli("export", labelled, "-o", tmp_path / "out.csv", "--include-identities", status=1)
    assert "identities.json" in failed.stderr
