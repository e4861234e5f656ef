"""Where the workbench keeps the user's data, and where its own files are."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A checkout has resources/ and sample_runs/ beside the package; a wheel carries them inside it.
_SHIPPED = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent


def home() -> Path:
    """The folder for settings, caches and labels that cannot be kept with their contest. It may not exist yet."""
    if chosen := os.environ.get("WORKBENCH_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("evidence-workbench")


def resource(name: str) -> Path:
    return _SHIPPED / "resources" / name


def sample() -> Path:
    return _SHIPPED / "sample_runs"


def own_command() -> list[str]:
    """The command line that starts another workbench process."""
    # -P keeps the working folder, which may be someone else's contest, off the import path.
    return [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "workbench"]
