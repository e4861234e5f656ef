"""One brief put to one seat: the request that it makes, what that can cost, and what a reply comes to."""

import base64
import json
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from workbench.base import prices
from workbench.judging.briefs import DAMAGED, Brief, Part
from workbench.judging.journal import Entry, Usage
from workbench.judging.seats import Seat, service_host
from workbench.judging.shapes import read_answer
from workbench.judging.source import TOOLS, Source
from workbench.review.keys import digest

if TYPE_CHECKING:
    from anthropic.types import Message

TOOL_ROUNDS = 8
# Thinking counts toward the limit, and at high effort has used up 16,000 tokens with no answer.
_OUTPUT_LIMIT = {None: 8_000, "low": 12_000, "medium": 20_000, "high": 32_000, "xhigh": 64_000, "max": 64_000}
_LIKELY_OUTPUT = {None: 400, "low": 600, "medium": 1_200, "high": 2_500, "xhigh": 5_000, "max": 8_000}
_LIKELY_READING = 6_000  # Tokens of source, and of the brief read again, that using the tools adds.
_OVERHEAD = 3_000  # Tokens that the service may add for tools and the answer's schema.
_CACHED = {"cache_control": {"type": "ephemeral"}}
_STOPS = {
    None: "The reply was cut short.",
    "max_tokens": "The reply ran into its token limit.",
    "refusal": "The model refused.",
}


class Call(Struct, frozen=True):
    id: str
    about: str  # For the trustee. It is never sent.
    seat: Seat
    brief: Brief

    @classmethod
    def of(cls, seat: Seat, subject: str, about: str, brief: Brief) -> "Call":
        """`subject` is whatever makes this question the same one when it is asked again.

        The host counts too, so that what a stand-in once said never passes for the model's answer.
        """
        return cls(
            digest(subject, seat.agent or service_host(), seat.model, seat.number, seat.effort), about, seat, brief
        )


class Request:
    """The next request of a call. With `batch` there are no tools, and the cited files are sent whole."""

    def __init__(self, call: Call, entry: Entry, source: Source | None, *, batch: bool) -> None:
        self.call, self.seat, self.batch = call, call.seat, batch
        source = source if call.brief.needs_source else None
        self.source = None if batch else source
        self.cited = source.cited(call.brief.text) if source and batch else {}
        whole = (f"# Source file {path}\n{text}" for path, text in self.cited.items())
        self.brief = replace(call.brief, parts=(*call.brief.parts, *whole))
        entry = replace(entry, batch="")
        self.entry = entry if self.source else replace(entry, turns=(), opened=tuple(self.cited))

    @property
    def priced(self) -> bool:
        return prices.capped_as(self.seat.model) == self.seat.model

    def counted(self, usage: Usage) -> Decimal:
        """What tokens count as under the cap. Where the model has a price, that is their cost."""
        model, cache = (
            prices.capped_as(self.seat.model),
            {"cache_write": usage.cache_write, "cache_read": usage.cache_read},
        )
        return prices.cost(model, usage.input, usage.output, batch=self.batch, **cache) or Decimal(0)

    def _dearest(self, read: int, written: int) -> Decimal:
        """As if all the input went into the cache."""
        return self.counted(Usage(output=written, cache_write=read))

    @property
    def text_bytes(self) -> int:
        return len(
            f"{self.brief.instructions}{self.brief.text}{json.dumps([self.entry.turns, self.brief.shape])}".encode()
        )

    @property
    def likely(self) -> Decimal:
        read = self.text_bytes // 3 + sum(picture.tokens for picture in self.brief.pictures)
        return self._dearest(read + _LIKELY_READING * bool(self.source), _LIKELY_OUTPUT[self.seat.effort])

    @property
    def worst(self) -> Decimal:
        """No token is shorter than a byte, and earlier thinking may be read back in."""
        pictures = sum(2 * picture.tokens + 200 for picture in self.brief.pictures)
        thought = self.entry.usage.output if self.entry.turns else 0
        return self._dearest(self.text_bytes + pictures + thought + _OVERHEAD, _OUTPUT_LIMIT[self.seat.effort])

    def params(self) -> dict[str, Any]:
        from anthropic import transform_schema

        content = [_block(part) for part in self.brief.parts]
        content[-1] |= _CACHED
        output: dict[str, Any] = {"format": {"type": "json_schema", "schema": transform_schema(self.brief.shape)}}
        params = {
            "model": self.seat.model,
            "max_tokens": _OUTPUT_LIMIT[self.seat.effort],
            "system": [{"type": "text", "text": self.brief.instructions, **_CACHED}],
            "messages": [{"role": "user", "content": content}, *self.entry.turns],
            "output_config": output | ({"effort": self.seat.effort} if self.seat.effort else {}),
        }
        if self.source:
            params |= {"tools": TOOLS, **(_CACHED if self.entry.turns else {})}
            params |= {} if self._may_use_tools else {"tool_choice": {"type": "none"}}
        return params

    @property
    def _may_use_tools(self) -> bool:
        return len(self.entry.turns) < 2 * TOOL_ROUNDS

    def usage(self, reply: "Message") -> Usage:
        used = reply.usage
        if not used:
            return Usage(cost=None)
        kept, found = used.cache_creation_input_tokens or 0, used.cache_read_input_tokens or 0
        usage = Usage(used.input_tokens or 0, used.output_tokens or 0, kept, found, None)
        return replace(usage, cost=self.counted(usage)) if self.priced else usage

    def after(self, reply: "Message") -> Entry:
        """The call's entry once this reply is taken in."""
        usage = self.entry.usage + self.usage(reply)
        entry = replace(self.entry, fault="", model=str(reply.model or ""), usage=usage)
        entry = replace(entry, brief=entry.brief or self.brief.sha256)
        uses = [block for block in reply.content if block.type == "tool_use"]
        if reply.stop_reason == "tool_use" and uses and self.source and self._may_use_tools:
            done = [(use.id, *self.source.use(use.name, use.input)) for use in uses]
            results = [{"type": "tool_result", "tool_use_id": use, "content": text} for use, text, _ in done]
            said = [block.model_dump(exclude_none=True, exclude={"parsed_output"}) for block in reply.content]
            turns = (*entry.turns, {"role": "assistant", "content": said}, {"role": "user", "content": results})
            return replace(entry, turns=turns, opened=(*entry.opened, *(opened for *_, opened in done if opened)))
        if reply.stop_reason != "end_turn":
            return replace(entry, fault=_STOPS.get(reply.stop_reason, f"The reply stopped at {reply.stop_reason}."))
        text = "".join(block.text for block in reply.content if block.type == "text")
        return answered(entry, text, self.brief)


def answered(entry: Entry, text: str, brief: Brief) -> Entry:
    if (answer := read_answer(text, brief.shape)) is None:
        return replace(entry, fault="The reply could not be read." if text.strip() else "The reply was empty.")
    return replace(entry, answer=answer, fault="", turns=())


def _block(part: Part) -> dict[str, Any]:
    if isinstance(part, str) or not (loaded := part.load()):
        return {"type": "text", "text": part if isinstance(part, str) else DAMAGED}
    kind, data = loaded
    source = {"type": "base64", "media_type": f"image/{kind}", "data": base64.b64encode(data).decode()}
    return {"type": "image", "source": source}
