"""Times each command, and the longest that the window's thread is held, on inputs of growing size."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import contests
from workbench.base import paths

INPUTS: dict[str, Callable[[Path], Path]] = {
    "sample": partial(contests.multiplied, times=1),
    "10×": partial(contests.multiplied, times=10),
    "100×": partial(contests.multiplied, times=100),
    "5,000-node trees": contests.large_trees,
    "5 MB log": contests.long_log,
    "10,000 findings": contests.many_findings,
}
COMMANDS = {
    "inspect": "inspect {0}",
    "queue": "queue {0}",
    "import": "import {0} {0}.csv",
    "label": "label {0} run-5/F2 not-a-bug",
    "export jsonl": "export {0} --format jsonl -o {0}.jsonl",
    "export report": "export {0} --format report -o {0}.html",
    "audit": "audit {0}",
    "search": "search {0} $0.00",
    "score": "score {0}",
    "compare": "compare {0} run-1 run-2",
    "replay": "replay {0} --run run-3 --device practice",
}


def workbench(*arguments: str) -> bytes:
    return subprocess.run([*paths.own_command(), *arguments], check=True, capture_output=True).stdout


def time_commands(contest: Path) -> dict[str, str]:
    """Every other finding is labelled by the import."""
    waiting = json.loads(workbench("queue", str(contest), "--json"))[::2]
    Path(f"{contest}.csv").write_text("finding,verdict\n" + "".join(f"{each['finding']},real\n" for each in waiting))
    seconds = {}
    for name, command in COMMANDS.items():
        start = time.perf_counter()
        workbench(*(word.format(contest) for word in command.split()))
        seconds[f"`{name}`"] = f"{time.perf_counter() - start:.1f} s"
    return seconds


def main() -> None:
    results = {}
    for name in sys.argv[1:] or INPUTS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["WORKBENCH_HOME"] = f"{scratch}/home"
            contest = INPUTS[name](Path(scratch, "contest"))
            results[name] = time_commands(contest)
            stalls = json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.stalls", contest]))
            results[name] |= {f"window: {task}": f"{ms:.0f} ms" for task, ms in stalls.items()}
    print("| | " + " | ".join(results) + " |\n" + "|---" * (len(results) + 1) + "|")
    for row in next(iter(results.values())):
        print(f"| {row} | " + " | ".join(column[row] for column in results.values()) + " |")


if __name__ == "__main__":
    main()
