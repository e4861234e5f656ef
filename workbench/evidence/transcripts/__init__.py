"""An agent's transcript as the log and the actions that its run did not keep."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.documents import load_json, mapping
from workbench.evidence.logs import read_logs
from workbench.evidence.logs.citations import Citations
from workbench.evidence.masking import mask
from workbench.evidence.models import Action, Capture
from workbench.evidence.transcripts import claude_code, codex
from workbench.evidence.transcripts.calls import actions_of
from workbench.evidence.transcripts.turns import Called, Record, Said


class Transcript(Struct, frozen=True):
    log: str  # What the agent said, masked. The user's words, its thinking and the tools' output are left out.
    actions: tuple[Action, ...]  # With their times and `capture` marks.
    times: dict[str, datetime]  # By capture.
    unreadable: tuple[int, ...] = ()  # Lines that are not JSON, such as the last of a file still being written.


def read_transcript(text: str, captures: Sequence[Capture]) -> Transcript:
    lines, unreadable = _records(text)
    turns = list(claude_code.read(lines)) or list(codex.read(lines))
    if not turns:
        raise WorkbenchError(
            "this holds no words or tool calls of an agent. Choose a session's .jsonl file, "
            "from ~/.claude/projects for Claude Code or ~/.codex/sessions for Codex CLI."
        )
    citations = Citations(captures)
    models = {str(mapping(line.get(part)).get("model", "")) for line in lines for part in ("message", "payload")}
    words: list[str] = []
    steps: list[tuple[int, Action]] = []  # Each with the length of the log so far.
    said: list[tuple[int, datetime | None]] = []
    length = 0
    for turn in turns:
        if isinstance(turn, Called):
            steps += [(length, replace(action, at=turn.at)) for action in actions_of(turn, citations)]
        elif spoken := _masked(turn, citations, models):
            words.append(spoken)
            length += len(spoken) + 2
            said.append((length, turn.at))
    log = "\n\n".join(words)
    actions = _with_marks(steps, said, log, captures)
    return Transcript(log, actions, {each.capture: each.at for each in actions if each.capture and each.at}, unreadable)


def _records(text: str) -> tuple[list[Record], tuple[int, ...]]:
    lines, unreadable = [], []
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        try:
            lines += [mapping(load_json(line))] if line.strip() else []
        except WorkbenchError:
            unreadable.append(number)
    return lines, tuple(unreadable)


def _masked(said: Said, citations: Citations, models: set[str]) -> str:
    """A capture's own name is left as it is, so that it still links."""
    text = said.text.strip()
    parts, done = [], 0
    for mention in citations.find(text)[0]:
        name = max(done, mention.start, text.rfind("/", mention.start, mention.end) + 1)
        parts += [mask(text[done:name], models), text[name : mention.end]]
        done = max(done, mention.end)
    return "".join([*parts, mask(text[done:], models)])


def _with_marks(
    steps: list[tuple[int, Action]], said: list[tuple[int, datetime | None]], log: str, captures: Sequence[Capture]
) -> tuple[Action, ...]:
    """A capture is where its file was last saved; else where the agent first names it."""
    saved = {action.capture: index for index, (_, action) in enumerate(steps) if action.capture}
    placed = [step for index, step in enumerate(steps) if not step[1].capture or saved[step[1].capture] == index]
    turn = 0
    for mention in read_logs("", {"": log}, captures)[0][0].mentions:
        while said[turn][0] <= mention.start:
            turn += 1
        if mention.capture not in saved:
            saved[mention.capture] = -1
            placed.append((mention.start, Action("capture", capture=mention.capture, at=said[turn][1])))
    return tuple(action for _, action in sorted(placed, key=lambda each: each[0]))
