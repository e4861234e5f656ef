"""Streamed calls to Anthropic's service."""

import contextlib
import threading
from collections.abc import Iterator

import anthropic
import httpx2
from anthropic.types import Message
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.judging import journal
from workbench.judging.calls import Call, Request
from workbench.judging.purse import Purse
from workbench.judging.source import Source

ATTEMPTS = 6
LONGEST_WAIT = 60
_BUSY = (429, 503, 529)
_UNFIT = (400, 413)  # The service turned this one request down, and may take the next.


class Service:
    def __init__(self, key: str, purse: Purse, stop: threading.Event) -> None:
        self.purse, self.stop, self._key = purse, stop, key
        # The SDK would also send a request again after a broken connection, when the first may have been billed.
        self.client = anthropic.Anthropic(api_key=key, max_retries=0)

    def cause(self, error: Exception) -> str:
        if not isinstance(error, anthropic.APIStatusError):
            return f"The connection to {self.client.base_url.host} failed."
        details = error.body.get("error") if isinstance(error.body, dict) else None
        said = str(details.get("message", "") if isinstance(details, dict) else "")
        return (
            f"The service answered {error.status_code}: {said.replace(self._key, '[the key]')[:300]}".rstrip(": .")
            + "."
        )

    @staticmethod
    def unbilled(error: Exception) -> bool:
        """Whether it is certain that the service did not take the request on."""
        if isinstance(error, anthropic.APIStatusError):
            return 400 <= error.status_code < 500 or error.status_code in _BUSY
        return isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)

    def back_off(self, error: Exception, attempt: int) -> None:
        """Wait, if the service is only busy. Any other failure stops the whole task."""
        if not isinstance(error, anthropic.APIStatusError) or error.status_code not in _BUSY or attempt + 1 == ATTEMPTS:
            raise WorkbenchError(self.cause(error)) from None
        asked = error.response.headers.get("retry-after", "")
        self.stop.wait(min(float(asked) if asked.replace(".", "", 1).isdecimal() else 2**attempt, LONGEST_WAIT))

    @contextlib.contextmanager
    def holding(self, request: Request) -> Iterator[bool]:
        """Whether the request may be sent. The most that it can cost stays set aside meanwhile."""
        worst = request.worst
        held = self.purse.hold(worst)
        try:
            yield held and not self.stop.is_set()
        finally:
            if held:
                self.purse.release(worst)

    def ask(self, call: Call, source: Source | None, retry: bool) -> None:
        """See a call through its turns, or as far as the cap and the trustee allow."""
        attempt = 0
        while (entry := journal.entry(call.id)).is_due(retry) and not self.stop.is_set():
            request = Request(call, entry, source, batch=False)
            with self.holding(request) as allowed:
                if not allowed:
                    return
                refusal = self._send(request)
            if refusal:
                journal.keep(call.id, entry)
                self.back_off(refusal, attempt)
            attempt, retry = (attempt + 1, retry) if refusal else (0, False)

    def _send(self, request: Request) -> Exception | None:
        """Returns the error if the service turned the request away, unbilled."""
        call, params, reply = request.call, request.params(), None
        journal.keep(call.id, replace(request.entry, fault=journal.CUT_OFF))
        try:
            with self.client.messages.stream(**params) as stream:
                for _ in stream:
                    reply = stream.current_message_snapshot
        except (anthropic.APIError, httpx2.HTTPError, ValueError, RuntimeError) as error:
            if isinstance(error, anthropic.APIStatusError) and error.status_code in _UNFIT:
                journal.keep(call.id, replace(request.entry, fault=self.cause(error)))
                return None
            if self.unbilled(error):
                return error
            journal.keep(call.id, replace(request.entry, fault=f"{self.cause(error)} It may have been billed."))
        self._take(request, reply)
        return None

    def _take(self, request: Request, reply: Message | None) -> None:
        if reply and reply.stop_reason:
            self.purse.pay(request.usage(reply).cost)
        else:
            self.purse.write_off(request.worst)
        if reply:
            journal.keep(request.call.id, request.after(reply))
