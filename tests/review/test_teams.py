"""Several trustees on one real PostgreSQL."""

import contextlib
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.contests import entry, small_contest, write_log
from tests.labels import by_finding, exported, queue
from workbench.base.errors import WorkbenchError
from workbench.operations import storage
from workbench.operations.exporting import FORMATS
from workbench.operations.opening import opened
from workbench.review import store
from workbench.review.statements import Ruling
from workbench.review.store import postgres, schema
from workbench.review.store.address import place_of

pytest_plugins = ["tests.postgres"]

# Everything is imported before it says so, and then it waits, so that all the writers start in the same instant.
RACER = """
import sys, alembic.command, workbench.cli.commands.label, workbench.review.store.postgres
from workbench.cli.main import main
print(flush=True), input(), main()
"""


def label(desk, address, verdict="real"):
    desk.label(desk.review.find(address).key, Ruling(verdict))


def test_looking_makes_nothing_and_the_first_label_makes_the_schema(contest, cli, team):
    assert len(queue(cli, contest, "--db", team)) == 4
    with sa.create_engine(place_of(team), poolclass=sa.NullPool).connect() as db:
        assert sa.inspect(db).get_table_names() == []
        cli("label", contest, "run-1/F1", "real", "--db", team)
        context = MigrationContext.configure(db, opts={"version_table": "workbench_version"})
        assert compare_metadata(context, schema.metadata) == []
    assert not (contest / "review.db").exists()


def test_a_race_for_the_first_write_loses_nothing(tmp_path, cli, team):
    findings = ["run-1/F1", "run-1/F2", "run-2/F1", "run-2/F2"]
    with contextlib.ExitStack() as stack:
        racers = []
        for number, finding in enumerate(findings):
            command = [sys.executable, "-c", RACER, "label", small_contest(tmp_path / str(number)), finding, "real"]
            env = os.environ | {"WORKBENCH_REVIEWER": f"trustee-{number}"}
            racer = subprocess.Popen([*command, "--db", team], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
            racers.append(stack.enter_context(racer))
        for racer in racers:
            racer.stdout.readline()
        for racer in racers:
            os.write(racer.stdin.fileno(), b"\n")
        assert [racer.wait() for racer in racers] == [0] * 4
    labels = by_finding(cli, tmp_path / "0", "--db", team)
    assert [labels[finding]["reviewer"] for finding in findings] == [f"trustee-{number}" for number in range(4)]


@pytest.mark.parametrize("moment", ["stored_id", "id_to_write"])
@pytest.mark.parametrize("same_contest", [True, False])
def test_a_first_write_that_is_overtaken_lands_in_its_own_contest(
    tmp_path, cli, team, monkeypatch, moment, same_contest
):
    ours, theirs = small_contest(tmp_path / "ours"), small_contest(tmp_path / "theirs")
    if not same_contest:  # The two share only their first run, from which an id is made.
        shutil.rmtree(theirs / "run-2")
        write_log(theirs / "run-2", entry(1, "Something else"))
    look = getattr(storage, moment)

    def overtaken(*arguments):
        found = look(*arguments)
        monkeypatch.setattr(storage, moment, look)
        cli("label", theirs, "run-1/F2", "real", "--db", team)
        return found

    with opened(ours, team) as desk:
        monkeypatch.setattr(storage, moment, overtaken)
        label(desk, "run-1/F1")
    seen = [set(by_finding(cli, each, "--db", team)) for each in (ours, theirs)]
    assert seen == ([{"run-1/F1", "run-1/F2"}] * 2 if same_contest else [{"run-1/F1"}, {"run-1/F2"}])


@pytest.mark.parametrize("isolation", ["read committed", "serializable"])
def test_concurrent_writers_take_turns(contest, server, team, isolation):
    server.run(f"ALTER DATABASE {sa.make_url(team).database} SET default_transaction_isolation = '{isolation}'")
    together = threading.Barrier(4)

    def count_up(reviewer):
        with opened(contest, team) as desk:
            desk.reviewer = reviewer
            together.wait()
            for _ in range(15):
                desk.write("Count", lambda pen: [pen.set("n", "", pen.review.ledger.latest("n", "", int) + 1)], [b"x"])

    with opened(contest, team) as desk, ThreadPoolExecutor(4) as pool:
        desk.write("Start", lambda pen: [pen.set("n", "", 0)])
        list(pool.map(count_up, "abcd"))
        desk.refresh()
        assert [event.data for event in desk.review.ledger.current("n", "")] == ["60"]


def test_one_database_holds_many_contests(contest, sample, cli, team, tmp_path):
    write_log(tmp_path / "other" / "run-1", entry(1, "Price shows zero", observed="Other words"))
    verdicts = {contest: "real", sample: "not-a-bug", tmp_path / "other": "unsure"}
    for folder, verdict in verdicts.items():
        cli("label", folder, "run-1/F1", verdict, "--db", team)
    verdicts[small_contest(tmp_path / "a colleague’s copy")] = "real"
    for folder, verdict in verdicts.items():
        assert [each["verdict"] for each in exported(cli, folder, "--db", team)] == [verdict]


def test_labels_move_to_the_team_by_export_and_import(contest, cli, team):
    cli("label", contest, "run-1/F1", "real", "--note", "Seen twice")
    alone = exported(cli, contest)
    cli("import", contest, contest.parent / "out.jsonl", "--db", team)
    assert exported(cli, contest, "--db", team) == alone


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg", "postgresql+psycopg2", " PostgreSQL"])
def test_the_usual_spellings_of_a_url_reach_the_same_database(contest, cli, team, scheme):
    cli("label", contest, "run-1/F1", "real", "--db", team.replace("postgresql", scheme, 1))
    assert list(by_finding(cli, contest, "--db", team)) == ["run-1/F1"]


def test_a_database_with_no_encoding_works(contest, cli, server):
    url = server.new_database("ENCODING 'SQL_ASCII' TEMPLATE template0")
    cli("label", contest, "run-1/F1", "real", "--note", "−€0", "--db", url)
    assert exported(cli, contest, "--db", url)[0]["note"] == "−€0"


def test_a_trustee_needs_only_the_documented_grants(contest, cli, server, team):
    cli("label", contest, "run-1/F1", "real", "--db", team)
    with psycopg.connect(team) as db:
        db.execute("CREATE ROLE guest LOGIN PASSWORD 'guest'")
        db.execute("GRANT SELECT, INSERT, UPDATE ON contests, events, blobs, workbench_version TO guest")
    cli("label", contest, "run-1/F2", "real", "--db", server.url(sa.make_url(team).database, "guest", "guest"))
    assert len(exported(cli, contest, "--db", team)) == 2


def test_a_password_may_be_typed_as_it_is(contest, cli, server, team):
    server.run("CREATE ROLE odd SUPERUSER LOGIN PASSWORD 'p@ss/w:rd#?'")
    url = server.url(sa.make_url(team).database, "odd", "p@ss/w:rd#?")
    assert "ss/w" not in cli("label", contest, "run-1/F1", "real", "--db", url).output


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://team:hunter2@/postgres?host={folder}", "Check the user's name and the password"),
        ("postgresql:///postgres?host={folder}&user=team&password=hunter2", "password authentication failed"),
        ("postgresql://team:{password}@/absent?host={folder}", "createdb"),
        ("postgresql://team:hunter2@/postgres?host={folder}/nobody-here", "server is running"),
        ("postgresql:///postgres?host={folder}&password=a@hunter2", "%40"),
        ("postgresql://team:hunter2/postgres?host={folder}", "such as"),
        ("postgresql:/team:hunter2@/postgres?host={folder}", "such as"),
        ("host={folder} password=hunter2", "such as"),
        ("mysql://team:hunter2@/labels", "such as"),
        ("sqlite://", "such as"),
    ],
)
def test_a_database_out_of_reach_gives_one_message_without_the_password(contest, cli, server, url, cause):
    url = url.format(folder=server.folder, password=server.password)
    message = cli("label", contest, "run-1/F1", "real", "--db", url, status=1).output
    assert cause in message
    assert message.count("\n") == 1
    assert "hunter2" not in message and server.password not in message


def test_a_missing_driver_is_named(contest, cli, team, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, postgres.__name__)
    monkeypatch.delattr(store, "postgres")
    assert "[postgres]" in cli("queue", contest, "--db", team, status=1).stderr


def test_the_password_reaches_no_message_setting_or_export(sample, cli, server, team, home, tmp_path):
    said = cli("label", sample, "run-5/F1", "real", "--db", team).output
    for form in FORMATS:
        said += cli("export", sample, "--format", form, "-o", tmp_path / form, "--json", "--db", team).output
    assert server.password not in said
    files = [path for folder in (home, tmp_path) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if server.password.encode() in path.read_bytes()] == []


def test_work_goes_on_after_the_server_has_been_away(contest, server, team):
    with opened(contest, team) as desk:
        label(desk, "run-1/F1")
        with server.stopped(), pytest.raises(WorkbenchError, match="server is running"):
            label(desk, "run-1/F2")
        assert not desk.review.find("run-1/F2").label
        label(desk, "run-2/F1")
        assert len(desk.review.queue()) == 2


def test_a_server_that_hangs_is_given_up_on(contest, server, team, monkeypatch):
    with opened(contest, f"{team}&connect_timeout=2") as desk:
        label(desk, "run-1/F1")
        with monkeypatch.context() as patch, server.hung(), pytest.raises(WorkbenchError, match="server is running"):
            patch.setattr(postgres, "SILENCE", 0.1)
            desk.refresh()
        label(desk, "run-1/F2")
        assert len(desk.review.queue()) == 2


def test_a_writer_that_never_finishes_is_not_waited_for(contest, team, monkeypatch):
    monkeypatch.setattr(postgres, "PATIENCE", 0.1)
    with opened(contest, team) as desk, psycopg.connect(team) as stuck:
        label(desk, "run-1/F1")
        stuck.execute("UPDATE contests SET length = length")
        with pytest.raises(WorkbenchError, match="in the middle of writing"):
            label(desk, "run-1/F2")
