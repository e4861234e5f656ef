"""Codex CLI's rollout files, with or without the envelope of later versions, and `codex exec --json`."""

import json
import re
from collections.abc import Iterator

from workbench.evidence.transcripts.turns import Called, Record, Said, record, records, time_of

_REFUSED = re.compile(r"err: |tool call (?:error|failed)|aborted|.{0,40}rejected by user", re.IGNORECASE)


def read(lines: list[Record]) -> Iterator[Said | Called]:
    # `event_msg` lines repeat what the response items say.
    items = [(line, record(line.get("payload") or line)) for line in lines if line.get("type") != "event_msg"]
    refused = {str(item.get("call_id")) for _, item in items if _REFUSED.match(str(item.get("output", "")))}
    for line, item in items:
        at, kind = time_of(line), item.get("type")
        if str(item.get("call_id", "")) in refused:
            continue
        if kind == "message" and item.get("role") == "assistant":
            yield from (Said(str(part.get("text", "")), at) for part in records(item.get("content")))
        elif kind == "function_call":
            yield Called(str(item.get("name")), _arguments(item.get("arguments")), at)
        elif kind == "local_shell_call":
            yield Called("shell", record(item.get("action")), at)
        elif kind == "item.completed":
            done = record(item.get("item"))
            if done.get("type") == "agent_message":
                yield Said(str(done.get("text", "")), at)
            elif done.get("type") == "command_execution" and done.get("status") != "declined":
                yield Called("shell", done, at)
            elif done.get("type") == "mcp_tool_call" and done.get("status") != "failed":
                yield Called(str(done.get("tool")), _arguments(done.get("arguments")), at)


def _arguments(value: object) -> Record:
    """A function call's arguments are JSON inside a string."""
    try:
        return record(json.loads(value) if isinstance(value, str) else value)
    except (ValueError, RecursionError):
        return {}
