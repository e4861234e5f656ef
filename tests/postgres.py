"""A real PostgreSQL for the tests, on a Unix socket of its own. Name this module in `pytest_plugins`."""

import contextlib
import glob
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

_PLACES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
    "/opt/local/lib/postgresql*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
)


def programs():
    """The folder of the server's programs, which Debian and Homebrew keep off the PATH."""
    folders = [*os.get_exec_path(), *(each for place in _PLACES for each in sorted(glob.glob(place), reverse=True))]
    if server := shutil.which("postgres", path=os.pathsep.join(folders)):
        return Path(server).resolve().parent
    if sys.platform == "darwin":
        pytest.skip("PostgreSQL is not installed: brew install postgresql")
    pytest.fail("PostgreSQL is not installed: sh packaging/system-packages.sh test")


class Server:
    password = "s3cret-w0rd"

    def __init__(self, folder):
        self.folder, self._programs, self._as = folder, programs(), {}
        (folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # It refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self._as = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        self._run("initdb", "-U", "team", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-sync")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        done = subprocess.run(command, cwd=self.folder, env={"LC_ALL": "C"}, capture_output=True, **self._as)
        assert done.returncode == 0, done.stderr

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-k {self.folder} -p 5432 -c listen_addresses= -c fsync=off")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "fast")

    def url(self, database, user="team", password=password):
        return f"postgresql://{user}:{password}@/{database}?host={self.folder}&port=5432"

    def run(self, sql):
        with psycopg.connect(self.url("postgres"), autocommit=True) as db:
            cursor = db.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def new_database(self, options=""):
        self.run(f"CREATE DATABASE {(name := f'team_{uuid.uuid4().hex}')} {options}")
        return self.url(name)

    @contextlib.contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextlib.contextmanager
    def hung(self):
        """Connections stay open, and nothing answers."""
        clients = self.run("SELECT pid FROM pg_stat_activity WHERE datname LIKE 'team%' AND usename IS NOT NULL")
        first = int((self.folder / "data" / "postmaster.pid").read_text().split()[0])
        with contextlib.ExitStack() as waking:
            for pid in (first, *(pid for (pid,) in clients)):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGSTOP)
                    waking.callback(os.kill, pid, signal.SIGCONT)
            yield


@pytest.fixture(scope="session")
def server():
    # Not pytest's folder: another user cannot enter that, and on macOS its path is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="postgres-", dir="/tmp") as folder:
        server = Server(Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture
def team(server):
    """The URL of an empty database."""
    return server.new_database()
