"""Times the workbench and Playwright's Trace Viewer in one run, and prints the comparison as Markdown."""

import json
import shlex
import statistics
import subprocess
import sys

from workbench.base import paths

ROUNDS = 3
CASES = {
    "100 captures": (100, "--runs 1"),
    "100 captures, ballots, half labelled": (100, "--ballots --labelled 16"),
    "1,000 captures": (1000, "--runs 1"),
    "1,000 captures, ballots, half labelled": (1000, "--ballots --labelled 166"),
    "100 runs of 1,000 captures": (1000, "--runs 100 --linger 45"),
    "100 runs of 1,000 captures, ballots, half labelled": (1000, "--runs 100 --ballots --labelled 166 --linger 45"),
}


def measure(viewer: str, captures: int, options: str = "") -> list[float]:
    """Medians over the rounds: launch in seconds, step and label at p95 in ms, memory and its peak in MiB."""
    command = [sys.executable, "-m", "benchmarks.stopwatch", viewer, "--captures", str(captures), *options.split()]
    command += ["--command", shlex.join(paths.own_command())]
    results = [json.loads(subprocess.check_output(command)) for _ in range(ROUNDS)]
    rows = [
        (r["open_s"], r["step_ms"]["p95"], r.get("label_ms", {}).get("p95", 0), r["memory_mib"], r.get("peak_mib", 0))
        for r in results
    ]
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def main() -> None:
    print("| | launch | step, p95 | label to next, p95 | memory |\n|---|---|---|---|---|")
    peers = {captures: measure("trace-viewer", captures) for captures in (100, 1000)}
    for captures, (launch, step, _, memory, _) in peers.items():
        print(f"| Trace Viewer, {captures:,} captures | {launch:.2f} s | {step:.0f} ms | | {memory:,.0f} MiB |")
    for name, (captures, options) in CASES.items():
        launch, step, label, memory, peak = measure("workbench", captures, options)
        their_launch, their_step, _, their_memory, _ = peers[captures]
        most = f", {peak:.0f} at most" if "--linger" in options else ""
        print(
            f"| Workbench, {name} | {launch:.2f} s ({their_launch / launch:.1f}×) | {step:.1f} ms "
            f"({their_step / step:.0f}×) | {label:.1f} ms | {memory:.0f} MiB (1/{their_memory / memory:.1f}){most} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
