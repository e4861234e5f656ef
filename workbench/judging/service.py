"""Streamed calls to Anthropic's service."""

import threading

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
# The SDK does not check what it is sent, and trips over a reply of the wrong shape.
FAILURES = (
    anthropic.AnthropicError,
    httpx2.HTTPError,
    ValueError,
    RuntimeError,
    AttributeError,
    LookupError,
    TypeError,
)
_BUSY = (429, 503, 529)
_UNFIT = (400, 413)  # The service turned this one request down, and may take the next.


class Service:
    def __init__(self, key: str, purse: Purse, stop: threading.Event) -> None:
        self.purse, self.stop, self._key = purse, stop, key
        # The SDK would also send a request again after a broken connection, when the first may have been billed.
        self.client = anthropic.Anthropic(api_key=key, max_retries=0)

    def quoted(self, said: object) -> str:
        return str(said).replace(self._key, "[the key]")[:300].rstrip(". ")

    def cause(self, error: Exception) -> str:
        host = self.client.base_url.host
        if isinstance(error, anthropic.APIConnectionError | httpx2.HTTPError):
            return f"The connection to {host} failed."
        if not isinstance(error, anthropic.APIStatusError):
            return f"What {host} sent is not a reply of Anthropic's API."
        details = error.body.get("error") if isinstance(error.body, dict) else None
        said = self.quoted(details.get("message", "") if isinstance(details, dict) else "")
        opening = "The reply broke off" if error.response.is_success else f"The service answered {error.status_code}"
        return f"{opening}{f': {said}' if said else ''}."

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

    def ask(self, call: Call, source: Source | None, retry: bool) -> None:
        """See a call through its turns, or as far as the cap and the trustee allow."""
        attempt = 0
        while (entry := journal.entry(call.id)).is_due(retry) and not self.stop.is_set():
            request = Request(call, entry, source, batch=False)
            with self.purse.holding(request.worst) as fits:
                if not fits or self.stop.is_set():
                    return
                refusal = self._send(request)
            if refusal:
                journal.keep(call.id, entry)
                self.back_off(refusal, attempt)
            attempt, retry = (attempt + 1, retry) if refusal else (0, False)

    def _send(self, request: Request) -> Exception | None:
        """Returns the error if the service turned the request away, unbilled."""
        call, params = request.call, request.params()
        journal.keep(call.id, replace(request.entry, fault=journal.CUT_OFF))
        try:
            with self.client.messages.stream(**params) as stream:
                replies = [stream.current_message_snapshot for _ in stream]
            self.take(request, replies[-1])
        except FAILURES as error:
            unfit = isinstance(error, anthropic.APIStatusError) and error.status_code in _UNFIT
            if self.unbilled(error) and not unfit:
                return error
            if not unfit:
                self.purse.write_off(request.worst)
            fault = self.cause(error) + ("" if unfit else " It may have been billed.")
            journal.keep(call.id, replace(request.entry, fault=fault))
        return None

    def take(self, request: Request, reply: Message) -> None:
        entry, usage = request.after(reply), request.usage(reply)
        if not reply.stop_reason:
            self.purse.write_off(request.worst)
        else:
            self.purse.pay(usage.cost, request.counted(usage) if reply.usage else request.worst)
        journal.keep(request.call.id, entry)
