"""The shape that an answer must have, as JSON Schema, and reading a reply against it."""

import contextlib
import json
import re
from collections.abc import Iterable
from typing import Any

Shape = dict[str, Any]
TEXT: Shape = {"type": "string"}
WORDS: Shape = {"type": "string", "minLength": 1}
FLAG: Shape = {"type": "boolean"}
_BRACES_TRIED = 2000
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
    """The text must be one JSON object of the shape, and nothing else."""
    try:
        value = json.loads(text, strict=False, object_pairs_hook=_unambiguous)
    except (ValueError, RecursionError):
        return None
    if not fits(value, shape):
        return None
    # JSON can spell half of a surrogate pair, which could not be stored.
    kept = json.dumps({name: value[name] for name in shape["properties"]}, ensure_ascii=False)
    answer: dict[str, Any] = json.loads(kept.encode(errors="replace"))
    return answer


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if any(fields[name] != value for name, value in pairs):
        raise ValueError("a field is given twice")
    return fields


def last_attempt(text: str, shape: Shape) -> str:
    """The object around the last of the shape's fields in an agent's output, or else all of the output.

    Only the last counts, so that a draft never stands in for an answer that broke off.
    """
    fields = [found.start() for found in re.finditer(rf'"(?:{"|".join(shape["properties"])})"\s*:', text)]
    decoder, last = json.JSONDecoder(strict=False), max(fields, default=0)
    for start in [found.start() for found in re.finditer("{", text[:last])][:-_BRACES_TRIED:-1]:
        with contextlib.suppress(ValueError, RecursionError):
            if (end := decoder.raw_decode(text, start)[1]) > last:
                return text[start:end]
    return text
