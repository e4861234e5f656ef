"""Puts the contest together from the recorded hunts and the texts in `script/`.

In those texts `{home-2 cash}` stands for the text of that element in that capture, and `{game.py: some code}` for
`game.py:LINE`, so that no figure or line number can drift from the app.
"""

import json
import re
import shutil
import tomllib
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tools.sample.hunts import HUNTS, record
from workbench import practice
from workbench.devices import open_device
from workbench.evidence.trees import parse_tree

SCRIPT = Path(__file__).with_name("script")
APP = Path(practice.__file__).parent
FIRST_START = datetime(2026, 11, 14, 9, tzinfo=UTC)


def make(folder: Path) -> None:
    for name in ("README.md", "contest.toml", "identities.json"):
        shutil.copyfile(SCRIPT / name, folder / name)
    for run, identity in json.loads((SCRIPT / "identities.json").read_bytes()).items():
        with closing(open_device("practice")) as device:
            if earlier := identity["inherits_from"]:
                device.restore_data(folder / f".{earlier}")
            record(HUNTS[run], device, folder / run, FIRST_START + timedelta(minutes=25 * identity["position"]))
            device.save_data(folder / f".{run}")
        log = fill((SCRIPT / f"{run}.md").read_text("utf-8"), folder / run)
        (folder / run / "log.md").write_text(log, "utf-8")
    for run in HUNTS:
        shutil.rmtree(folder / f".{run}")
    write_ballots(folder)


def fill(text: str, run: Path) -> str:
    def element(match: re.Match[str]) -> str:
        tree = parse_tree((run / f"{match[1]}.describe.json").read_bytes())
        [node] = [node for node in tree.nodes if node.identifier == match[2]]
        return node.value or node.label

    def line(match: re.Match[str]) -> str:
        name, code = match.groups()
        lines = (APP / name).read_text("utf-8").splitlines()
        [number] = [number for number, each in enumerate(lines, 1) if code in each]
        copy = run.parent / "source" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(APP / name, copy)
        return f"{name}:{number}"

    return re.sub(r"\{([\w/.]+): (.+?)\}", line, re.sub(r"\{([\w-]+) ([\w-]+)\}", element, text))


def write_ballots(folder: Path) -> None:
    script = tomllib.loads((SCRIPT / "ballots.toml").read_text("utf-8"))
    (folder / "judges").mkdir()
    for seat, judge in enumerate(script["judges"]):
        votes = []
        for finding, panel in script["votes"].items():
            vote, method, reason = panel.strip().splitlines()[seat].split(maxsplit=2)
            reason = fill(reason, folder / finding.partition("/")[0])
            votes.append({"finding": finding, "vote": vote, "method": method, "reason": reason})
        ballot = json.dumps(judge | {"votes": votes}, indent=2, ensure_ascii=False)
        (folder / "judges" / f"{judge['judge']}.json").write_text(ballot + "\n", "utf-8")
