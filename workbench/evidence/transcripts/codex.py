"""Codex CLI's rollout files, with or without the envelope of later versions, and `codex exec --json`."""

import re
from collections.abc import Iterator

from workbench.base.errors import WorkbenchError
from workbench.evidence.documents import load_json, mapping, moment, objects
from workbench.evidence.transcripts.turns import Called, Record, Said

_REFUSED = re.compile(r"err: |tool call (?:error|failed)|aborted|.{0,40}rejected by user", re.IGNORECASE)
_STRING = r"""\"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
# In code mode the model writes a script, as in `await tools.exec_command({cmd: "…"})`.
_SCRIPTED = re.compile(rf"""\btools\.(\w++)\(\s*+\{{((?:{_STRING}|[^{{}}"'`])*+)\}}""")
_PROPERTY = re.compile(rf"""\b(\w++)["']?\s*+:\s*+({_STRING}|-?[\d.]++)(?=\s*+(?:,|\Z))""")


def read(lines: list[Record]) -> Iterator[Said | Called]:
    # `event_msg` lines repeat what the response items say.
    items = [(line, mapping(line.get("payload") or line)) for line in lines if line.get("type") != "event_msg"]
    refused = {str(item.get("call_id")) for _, item in items if _REFUSED.match(str(item.get("output", "")))}
    for line, item in items:
        at, kind = moment(line.get("timestamp")), item.get("type")
        if str(item.get("call_id", "")) in refused:
            continue
        if kind == "message" and item.get("role") == "assistant":
            yield from (Said(str(part.get("text", "")), at) for part in objects(item.get("content")))
        elif kind == "custom_tool_call" and item.get("name") == "exec":
            calls = _SCRIPTED.finditer(str(item.get("input")))
            yield from (Called(call[1], _literals(call[2]), at) for call in calls)
        elif kind == "function_call":
            yield Called(str(item.get("name")), _arguments(item.get("arguments")), at)
        elif kind == "local_shell_call":
            yield Called("shell", mapping(item.get("action")), at)
        elif kind == "item.completed":
            done = mapping(item.get("item"))
            if done.get("type") == "agent_message":
                yield Said(str(done.get("text", "")), at)
            elif done.get("type") == "command_execution" and done.get("status") != "declined":
                yield Called("shell", done, at)
            elif done.get("type") == "mcp_tool_call" and done.get("status") != "failed":
                yield Called(str(done.get("tool")), _arguments(done.get("arguments")), at)


def _arguments(value: object) -> Record:
    """A function call's arguments are JSON inside a string."""
    try:
        return mapping(load_json(value) if isinstance(value, str) else value)
    except WorkbenchError:
        return {}


def _literals(properties: str) -> Record:
    """Those properties of a JavaScript object that are plain strings or numbers."""
    escapes = {"n": "\n", "t": "\t"}
    return {
        name: re.sub(r"\\(.)", lambda each: escapes.get(each[1], each[1]), value[1:-1]) if value[0] in "\"'`" else value
        for name, value in _PROPERTY.findall(properties)
    }
