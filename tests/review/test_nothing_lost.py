"""With real processes, real kills and a real limit on file size."""

import json
import os
import random
import resource
import signal
import subprocess
import sys

from tests.contests import entry, write_log
from tests.labels import by_finding
from workbench.base import paths
from workbench.operations.opening import opened

# Forks a labeller for each line read, so that 200 of them cost one import of SQLAlchemy.
LABELLERS = """
import itertools, os, sys
from pathlib import Path
import alembic.command, workbench.review.store.connection
from workbench.operations.opening import opened
from workbench.review.statements import Ruling

for life, _ in enumerate(sys.stdin):
    if not (child := os.fork()):
        with opened(Path(sys.argv[1])) as desk:
            os.write(1, b"%d\\n" % os.getpid())
            for number, key in enumerate(itertools.cycle(desk.review.items)):
                desk.label(key, Ruling("real", f"{life}.{number}"))
                os.write(1, f"{life}.{number}\\n".encode())
    os.waitpid(child, 0)
    os.write(1, b"dead\\n")
"""


def test_every_acknowledged_label_survives_200_kills(tmp_path):
    write_log(tmp_path / "run", *(entry(n, f"Finding {n}") for n in range(1, 100)))
    moments, acknowledged = random.Random(8), set()
    command = [sys.executable, "-c", LABELLERS, tmp_path / "run"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as parent:
        for _ in range(200):
            parent.stdin.write("go\n")
            child = int(parent.stdout.readline())
            acknowledged.update(parent.stdout.readline().strip() for _ in range(moments.randrange(3)))
            sum(range(moments.randrange(300_000)))  # Some way into the next write.
            os.kill(child, signal.SIGKILL)
            acknowledged.update(line.strip() for line in iter(parent.stdout.readline, "dead\n"))
    with opened(tmp_path / "run") as desk:
        stored = {json.loads(e.data)["note"] for e in desk.review.ledger.events.values() if e.kind == "label"}
    assert len(acknowledged) > 100
    assert acknowledged <= stored


def test_a_full_disk_refuses_the_label_and_keeps_the_others(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    size = (contest / "review.db").stat().st_size
    done = subprocess.run(
        [*paths.own_command(), "label", contest, "run-1/F2", "real", "--note", "long " * 20_000],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "could not be saved" in done.stderr
    assert list(by_finding(cli, contest)) == ["run-1/F1"]


def test_a_damaged_database_is_kept_and_its_backup_offered(contest, cli):
    cli("label", contest, "run-1/F1", "real")
    cli("label", contest, "run-1/F2", "real")
    assert "not damaged" in cli("restore", contest, status=1).stderr
    (contest / "review.db").write_bytes(b"rubbish")
    assert "workbench restore" in cli("queue", contest, status=1).stderr
    cli("restore", contest)
    assert list(by_finding(cli, contest)) == ["run-1/F1", "run-1/F2"]
    assert [file.read_bytes() for file in contest.glob("review.db.damaged-*")] == [b"rubbish"]
