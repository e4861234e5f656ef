"""Hiding the names that would give away which model, vendor or tool wrote a text."""

import re
from collections.abc import Iterable
from functools import lru_cache

MASK = "[masked]"
API_KEY = r"sk-ant-[\w-]+"  # Agents print their environment. It names the vendor, too.

_NAMES = (
    r"claude(?:[ _-]?code)?|anthropic|open[ _-]?ai|chat[ _-]?gpt|gpt|codex(?:[ _-]cli)?|gemini(?:[ _-]cli)?"
    r"|deep[ _-]?mind"
    r"|opus|sonnet|haiku|fable|mythos|llama|mistral|mixtral|codestral|devstral|deep[ _-]?seek|qwen|grok|xai|kimi|gemma"
    r"|glm"
    r"|(?:github )?copilot|windsurf|aider|cline|open[ _-]?code|open[ _-]?hands|cursor[ _-](?:agent|cli|ide)"
    r"|o[134]-(?:mini|pro|preview)|(?-i:o[134])(?![\w.-]*\.\w)|xcodebuildmcp|ios-simulator-mcp"
)
_VERSION = (
    r"(?:[ _-]?v?\d{1,2}(?:\.\d{1,2}){0,2}[a-z]?(?![a-z\d])|-\d{4,8}\b"
    r"|[ _-](?:opus|sonnet|haiku|fable|codex|mini|nano|pro|max|flash|lite|turbo|preview|latest)(?![a-z])){0,8}"
)


def mask(text: str, extra: Iterable[str] = ()) -> str:
    """`extra` names are hidden too, in any letter case and with spaces, hyphens or underscores between their words."""
    return pattern(frozenset(extra)).sub(MASK, text)


@lru_cache(maxsize=8)
def pattern(extra: frozenset[str]) -> re.Pattern[str]:
    spellings = ("[ _-]?".join(map(re.escape, re.findall(r"[^\s_-]+", name))) for name in sorted(extra, key=len)[::-1])
    names = "|".join([*filter(None, spellings), _NAMES])
    # Words also part at a capital, and after an escaped line break: `ClaudeBot`, `myClaude`, but not `octopus`.
    hump = r"(?-i:(?<=[a-z])(?=[A-Z]))"
    start, end = rf"(?:(?<![a-z\d])|(?<=\\[nrt])|{hump})", rf"(?:(?![a-z])|{hump})"
    return re.compile(rf"{start}(?:{API_KEY}|mcp__[\w-]+|(?:{names}){_VERSION}{end})", re.IGNORECASE)
