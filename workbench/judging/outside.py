"""A judge from another lab: a command-line agent, started in a folder that holds only a blinded copy of the brief."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

from workbench.base.files import decode
from workbench.judging import journal
from workbench.judging.briefs import DAMAGED, Brief
from workbench.judging.calls import Call, answered
from workbench.judging.source import Source

PATIENCE = 30 * 60
_END_OF_OUTPUT = 200_000
# Our key and the way to the user's data and the contest are none of the agent's business.
_WITHHELD = ("ANTHROPIC_", "WORKBENCH_", "PWD", "OLDPWD")


def ask(call: Call, source: Source | None) -> None:
    usage = journal.Usage(cost=None)
    entry = journal.Entry(fault=journal.CUT_OFF, model=call.seat.model, brief=call.brief.sha256, usage=usage)
    with tempfile.TemporaryDirectory(prefix="brief-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        written = _lay_out(call.brief, source if call.brief.needs_source else None, folder)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)}
        journal.keep(call.id, entry)
        output, fault = _run(call.seat.command, folder, environment)
    failed = journal.Entry(fault=fault, usage=usage)
    # Some agents print the brief back, and nothing quoted in it may pass for their answer.
    journal.keep(call.id, failed if fault else answered(entry, output.replace(written, ""), call.brief))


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


def _run(command: tuple[str, ...], folder: Path, environment: dict[str, str]) -> tuple[str, str]:
    """What it printed, and why that does not count, if it does not."""
    pipe = subprocess.PIPE
    try:
        with (folder / "brief.md").open("rb") as brief:
            # In a session of its own, so that Ctrl+C lets it finish what is being paid for.
            agent = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=brief, stdout=pipe, stderr=pipe, start_new_session=True
            )
    except OSError as error:
        return "", f"The agent could not be started: {error.strerror}."
    with agent:
        try:
            output, errors = agent.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            os.killpg(agent.pid, signal.SIGKILL)
            return "", f"The agent gave no answer in {PATIENCE // 60} minutes."
    last = decode(errors[-2000:]).strip().rpartition("\n")[2][:200]
    fault = f"The agent ended with status {agent.returncode}. {last}".strip() if agent.returncode else ""
    return decode(output)[-_END_OF_OUTPUT:], fault
