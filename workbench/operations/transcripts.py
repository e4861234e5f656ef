"""Attaches an agent's transcript to its run. What was read of it is kept in the store, so the file may go."""

from collections.abc import Sequence
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.base.wording import counted
from workbench.evidence.folders import read_bytes
from workbench.evidence.models import Capture
from workbench.evidence.transcripts import Transcript, read_transcript
from workbench.operations.desk import Desk

LARGEST = 1 << 30  # Transcripts hold every screenshot, in base64.


def read(file: Path, captures: Sequence[Capture]) -> Transcript:
    text = decode(read_bytes(file, LARGEST))
    try:
        return read_transcript(text, captures)
    except WorkbenchError as error:
        raise WorkbenchError(f"{file}: {error}") from error


def attach(desk: Desk, run: str, transcript: Transcript) -> str:
    """Returns what it brought."""
    captures = desk.review.runs[run].captures
    if captures and not any(action.capture for action in transcript.actions):
        raise WorkbenchError(f"The transcript takes or names none of the captures of {run}. Is it of another session?")
    desk.write(
        f"Attach a transcript to {run}", lambda pen: [pen.set("transcript", pen.review.run_keys[run], transcript)]
    )
    actions = counted(sum(action.do != "capture" for action in transcript.actions), "action")
    lost = f" {counted(len(transcript.unreadable), 'line')} could not be read." if transcript.unreadable else ""
    return f"Attached to {run}: {actions}, and the agent’s words with model names masked.{lost}"
