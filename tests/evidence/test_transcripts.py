import json

import msgspec
import pytest

from workbench.base.errors import WorkbenchError
from workbench.evidence.masking import mask
from workbench.evidence.models import Capture
from workbench.evidence.transcripts import Transcript, read_transcript

CAPTURES = [Capture(name, "home", f"{name}.webp") for name in ("home", "home-2")]
WORDS = "I am Claude Opus 4.8.\nSCREEN: Home\nACTION: go on"
SHOT = "idb ui swipe 1 9 1 2 && xcrun simctl io booted screenshot /tmp/qa-raw-home-2.png"
CLAUDE_CODE = [
    {"type": role, "message": {"role": role, "content": [block]}}
    for role, block in [
        ("user", {"type": "text", "text": "idb ui tap 9 9"}),
        ("assistant", {"type": "text", "text": WORDS}),
        ("assistant", {"type": "tool_use", "id": "a", "name": "mcp__sim__ui_tap", "input": {"x": 1, "y": 2}}),
        ("assistant", {"type": "tool_use", "id": "b", "name": "Bash", "input": {"command": "idb ui tap 7 7"}}),
        ("user", {"type": "tool_result", "tool_use_id": "b", "is_error": True, "content": "Denied"}),
        ("assistant", {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": SHOT}}),
    ]
]
CODEX = [
    {"type": "response_item", "payload": payload}
    for payload in [
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": WORDS}]},
        {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": "idb ui tap 1 2"})},
        {"type": "function_call", "name": "shell", "arguments": json.dumps({"command": ["bash", "-lc", SHOT]})},
    ]
]
SCRIPT = f"await tools.mcp__sim__ui_tap({{x: 1, 'y': 2}}); text(await tools.exec_command({{cmd:{json.dumps(SHOT)}}}));"
CODE_MODE = [CODEX[0], {"payload": {"type": "custom_tool_call", "name": "exec", "input": SCRIPT}}]


@pytest.mark.parametrize("lines", [CLAUDE_CODE, CODEX, CODE_MODE])
def test_a_transcript_gives_a_masked_log_and_timed_actions(lines):
    text = "\n".join(json.dumps(line | {"timestamp": f"2027-01-01T10:00:0{n}Z"}) for n, line in enumerate(lines))
    transcript = read_transcript(text + '\n{"cut', CAPTURES)
    assert transcript.log == "I am [masked].\nSCREEN: Home\nACTION: go on"
    assert list(map(str, transcript.actions)) == ["capture home", "tap at 1, 2", "swipe up 7", "capture home-2"]
    assert transcript.times["home"] < transcript.times["home-2"]
    assert transcript.unreadable == (len(lines) + 1,)
    assert msgspec.json.decode(msgspec.json.encode(transcript), type=Transcript) == transcript


def test_another_kind_of_file_is_refused():
    with pytest.raises(WorkbenchError, match="no words or tool calls"):
        read_transcript('{"do": "tap"}', CAPTURES)


def test_masking_spares_other_words():
    masked = mask("gpt-5.2-codex and blue_heron saw an octopus", ["Blue Heron"])
    assert masked == "[masked] and [masked] saw an octopus"
