"""Measures replay on the sample: does it repeat, does it survive a shifted layout, and is it quicker than idb's CLI?

Usage: python benchmarks/replay.py [REPEATS]
"""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from workbench.base import paths
from workbench.devices import Device, open_device
from workbench.devices.driver import KEYS
from workbench.evidence.layout import locate
from workbench.evidence.models import Action, Run
from workbench.evidence.runs import read_run
from workbench.replay.guard import Guard
from workbench.replay.player import Replay


def replayed(device: Device, run: Run) -> tuple[Counter[str], float]:
    began, replay = time.perf_counter(), Replay(Guard(device), run)
    for _ in replay.play():
        pass
    return Counter(each.result for each in replay.report().captures), time.perf_counter() - began


def cli_calls(action: Action, app: str, scratch: str) -> Iterator[list[object]]:
    """What an agent would run for one line of the action log."""
    match action:
        case Action(do="capture"):
            yield ["screenshot", f"{scratch}/shot.png"]
            yield ["ui", "describe-all"]
        case Action(do="tap", x=x, y=y) if x and y:
            yield ["ui", "tap", round(x), round(y)]
        case Action(do="swipe", start=start, end=end) if start and end:
            yield ["ui", "swipe", *map(round, (*start, *end))]
        case Action(do="launch" | "terminate"):
            yield [action.do, app]
        case Action(do="text"):
            yield ["ui", "text", action.text]
        case Action(do="key"):
            yield ["ui", "key", KEYS[str(action.key)][0]]
        case Action(do="button"):
            yield ["ui", "button", str(action.button).upper()]
        case _:
            raise ValueError(f"The benchmark has no idb command for {action}.")


def through_cli(device: Device, address: str, run: Run) -> float:
    """The same actions and captures, without the restoring, waiting and comparing that a replay also does."""
    device.restore_data(Path(run.folder, run.snapshot or ""))
    idb, began = Path(sys.executable).with_name("idb"), time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        for call in (call for action in run.actions for call in cli_calls(action, device.app, scratch)):
            subprocess.run([idb, "--companion", address, *map(str, call)], check=True, capture_output=True)
    return time.perf_counter() - began


def main(repeats: int) -> None:
    print("run    lines captures  identical  reached when shifted  replay s  idb CLI s  ratio")
    command = [*paths.own_command(), "simulator", "--attached"]
    with contextlib.ExitStack() as stack:
        simulator = stack.enter_context(subprocess.Popen(command, stdin=-1, stdout=-1, text=True))
        assert simulator.stdout
        address = simulator.stdout.readline().split()[-1]
        device = stack.enter_context(contextlib.closing(open_device(f"idb:{address}")))
        shifted = stack.enter_context(contextlib.closing(open_device("practice:shifted")))
        for run in map(read_run, locate(paths.sample()).runs):
            tries = [replayed(device, run) for _ in range(repeats)]
            identical = sum(set(results) == {"same"} for results, _ in tries)
            moved, _ = replayed(shifted, run)
            ours, theirs = statistics.median(seconds for _, seconds in tries), through_cli(device, address, run)
            print(
                f"{run.id:6} {len(run.actions):5} {moved.total():8} {identical:5}/{repeats:<4}"
                f" {moved.total() - moved['not-reached']:12}/{moved.total():<8}"
                f" {ours:8.2f} {theirs:10.2f} {ours / theirs:6.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
