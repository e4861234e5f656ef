"""Makes a task's calls, a few at a time, under the cap."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct

from workbench.base.errors import WorkbenchError, explain
from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.judging import journal, outside
from workbench.judging.calls import Call
from workbench.judging.credentials import require_key
from workbench.judging.purse import Purse, Sum
from workbench.judging.task import AT_ONCE, Quote, Task

if TYPE_CHECKING:
    from workbench.judging.service import Service

_TICK = 0.2


class Progress(Struct, frozen=True):
    done: int
    total: int
    spent: Sum
    doing: str = ""

    def __str__(self) -> str:
        return f"{self.done:,} of {counted(self.total, 'call')}. Spent: {self.spent}. {self.doing}".strip()


class Fault(Struct, frozen=True):
    seat: str
    about: str
    cause: str


class Outcome(Struct, frozen=True):
    answered: int
    failed: list[Fault]  # These are asked again only on a retry.
    left: int  # Not sent, or still in a batch.
    stopped: str  # Why some are left.
    spent: Decimal | None  # None where a part of it is unknown.
    known: Decimal
    doubtful: Decimal
    written: list[str]

    def __str__(self) -> str:
        counts = [f"{counted(self.answered, 'call')} answered"]
        counts += [f"{len(self.failed):,} with no answer"] if self.failed else []
        counts += [f"{self.left:,} left"] if self.left else []
        cut = (
            f" Replies that broke off were counted as {dollars(self.doubtful)} under the cap." if self.doubtful else ""
        )
        return f"{', '.join(counts)}. Spent: {Sum(self.known, self.spent is not None)}.{cut}"


def perform(
    task: Task, agreed: Quote, cap: Decimal | None, cancelled: Callable[[], bool]
) -> Iterator[Progress | Outcome]:
    """Progress, and at last the outcome. On a cancel, replies that are on their way are still waited for and kept."""
    agreed.check(cap)
    key = require_key() if agreed.needs_key else ""
    with journal.alone(task.name), contextlib.closing(_Runner(task, key, cap)) as runner:
        try:
            yield from runner.run(agreed.calls + agreed.in_batches, cancelled)
        finally:
            calls = task.calls(forecast=True)
            written = task.finish()
        yield runner.outcome(calls, written)


class _Runner:
    def __init__(self, task: Task, key: str, cap: Decimal | None) -> None:
        self._task, self._purse, self._stop = task, Purse(cap), threading.Event()
        self._doing, self._stopped = "", ""
        self._tried: set[str] = set()
        self._done: set[str] = set()
        self._service: Service | None = None
        if key:
            from workbench.judging import service

            self._service = service.Service(key, self._purse, self._stop)

    def close(self) -> None:
        if self._service:
            self._service.client.close()

    def run(self, total: int, cancelled: Callable[[], bool]) -> Iterator[Progress]:
        with ThreadPoolExecutor(AT_ONCE, "call") as pool:
            try:
                while not self._stop.is_set() and (errands := self._errands()):
                    running = {pool.submit(self._attempt, errand) for errand in errands}
                    while running:
                        if cancelled():
                            self._halt("You stopped it.")
                        doing = "Stopping, once the replies on their way are in" if self._stop.is_set() else self._doing
                        yield Progress(min(len(self._done), total), total, self._purse.spent, doing)
                        finished, running = wait(running, _TICK, FIRST_EXCEPTION)
                        for each in finished:
                            each.result()
            finally:
                self._stop.set()

    def _halt(self, cause: str) -> None:
        self._stopped = self._stopped or cause
        self._stop.set()

    def _attempt(self, errand: Callable[[], None]) -> None:
        try:
            errand()
        except (WorkbenchError, OSError) as error:
            self._halt(explain(error))

    def _errands(self) -> list[Callable[[], None]]:
        """The next round of work. Batches sent earlier come first, since they too count toward the cap."""
        fresh = {call.id: call for call in self._task.calls() if call.id not in self._tried}.values()
        entries = {call.id: journal.entry(call.id) for call in fresh}
        if held := [call for call in fresh if entries[call.id].is_held(self._task.retry)]:
            return [partial(self._batch, held, earlier=True)]
        due = [call for call in fresh if entries[call.id].is_due(self._task.retry)]
        self._tried.update(call.id for call in due)
        batched = [call for call in due if self._task.batch and not call.seat.agent]
        # Seats of one model take a brief in turn, so that all but the first read it from the cache.
        turns = defaultdict(list)
        for call in due:
            if call.seat.agent or not self._task.batch:
                turns[call.seat.model, call.about].append(call)
        errands: list[Callable[[], None]] = [partial(self._batch, batched)] if batched else []
        return errands + [partial(self._ask, calls) for calls in turns.values()]

    def _connected(self) -> "Service":
        if not self._service:
            raise WorkbenchError("There is more to send than you agreed to, since something changed. Start again.")
        return self._service

    def _ask(self, calls: list[Call]) -> None:
        for call in calls:
            if self._stop.is_set():
                return
            if call.seat.agent:
                outside.ask(call, self._task.source)
                self._purse.pay(None, Decimal(0))
            else:
                self._connected().ask(call, self._task.source, self._task.retry)
            self._count([call])

    def _batch(self, calls: list[Call], *, earlier: bool = False) -> None:
        from workbench.judging.batches import Batches

        def tell(doing: str) -> None:
            self._doing = doing
            self._count(calls)

        batches = Batches(self._connected(), self._task.source, tell)
        batches.collect(calls) if earlier else batches.send(calls)
        tell("")

    def _count(self, calls: list[Call]) -> None:
        entries = ((call.id, journal.entry(call.id)) for call in calls if call.id not in self._done)
        self._done.update([name for name, entry in entries if entry.answer is not None or entry.fault])

    def outcome(self, calls: list[Call], written: list[str]) -> Outcome:
        entries = [(call, journal.entry(call.id)) for call in {call.id: call for call in calls}.values()]
        answered = sum(entry.answer is not None for _, entry in entries)
        failed = [Fault(call.seat.name, call.about, entry.fault) for call, entry in entries if entry.fault]
        left, purse = len(entries) - answered - len(failed), self._purse
        causes = [self._stopped or ("The next call could have gone over the cap." if purse.ran_out else "")]
        causes += ["A batch goes on at the service."] * any(entry.batch and not entry.fault for _, entry in entries)
        stopped = " ".join(filter(None, causes)) if left or failed else ""
        known, whole = purse.spent
        return Outcome(answered, failed, left, stopped, known if whole else None, known, purse.doubtful, written)
