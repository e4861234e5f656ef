"""Claude Code's session files, and its `--output-format stream-json`: a Messages API message in each line."""

from collections.abc import Iterator

from workbench.evidence.documents import mapping, moment, objects
from workbench.evidence.transcripts.turns import Called, Record, Said


def read(lines: list[Record]) -> Iterator[Said | Called]:
    blocks = [block for line in lines for block in objects(mapping(line.get("message")).get("content"))]
    # A command that exits with an error has still run, and may have tapped before it failed.
    refused = {
        str(block.get("tool_use_id"))
        for block in blocks
        if block.get("is_error") and not _ran_in_part(str(block.get("content")))
    }
    seen = set()
    for line in lines:
        message = mapping(line.get("message"))
        if "assistant" not in (line.get("type"), message.get("role")) or line.get("isApiErrorMessage"):
            continue
        if "uuid" in line and str(line["uuid"]) in seen:  # A resumed session writes its history again.
            continue
        seen.add(str(line.get("uuid")))
        content = message.get("content")
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else objects(content):
            if block.get("type") == "text":
                yield Said(str(block.get("text", "")), moment(line.get("timestamp")))
            elif block.get("type") == "tool_use" and str(block.get("id", "")) not in refused:
                yield Called(str(block.get("name")), mapping(block.get("input")), moment(line.get("timestamp")))


def _ran_in_part(output: str) -> bool:
    return "Exit code" in output[:60] and "idb" not in output
