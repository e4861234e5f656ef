"""Calls sent as Message Batches, at half price."""

import json
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import anthropic
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.folders import MIB
from workbench.judging import journal
from workbench.judging.calls import Call, Request
from workbench.judging.service import ATTEMPTS, FAILURES, Service
from workbench.judging.source import Source

MOST_BYTES = 100 * MIB  # The service takes 256 MB. This much is held in memory several times over.
MOST_REQUESTS = 10_000
LONGEST_PAUSE = 60
_CLOCK_SLACK = 24 * 3600
_STATES = ("processing", "succeeded", "errored", "canceled", "expired")
_LOST = "Its batch cannot be found with this key, and may have been billed."


class Batches:
    def __init__(self, service: Service, source: Source | None, tell: Callable[[str], None]) -> None:
        self._service, self._source, self._tell = service, source, tell
        self._reading = service.client.with_options(max_retries=4).messages.batches

    def _request(self, call: Call) -> Request:
        return Request(call, journal.entry(call.id), self._source, batch=True)

    def send(self, calls: list[Call]) -> None:
        """As many at once as the cap could pay for if every reply ran to its limit, and then the next lot."""
        waiting = calls[::-1]
        while waiting and not self._service.stop.is_set():
            sent: list[Call] = []
            for lot in self._lots(waiting):
                self._submit(lot)
                sent += (request.call for request, _ in lot)
            if not sent:
                self._service.purse.ran_out = not self._service.stop.is_set()
                return
            self.collect(sent)

    def _lots(self, waiting: list[Call]) -> Iterator[list[tuple[Request, dict[str, Any]]]]:
        lot: list[tuple[Request, dict[str, Any]]] = []
        size, held = 0, Decimal(0)
        while waiting and not self._service.stop.is_set():
            request = self._request(waiting[-1])
            if not self._service.purse.fits(held := held + request.worst):
                break
            waiting.pop()
            lot.append((request, params := request.params()))
            size += len(json.dumps(params))
            if size > MOST_BYTES or len(lot) == MOST_REQUESTS:
                yield lot
                lot, size = [], 0
        if lot and not self._service.stop.is_set():
            yield lot

    def _submit(self, lot: list[tuple[Request, dict[str, Any]]]) -> None:
        name, receipt = f"batch-{uuid.uuid4().hex[:16]}", journal.Receipt(len(lot), time.time())
        self._tell(f"Sending a batch of {len(lot):,}")
        for request, _ in lot:
            journal.keep(request.call.id, replace(request.entry, fault="", batch=name, brief=request.brief.sha256))
        requests: Any = [{"custom_id": f"{request.call.id}-{name}", "params": params} for request, params in lot]
        journal.keep(name, receipt)  # Until this is written, the batch has certainly not been sent.
        for attempt in range(ATTEMPTS):
            try:
                created = self._service.client.messages.batches.create(requests=requests)
                journal.keep(name, replace(receipt, id=created.id or ""))
                return
            except FAILURES as error:
                if not self._service.unbilled(error):
                    cause = f"{self._service.cause(error)} The batch may have arrived, and is looked for next time."
                    raise WorkbenchError(cause) from None
                try:
                    self._service.back_off(error, attempt)
                except WorkbenchError:
                    self._give_back([request.call for request, _ in lot], name)
                    raise
                if self._service.stop.is_set():
                    self._give_back([request.call for request, _ in lot], name)
                    return

    def collect(self, calls: list[Call]) -> None:
        """Wait for the batches that hold any of these calls, whoever sent them, and take their answers."""
        held = defaultdict(list)
        for call in calls:
            held[journal.entry(call.id).batch].append(call)
        for name in filter(None, held):
            try:
                self._collect(name, held[name])
            except anthropic.NotFoundError:
                # They stay in it, since the key that sent it would still find it.
                for call in held[name]:
                    journal.keep(call.id, replace(journal.entry(call.id), fault=_LOST))
                raise WorkbenchError("The service does not know a batch that was sent to it.") from None
            except FAILURES as error:
                raise WorkbenchError(f"{self._service.cause(error)} The batch is collected next time.") from None

    def _collect(self, name: str, calls: list[Call]) -> None:
        receipt, wanted = journal.receipt(name), {f"{call.id}-{name}": call for call in calls}
        for batch in self._candidates(receipt) if receipt else ():
            if not self._wait_for(batch):
                return
            # Read to the end first, so that a broken download changes nothing.
            results = [each for each in self._reading.results(batch) if each.custom_id in wanted]
            for each in results:
                self._take(wanted[each.custom_id], each.result)
            if results or (receipt and receipt.id):
                self._give_back(calls, name, "The batch came back without it.")
                return
        self._give_back(calls, name)

    def _candidates(self, receipt: journal.Receipt) -> Iterator[str]:
        """After a kill between sending a batch and hearing its id, it is told by its size and then by its results."""
        if receipt.id:
            yield receipt.id
            return
        for batch in self._reading.list(limit=100):
            if batch.created_at.timestamp() < receipt.at - _CLOCK_SLACK:
                return
            if sum(getattr(batch.request_counts, state) for state in _STATES) == receipt.size:
                yield batch.id

    def _wait_for(self, batch: str) -> bool:
        pause = 0.05
        while not self._service.stop.is_set():
            if self._reading.retrieve(batch).processing_status == "ended":
                return True
            self._tell("Waiting for the batch, which can take up to a day")
            self._service.stop.wait(pause := min(2 * pause, LONGEST_PAUSE))
        return False

    def _take(self, call: Call, result: Any) -> None:
        held = journal.entry(call.id)
        request = Request(call, held, None, batch=True)
        request.entry = replace(held, batch="")  # With the files that were sent, whatever the source is now.
        try:
            if result.type == "succeeded":
                self._service.take(request, result.message)
                return
            cause = f": {self._service.quoted(result.error.error.message)}" if result.type == "errored" else ""
            fault = f"The batch gave it back as {result.type}{cause}."
        except FAILURES as error:
            self._service.purse.write_off(request.worst)
            fault = self._service.cause(error)
        journal.keep(call.id, replace(request.entry, fault=fault))

    def _give_back(self, calls: list[Call], name: str, fault: str = "") -> None:
        for call in calls:
            if (entry := journal.entry(call.id)).batch == name:
                journal.keep(call.id, replace(entry, batch="", fault=fault))
