# PyInstaller's recipe for dist/workbench/ on Linux, and for dist/Evidence Workbench.app on macOS. Run `make app`.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

project = Path(SPECPATH).parent
icon = str(project / "packaging" / "evidence-workbench.png")

analysis = Analysis(
    [str(project / "workbench" / "__main__.py")],
    pathex=[str(project)],
    # Commands, features and drivers are imported by name.
    hiddenimports=[*collect_submodules("workbench"), "psycopg", *collect_submodules("keyring.backends")],
    datas=[
        (str(project / "resources"), "workbench/_data/resources"),
        (str(project / "sample_runs"), "workbench/_data/sample_runs"),
        *collect_data_files("workbench.practice"),
        # Alembic reads its migrations as files.
        *collect_data_files("workbench.review.store", include_py_files=True, includes=["migrations/**/*.py"]),
        *copy_metadata("evidence-workbench"),
        *copy_metadata("keyring"),
    ],
    # Libraries that the tests install, and that ours would import if they were there.
    excludes=["IPython", "matplotlib", "mypy", "pandas", "pyarrow", "pytest", "scipy", "sklearn", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="workbench", console=sys.platform != "darwin")
folder = COLLECT(program, analysis.binaries, analysis.datas, name="workbench")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Evidence Workbench.app",
        icon=icon,
        bundle_identifier="evidence-workbench",
        version=version("evidence-workbench"),
        info_plist={"NSHighResolutionCapable": True},
    )
