import json
import subprocess

import pytest

from tests.judging.wire import MODEL, serving
from workbench.base import paths


@pytest.fixture(autouse=True)
def wire(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


@pytest.fixture
def judge(cli, contest):
    """Run the panel with consent given, and return its JSON."""

    def run(*more, status=0, cap="50", models=(MODEL,), path=contest):
        seats = [word for model in models for word in ("--model", model)]
        result = cli("judge", path, *seats, "--yes", "--cap", cap, "--json", *more, status=status)
        return json.loads(result.stdout) if result.stdout else result.stderr

    return run


@pytest.fixture
def ballot(contest):
    return lambda name=f"{MODEL}-seat-1": json.loads((contest / "judges" / f"{name}.json").read_text())


@pytest.fixture
def start(contest):
    """Start the panel as a process of its own, which a test can signal."""
    started = []

    def run(*more):
        command = [*paths.own_command(), "judge", contest, "--model", MODEL, "--yes", "--cap", "50", *more]
        started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "app"
    (folder / "screens").mkdir(parents=True)
    (folder / "screens" / "Price.tsx").write_text("const price = 0;\nexport default price;\n")
    (folder / "main.ts").write_text("start();\n")
    return folder
