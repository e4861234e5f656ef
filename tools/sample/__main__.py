import shutil
import tempfile
from pathlib import Path

from tools.sample.contest import make
from workbench.base import paths

with tempfile.TemporaryDirectory() as scratch:
    make(Path(scratch))
    shutil.rmtree(paths.sample())
    shutil.copytree(scratch, paths.sample(), copy_function=shutil.copyfile)
paths.sample().chmod(0o755)
