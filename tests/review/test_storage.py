import contextlib
import errno
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.contests import entry, small_contest, write_capture, write_log
from tests.labels import by_finding
from workbench.base import paths
from workbench.operations.opening import opened
from workbench.review.statements import Ruling
from workbench.review.store import schema


def listing(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_looking_writes_nothing(contest, cli):
    for _ in range(2):
        before = listing(contest)
        cli("inspect", contest)
        cli("queue", contest)
        by_finding(cli, contest)
        assert listing(contest) == before
        cli("label", contest, "run-1/F1", "real")
    assert [path.name for path in contest.glob("*review*")] == ["review.db"]


def test_getting_ready_to_write_writes_nothing(contest, cli):
    for _ in ("without a store", "with one"):
        before = listing(contest)
        with opened(contest) as desk:
            desk.database.prepare()
        assert listing(contest) == before
        cli("label", contest, "run-1/F1", "real")


def test_the_folder_is_synced_once_the_journal_has_gone_and_need_not_be_able_to(contest, cli, monkeypatch):
    journals = []

    def refuse(descriptor):
        if os.path.samestat(os.fstat(descriptor), contest.stat()):
            journals.append((contest / "review.db-journal").exists())
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", refuse)
    cli("label", contest, "run-1/F1", "real")
    assert (journals, list(by_finding(cli, contest))) == ([False], ["run-1/F1"])


def test_the_migrations_make_the_schema(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    with sa.create_engine(f"sqlite:///{contest}/review.db", poolclass=sa.NullPool).connect() as db:
        context = MigrationContext.configure(db, opts={"version_table": "workbench_version"})
        assert compare_metadata(context, schema.metadata) == []


def test_one_run_of_a_contest_shares_its_labels(contest, cli):
    cli("label", contest / "run-1", "F2", "real")
    assert list(by_finding(cli, contest)) == ["run-1/F2"]


def test_the_sample_keeps_its_labels_in_user_data(cli, home):
    before = listing(paths.sample())
    assert str(home) in cli("label", paths.sample(), "run-5/F2", "not-a-bug").output
    assert "run-5/F2" not in cli("queue", paths.sample()).output
    assert listing(paths.sample()) == before


def test_a_read_only_folder_shows_the_labels_that_it_brought_and_later_ones(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    contest.chmod(0o555)
    before = listing(contest)
    cli("label", contest, "run-1/F2", "unsure")
    assert list(by_finding(cli, contest)) == ["run-1/F1", "run-1/F2"]
    assert listing(contest) == before


def test_labels_stay_when_a_read_only_folder_becomes_writable(contest, cli, tmp_path):
    contest.chmod(0o555)
    cli("label", contest, "run-1/F1", "real")
    contest.chmod(0o755)
    cli("label", contest, "run-1/F2", "unsure")
    assert list(by_finding(cli, shutil.copytree(contest, tmp_path / "copy"))) == ["run-1/F1", "run-1/F2"]


def test_a_run_reviewed_alone_brings_its_labels_into_a_contest(contest, cli, tmp_path):
    write_log(tmp_path / "night", entry(1, "Found alone"))
    cli("label", tmp_path / "night", "F1", "real")
    (tmp_path / "night").rename(contest / "run-3")
    assert list(by_finding(cli, contest)) == ["run-3/F1"]


def test_a_zip_keeps_its_labels_when_it_is_renamed(contest, cli, tmp_path):
    archive = tmp_path / "night.zip"
    shutil.make_archive(tmp_path / "night", "zip", contest)
    cli("label", archive, "run-1/F1", "real")
    assert list(by_finding(cli, archive.rename(tmp_path / "other.zip"))) == ["run-1/F1"]


def test_a_link_named_review_db_is_not_written_through(contest, cli, tmp_path):
    (contest / "review.db").symlink_to(tmp_path / "outside.db")
    cli("label", contest, "run-1/F1", "real")
    assert not (tmp_path / "outside.db").exists()
    assert list(by_finding(cli, contest)) == ["run-1/F1"]


def test_one_database_tells_contests_apart_by_content(contest, cli, tmp_path):
    db = ("--db", f"sqlite:///{tmp_path}/team.db")
    write_log(tmp_path / "other" / "run-1", entry(1, "Price shows zero", observed="Other words"))
    cli("label", contest, "run-1/F1", "real", *db)
    cli("label", tmp_path / "other", "run-1/F1", "unsure", *db)
    copy = small_contest(tmp_path / "copy")
    write_log(copy / "run-0", entry(1, "Came later"))
    assert by_finding(cli, copy, *db)["run-1/F1"]["verdict"] == "real"
    assert [each["verdict"] for each in by_finding(cli, tmp_path / "other", *db).values()] == ["unsure"]


def test_folders_with_odd_names_take_labels(tmp_path, cli):
    contest = small_contest(tmp_path / "50% off? #1 ü")
    cli("label", contest, "run-1/F1", "real")
    assert list(by_finding(cli, contest)) == ["run-1/F1"]
    assert (contest / "review.db").exists()


@pytest.mark.parametrize("keep", [0, 100, 5000])
def test_a_damaged_database_is_refused_and_left_alone(contest, cli, keep):
    cli("label", contest, "run-1/F1", "real")
    damaged = (contest / "review.db").read_bytes()[:keep]
    (contest / "review.db").write_bytes(damaged)
    assert "damaged" in cli("label", contest, "run-1/F2", "real", status=1).stderr
    assert (contest / "review.db").read_bytes() == damaged


def test_a_database_from_a_newer_version_is_refused(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    with contextlib.closing(sqlite3.connect(contest / "review.db")) as db, db:
        db.execute("UPDATE workbench_version SET version_num = '99'")
    assert "newer" in cli("queue", contest, status=1).stderr


def test_first_writes_from_several_processes_all_land(contest, cli):
    findings = ["run-1/F1", "run-1/F2", "run-2/F1", "run-2/F2"]
    command = [*paths.own_command(), "label", contest]
    writers = [subprocess.Popen([*command, finding, "real"], stdout=subprocess.DEVNULL) for finding in findings]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert list(by_finding(cli, contest)) == findings


def test_a_journal_that_names_another_file_is_refused(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    (contest / "review.db-journal").write_bytes(b"elsewhere" + bytes.fromhex("d9d505f920a163d7"))
    assert "review.db-journal" in cli("queue", contest, status=1).stderr


def test_reports_in_one_folder_keep_their_labels_apart(tmp_path, cli):
    (tmp_path / "reports").mkdir()
    reports = {tmp_path / "reports" / "alpha.md": "real", tmp_path / "reports" / "beta.md": "not-a-bug"}
    for report in reports:
        report.write_text(entry(1, "Same title", observed=report.stem))
    for report, verdict in reports.items():
        cli("label", report, "F1", verdict)
    for report, verdict in reports.items():
        assert [each["verdict"] for each in by_finding(cli, report).values()] == [verdict]


def test_zips_that_share_a_run_are_two_contests_and_unpacking_keeps_the_labels(contest, cli, tmp_path):
    first = Path(shutil.make_archive(tmp_path / "first", "zip", contest))
    cli("label", first, "run-2/F1", "real")
    write_capture(contest / "run-2", "extra", 9)
    write_log(contest / "run-2", entry(1, "Days skip weekends", observed="Another night"))
    second = Path(shutil.make_archive(tmp_path / "second", "zip", contest))
    cli("label", second, "run-2/F1", "unsure")
    shutil.unpack_archive(first, tmp_path / "unpacked")
    for path, verdict in ((first, "real"), (second, "unsure"), (tmp_path / "unpacked", "real")):
        assert [(each["verdict"], each["stale"]) for each in by_finding(cli, path).values()] == [(verdict, False)]


def test_runs_reviewed_alone_under_one_name_keep_their_labels(tmp_path, cli):
    (tmp_path / "contest").mkdir()
    for name in ("run-1", "run-2"):
        write_log(tmp_path / name / "output", entry(1, f"Found by {name}"))
        cli("label", tmp_path / name / "output", "F1", "real")
        (tmp_path / name / "output").rename(tmp_path / "contest" / name)
    assert list(by_finding(cli, tmp_path / "contest")) == ["run-1/F1", "run-2/F1"]


def test_a_database_replaced_while_open_gets_its_labels_back(contest, cli, tmp_path):
    theirs = small_contest(tmp_path / "theirs")
    for _ in range(5):
        cli("label", theirs, "run-2/F1", "real")
    with opened(contest) as desk:
        one, two, *_ = desk.review.items
        desk.label(one, Ruling("real"))
        shutil.copy(theirs / "review.db", contest)
        desk.label(two, Ruling("real"))
    assert list(by_finding(cli, contest)) == ["run-1/F1", "run-1/F2", "run-2/F1"]
