"""A judge from another lab: a command-line agent, started in a folder that holds only a blinded copy of the brief."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import IO

from workbench.base.files import decode
from workbench.judging import journal
from workbench.judging.briefs import DAMAGED, Brief
from workbench.judging.calls import Call, answered
from workbench.judging.credentials import VARIABLE
from workbench.judging.shapes import last_attempt
from workbench.judging.source import Source

PATIENCE = 30 * 60
_END_OF_OUTPUT = 200_000
_LONG_TOKEN = re.compile(r"[\w-]{32,}")
# Our key and the way to the user's data and the contest are none of the agent's business.
_WITHHELD = ("ANTHROPIC_", "WORKBENCH_", "PWD", "OLDPWD")


def ask(call: Call, source: Source | None) -> None:
    usage = journal.Usage(cost=None)
    entry = journal.Entry(fault=journal.CUT_OFF, model=call.seat.model, brief=call.brief.sha256, usage=usage)
    with tempfile.TemporaryDirectory(prefix="brief-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        written = _lay_out(call.brief, source if call.brief.needs_source else None, folder)
        journal.keep(call.id, entry)
        output, fault = _run(call.seat.command, folder)
    said = last_attempt(output.replace(written, ""), call.brief.shape)
    # Some agents print the brief back, and nothing quoted in it may pass for their answer.
    if not fault and said.strip() and "".join(said.split()) in "".join(written.split()):
        fault = "The agent only repeated the brief."
    journal.keep(call.id, journal.Entry(fault=fault, usage=usage) if fault else answered(entry, said, call.brief))


def _lay_out(brief: Brief, source: Source | None, folder: Path) -> str:
    sections = [brief.instructions]
    for number, part in enumerate(brief.parts, 1):
        if not isinstance(part, str) and (loaded := part.load()):
            kind, data = loaded
            (folder / f"image-{number}.{kind}").write_bytes(data)
            part = f"![Screenshot](image-{number}.{kind})"
        sections.append(part if isinstance(part, str) else DAMAGED)
    if source:
        source.copy_to(folder / "source")
        sections.append("The app's source is in the folder `source`.")
    sections += "Read nothing outside this folder. End with one JSON object of this schema:", json.dumps(brief.shape)
    written = "\n\n".join(sections)
    (folder / "brief.md").write_text(f"{written}\n", "utf-8", "replace")
    return written


def _environment() -> dict[str, str]:
    key = os.environ.get(VARIABLE, "").strip()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)}
    return {name: value for name, value in kept.items() if not (key and key in value)}


def _run(command: tuple[str, ...], folder: Path) -> tuple[str, str]:
    """What it printed, and why that does not count, if it does not."""
    # Files and not pipes, which a server that the agent leaves running would hold open.
    with (folder / "brief.md").open("rb") as brief, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        try:
            # In a session of its own, so that Ctrl+C lets it finish what is being paid for.
            agent = subprocess.Popen(
                command, cwd=folder, env=_environment(), stdin=brief, stdout=out, stderr=errors, start_new_session=True
            )
        except OSError as error:
            return "", f"The agent could not be started: {error.strerror}."
        try:
            status = agent.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(agent.pid, signal.SIGKILL)
            agent.wait()
            return "", f"The agent gave no answer in {PATIENCE // 60} minutes."
        # Its lab's key may be in the complaint, which is kept.
        last = _LONG_TOKEN.sub("…", _end_of(errors).strip().rpartition("\n")[2])[:200]
        return _end_of(out), f"The agent ended with status {status}. {last}".strip() if status else ""


def _end_of(file: IO[bytes]) -> str:
    file.seek(0)
    return decode(file.read())[-_END_OF_OUTPUT:]
