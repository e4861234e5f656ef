"""What the panel, a consult and grading have in common: calls to make, and a quote to agree to first."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_UP, Decimal

from msgspec import Struct

from workbench.base import prices
from workbench.base.errors import WorkbenchError
from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.judging import journal
from workbench.judging.calls import Call, Request
from workbench.judging.purse import Sum
from workbench.judging.seats import service_host
from workbench.judging.source import Source

LARGE_JOB = 300  # Calls. From here on a batch is the default.
AT_ONCE = 4
FILES_NAMED = 40


@dataclass(kw_only=True)
class Task(ABC):
    """Plain data, so that what the trustee agreed to is what another process sends."""

    name: str  # Only one process at a time works on a task of this name.
    holds: str  # What the text of its briefs is, for the quote.
    source: Source | None = None
    batch: bool | None = False  # None leaves it to the size of the job.
    retry: bool = False
    notes: list[str] = field(default_factory=list)

    @abstractmethod
    def calls(self, *, forecast: bool = False) -> list[Call]:
        """Those that can be made now, answered or not. A forecast adds those that wait on their answers."""

    def finish(self) -> list[str]:
        """Keep what has been answered, however the task ended. Returns the files written."""
        return []


class Line(Struct, frozen=True):
    """One seat's share of a quote."""

    seat: str
    effort: str | None
    to: str
    calls: int
    estimate: Decimal | None


class Quote(Struct, frozen=True):
    seats: list[Line]
    calls: int  # To be sent now.
    batch: bool
    screenshots: int
    text_bytes: int
    holds: str
    source: str | None  # The folder that judges may read.
    source_files: int
    cited_files: list[str]  # Those sent whole.
    estimate: Decimal | None  # None where a part of it is unknown.
    least_cap: Decimal  # The most that the dearest request can cost.
    suggested_cap: Decimal
    unpriced: list[str]
    needs_key: bool
    answered: int
    in_batches: int
    failed: int
    prices: str
    notes: list[str]

    @property
    def estimated(self) -> str:
        total = functools.reduce(Sum.plus, (line.estimate for line in self.seats), Sum())
        return f"about {total}" if total.known >= prices.CENT else str(total)

    @property
    def cap_advice(self) -> str:
        return (
            f"One call can cost up to {dollars(self.least_cap)}, so the cap must be at least that; "
            f"{dollars(self.suggested_cap)} should see the whole job through."
        )

    def check(self, cap: Decimal | None) -> None:
        if cap is not None and cap < self.least_cap:
            raise WorkbenchError(f"The cap is too small. {self.cap_advice} A lower effort needs less.")

    def leaving(self) -> Iterator[str]:
        """What will leave the machine."""
        shots = f"{counted(self.screenshots, 'screenshot')} and " if self.screenshots else ""
        yield f"{shots}{math.ceil(self.text_bytes / 1000):,} kB of text: {self.holds}."
        if self.cited_files:
            more = len(self.cited_files) - FILES_NAMED
            names = ", ".join(self.cited_files[:FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
            yield f"These cited source files, whole: {names}."
        if self.source:
            yield f"Whatever a judge opens of {counted(self.source_files, 'source file')} in {self.source}."

    def remarks(self) -> Iterator[str]:
        if any(line.to != service_host() and line.calls for line in self.seats):
            yield "An agent runs with your permissions and is billed by its own lab, outside this estimate and the cap."
        if self.unpriced:
            yield (
                f"The price of {', '.join(self.unpriced)} is unknown. Under the cap it counts as "
                f"{prices.capped_as(self.unpriced[0])}, the dearest in the table."
            )
        if self.answered:
            yield f"Already answered, and not paid for again: {counted(self.answered, 'call')}."
        if self.in_batches:
            yield f"To collect from an earlier batch, which counts toward the cap: {counted(self.in_batches, 'call')}."
        if self.failed:
            yield f"Sent before with no answer, and asked again only if you retry: {counted(self.failed, 'call')}."
        if self.batch and self.calls:
            yield (
                "Sent as a batch, at half price, which can take up to a day. Under a cap below "
                f"{dollars(self.suggested_cap)} it goes in several batches, one after another."
            )
        yield from self.notes


def read_cap(text: str) -> Decimal | None:
    """Dollars as people type them. Only “none” is no cap."""
    typed = text.strip().lower().removeprefix("$").removesuffix("$").strip()
    if typed == "none":
        return None
    if not (typed.isascii() and typed.replace(".", "", 1).isdecimal()):
        raise WorkbenchError("Give the cap in dollars, such as 5 or 2.50, or give “none”.")
    return Decimal(typed)


def _estimate(requests: list[Request]) -> Decimal | None:
    unknown = any(each.seat.agent or not each.priced for each in requests)
    return None if unknown else sum((each.likely for each in requests), Decimal(0))


def quote(task: Task) -> Quote:
    """Sends nothing and needs no key. It settles whether the task goes as a batch."""
    calls = {call.id: call for call in task.calls(forecast=True)}.values()
    entries = {call.id: journal.entry(call.id) for call in calls}
    due = [call for call in calls if entries[call.id].is_due(task.retry)]
    held = [call for call in calls if entries[call.id].is_held(task.retry)]
    asked = sum(not call.seat.agent for call in due)
    wanted = bool(held) or asked >= LARGE_JOB if task.batch is None else task.batch
    task.batch = batch = wanted and bool(asked or held)
    requests = [Request(call, entries[call.id], task.source, batch=batch and not call.seat.agent) for call in due]
    billed = [each for each in requests if not each.seat.agent]
    worst = [each.worst for each in billed]
    least = max(worst, default=Decimal(0))
    # Room for the estimate to be well out, and for what is set aside while requests are on their way.
    room = sum(worst) if batch else 2 * sum(each.likely for each in billed) + min(AT_ONCE * least, sum(worst))
    room += sum(Request(call, entries[call.id], task.source, batch=True).worst for call in held)
    lines = []
    for seat in dict.fromkeys(call.seat for call in calls):
        share = [each for each in requests if each.seat == seat]
        lines.append(
            Line(seat.name, seat.effort, " ".join(seat.command) or service_host(), len(share), _estimate(share))
        )
    source = task.source if any(each.source for each in requests) else None
    return Quote(
        seats=lines,
        calls=len(due),
        batch=batch,
        screenshots=len({picture.path for call in due for picture in call.brief.pictures}),
        text_bytes=sum(len(text.encode()) for text in {each.brief.text for each in requests}),
        holds=task.holds,
        source=str(source.folder) if source else None,
        source_files=len(source or ()),
        cited_files=sorted({path for each in requests for path in each.cited}),
        estimate=_estimate(requests),
        least_cap=least.quantize(prices.CENT, ROUND_UP),
        suggested_cap=Decimal(room).quantize(1, ROUND_UP),
        unpriced=sorted({each.seat.model for each in billed if not each.priced}),
        needs_key=bool(billed or held),
        answered=sum(entry.answer is not None for entry in entries.values()),
        in_batches=len(held),
        failed=0 if task.retry else sum(bool(entry.fault) for entry in entries.values()),
        prices=prices.table().as_of,
        notes=task.notes,
    )
