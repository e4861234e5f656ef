"""Which build of the app a check ran against."""

import os
import subprocess
from pathlib import Path

from msgspec import Struct


class Build(Struct, frozen=True):
    commit: str
    changed: bool  # The source had changes that were not committed.


def read_build(source: Path) -> Build | None:
    """The state of the git checkout that holds the app's source; None if it is not in one."""
    # The checkout may have come with a contest, and these are the settings by which one can make git run a command.
    settings = {"core.fsmonitor": "false", "core.hooksPath": os.devnull}

    def git(*arguments: str) -> str:
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "GIT_CONFIG_COUNT": str(len(settings))}
        for index, (key, value) in enumerate(settings.items()):
            env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        done = subprocess.run(["git", "-C", source, *arguments], env=env, capture_output=True, timeout=20, check=True)
        return os.fsdecode(done.stdout)

    try:
        names = git("config", "--list", "--name-only", "--null").split("\0")
        settings |= {name: "" for name in names if name.startswith("filter.")}
        commit = git("rev-parse", "--verify", "HEAD").strip()
        return Build(commit, bool(git("status", "--porcelain", "--ignore-submodules", "--", ".")))
    except (OSError, subprocess.SubprocessError):
        return None
