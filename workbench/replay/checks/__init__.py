"""Checks: scripts that anyone can rerun. `script` is the file, `runner` runs one, and `draft` makes one by hand."""

from workbench.replay.checks.build import Build, read_build
from workbench.replay.checks.draft import Draft
from workbench.replay.checks.outcome import Outcome, Shot, StepResult
from workbench.replay.checks.runner import run_check
from workbench.replay.checks.script import Check, check_text, parse_check, read_check

__all__ = [
    "Build",
    "Check",
    "Draft",
    "Outcome",
    "Shot",
    "StepResult",
    "check_text",
    "parse_check",
    "read_build",
    "read_check",
    "run_check",
]
