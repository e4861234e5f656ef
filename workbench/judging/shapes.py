"""The shape that an answer must have, as JSON Schema, and reading a reply against it."""

import json
from collections.abc import Iterable
from typing import Any

Shape = dict[str, Any]
TEXT: Shape = {"type": "string"}
WORDS: Shape = {"type": "string", "minLength": 1}
FLAG: Shape = {"type": "boolean"}
_KINDS = {"string": str, "boolean": bool, "array": list, "object": dict}


def record(**fields: Shape) -> Shape:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def one_of(choices: Iterable[str]) -> Shape:
    return {"type": "string", "enum": list(choices)}


def several(item: Shape) -> Shape:
    return {"type": "array", "items": item}


def ordering(choices: list[str]) -> Shape:
    return several(one_of(choices)) | {"minItems": len(choices), "uniqueItems": True}


def fits(value: Any, shape: Shape) -> bool:
    if not isinstance(value, _KINDS[shape["type"]]):
        return False
    if isinstance(value, dict):
        return all(fits(value.get(name), field) for name, field in shape["properties"].items())
    if isinstance(value, list):
        whole = len(value) >= shape.get("minItems", 0) and all(fits(each, shape["items"]) for each in value)
        return whole and not (shape.get("uniqueItems") and len(set(value)) < len(value))
    if isinstance(value, str):
        return value in shape.get("enum", [value]) and len(value.strip()) >= shape.get("minLength", 0)
    return True


def read_answer(text: str, shape: Shape) -> dict[str, Any] | None:
    """The last JSON object in the text that has the shape. Command-line agents print other things around it."""
    decoder, end = json.JSONDecoder(strict=False), len(text)
    while (end := text.rfind("{", 0, end)) >= 0:
        try:
            value, _ = decoder.raw_decode(text, end)
        except (ValueError, RecursionError):
            continue
        if fits(value, shape):
            # JSON can spell half of a surrogate pair, which could not be stored.
            kept = json.dumps({name: value[name] for name in shape["properties"]}, ensure_ascii=False)
            answer: dict[str, Any] = json.loads(kept.encode(errors="replace"))
            return answer
    return None
