"""Larger contests made from the sample, and inputs that are large in one way each."""

import json
import shutil
from pathlib import Path

from workbench.base import paths

ENTRY = (
    "## F{0}: The price of stock {0} looks wrong\n\n**Observed:** Stock {0} shows ${0}.00 in `home.webp`.{1}\n"
    "**Hypothesis:** A stale lookup.\n**Verification:** re-observe: it is still there.\n**Verdict:** Confirmed\n\n"
)


def multiplied(folder: Path, times: int) -> Path:
    """The sample with its six runs, and the votes on them, repeated."""
    shutil.copytree(paths.sample(), folder)
    for number in range(7, 6 * times + 1):
        shutil.copytree(folder / f"run-{(number - 1) % 6 + 1}", folder / f"run-{number}")

    def repeat(name: str, copy: int) -> str:
        run, slash, finding = name.partition("/")
        return f"run-{int(run[4:]) + 6 * copy}{slash}{finding}"

    for file in (folder / "judges").glob("*.json"):
        ballot = json.loads(file.read_text())
        votes = ballot["votes"]
        ballot["votes"] = [v | {"finding": repeat(v["finding"], copy)} for copy in range(times) for v in votes]
        ballot["ranking"] = [repeat(run, copy) for run in ballot["ranking"] for copy in range(times)]
        file.write_text(json.dumps(ballot))
    known = json.loads((folder / "identities.json").read_text())
    identities = {repeat(run, copy): identity for copy in range(times) for run, identity in known.items()}
    (folder / "identities.json").write_text(json.dumps(identities))
    return folder


def _with_log(folder: Path, findings: int, padding: str) -> Path:
    multiplied(folder, 1)
    (folder / "run-5" / "log.md").write_text("".join(ENTRY.format(n, padding) for n in range(1, findings + 1)))
    return folder


def many_findings(folder: Path) -> Path:
    return _with_log(folder, 10_000, "")


def long_log(folder: Path) -> Path:
    return _with_log(folder, 1000, "\nI looked at the next row, and it seemed to be in order, so I went on." * 70)


def large_trees(folder: Path) -> Path:
    multiplied(folder, 1)
    for file in (folder / "run-5").glob("*.describe.json"):
        nodes = json.loads(file.read_text())
        frames = ({"x": 20, "y": 1000 + 30 * n, "width": 400, "height": 28} for n in range(5000 - len(nodes)))
        nodes += ({"type": "StaticText", "AXLabel": f"Row {frame['y']}", "frame": frame} for frame in frames)
        file.write_text(json.dumps(nodes))
    for manifest in (folder / "run-5").glob("*.manifest.json"):
        manifest.unlink()
    return folder
