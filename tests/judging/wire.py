"""A loopback server that speaks the Messages API, streams and batches included, and keeps all that it is sent."""

import contextlib
import itertools
import json
import os
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import keyring
from keyring.backend import KeyringBackend

KEY = "sk-ant-dummy-0123456789"
MODEL = "claude-fable-5-2"
USAGE = {
    "input_tokens": 1000,
    "output_tokens": 500,
    "cache_creation_input_tokens": 400,
    "cache_read_input_tokens": 2000,
}
CALL_COST = 0.0336  # `USAGE` at $8 and $40.


def example(schema):
    """The first value that a schema allows; for a list of choices, all of them."""
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: example(field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return schema["items"].get("enum") or [example(schema["items"])]
    return True if schema["type"] == "boolean" else "Because of what is on screen."


def says(text, stop="end_turn", **usage):
    return {"content": [{"type": "text", "text": text}] if text else [], "stop_reason": stop, "usage": USAGE | usage}


def answers(request, **changes):
    answer = example(request["output_config"]["format"]["schema"])
    return says(json.dumps(answer | {name: value for name, value in changes.items() if name in answer}))


def uses(*calls):
    thinking = {"type": "thinking", "thinking": "Let me look.", "signature": "signed"}
    blocks = [
        {"type": "tool_use", "id": f"use{n}", "name": name, "input": given} for n, (name, given) in enumerate(calls)
    ]
    return {
        "content": [thinking, {"type": "text", "text": "Looking."}, *blocks],
        "stop_reason": "tool_use",
        "usage": USAGE,
    }


def text_of(request):
    return "\n".join(block["text"] for block in request["messages"][0]["content"] if block["type"] == "text")


def _events(message):
    opening = message | {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(message["content"]):
        start, delta = block, None
        if block["type"] == "text":
            start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        elif block["type"] == "tool_use":
            start, delta = (
                block | {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        yield {"type": "content_block_start", "index": index, "content_block": start}
        if delta:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    if message["stop_reason"]:
        yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
        yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, body, status=200, kind="application/json"):
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("retry-after", "0")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def _refuse(self, status):
        if status:
            message = f"Turned away, {self.headers['authorization']}"
            self._send({"type": "error", "error": {"type": "api_error", "message": message}}, status)

    def do_POST(self):
        wire, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        wire.bodies.append(body)
        request = json.loads(body)
        if self.headers["authorization"] != f"Bearer {KEY}":
            return self._refuse(401)
        if self.path.endswith("/batches"):
            return self._create(request["requests"])
        reply = wire.bill(request)
        if isinstance(reply, int):
            return self._refuse(reply)
        if "raw" in reply:
            return self._send(reply["raw"], kind="text/event-stream")
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(reply))
        return self._send(stream, kind="text/event-stream")

    def _create(self, requests):
        wire = self.server
        if wire.batch_refusals:
            return self._refuse(wire.batch_refusals.pop())
        name = f"msgbatch_{len(wire.batches)}"
        wire.batches[name] = [(each["custom_id"], wire.bill(each["params"])) for each in requests]
        return self._send(self._batch(name)) if wire.on_batch() else None

    def _batch(self, name):
        wire, now = self.server, datetime.now(UTC).isoformat()
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        return {
            "id": name,
            "type": "message_batch",
            "created_at": now,
            "expires_at": now,
            "processing_status": "ended" if wire.batches_end else "in_progress",
            "request_counts": counts | {"succeeded" if wire.batches_end else "processing": len(wire.batches[name])},
            "results_url": f"{wire.url}/v1/messages/batches/{name}/results" if wire.batches_end else None,
        }

    def do_GET(self):
        wire = self.server
        match self.path.partition("?")[0].split("/")[4:]:
            case []:
                self._send({"data": [self._batch(name) for name in reversed(wire.batches)], "has_more": False})
            case [name]:
                wire.on_poll()
                self._send(self._batch(name)) if name in wire.batches else self._refuse(404)
            case [name, "results"]:
                lines = [
                    {
                        "custom_id": custom_id,
                        "result": {"type": "expired"}
                        if isinstance(reply, int)
                        else {"type": "succeeded", "message": reply},
                    }
                    for custom_id, reply in reversed(wire.batches[name])
                ]
                self._send("\n".join(map(json.dumps, lines)), kind="application/binary")


class Wire(ThreadingHTTPServer):
    """`play(request)` gives a reply, an HTTP status, or 0 to drop the connection."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bodies, self.billed, self.batches, self.batch_refusals = [], [], {}, []
        self.play, self.batches_end = answers, True
        self.on_batch, self.on_poll = lambda: True, lambda: None

    def first(self, *replies):
        """Play these, and then ordinary answers."""
        script = itertools.chain(replies, itertools.repeat(None))
        self.play = lambda request: answers(request) if (reply := next(script)) is None else reply

    def bill(self, request):
        reply = self.play(request)
        if isinstance(reply, int):
            return reply
        self.billed.append(request)
        return {"id": "msg", "type": "message", "role": "assistant", "model": request["model"], **reply}

    @property
    def sent(self):
        return "\n".join(json.dumps(json.loads(body), ensure_ascii=False) for body in self.bodies)


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


@contextlib.contextmanager
def serving(monkeypatch):
    """The server, with this process and its children pointed at it and at nothing else."""
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())
    with Wire() as wire:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", wire.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        thread = threading.Thread(target=wire.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield wire
        finally:
            wire.shutdown()
            thread.join()
