import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.contests import small_contest
from workbench.base import paths

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own settings and labels."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    monkeypatch.setenv("WORKBENCH_REVIEWER", "trustee")
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of real files: `corpus/` and `cases/`."""
    if "WORKBENCH_CORPUS" not in os.environ:
        pytest.skip("WORKBENCH_CORPUS is not set")
    return Path(os.environ["WORKBENCH_CORPUS"])


@pytest.fixture
def cli():
    """Run a command in this process and check its exit status."""
    from click.testing import CliRunner

    from workbench.cli.main import workbench

    def run(*arguments, status=0):
        result = CliRunner().invoke(workbench, [str(each) for each in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def contest(tmp_path):
    return small_contest(tmp_path / "contest")


@pytest.fixture
def sample(tmp_path):
    """A copy of the sample contest."""
    return Path(shutil.copytree(paths.sample(), tmp_path / "sample"))
