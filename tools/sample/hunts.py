"""What each run does on the simulator.

Steps are parted by commas or lines. A capitalised word captures that screen, and `perform` reads the rest.
"""

import itertools
import random
import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from workbench.devices import Device
from workbench.evidence.models import Action
from workbench.evidence.screen import Rect
from workbench.replay.recorder import Recorder


class Hunt(NamedTuple):
    minutes: float
    steps: str


HUNTS = {
    "run-1": Hunt(
        19.2,
        """Home, tap tab-market, Market, crop stock-ZEPH, scroll, Market, tap tab-news, News
        tap tab-levels, Levels, tap level-1, Briefing, tap back
        tap tab-market, tap stock-NIMB, Stock, tap buy, tap shares-25, Order, tap confirm, Portfolio
        tap tab-home, tap next-day, Home, tap tab-portfolio, Portfolio
        relaunch, Home, tap tab-portfolio, Portfolio""",
    ),
    "run-2": Hunt(
        18.6,
        """Home, tap tab-news, News, tap tab-levels, Levels, tap level-2, Briefing, tap back
        tap tab-market, Market, tap stock-KOVA, Stock, tap buy, tap shares-10, Order, tap confirm, Portfolio
        tap holding-KOVA, tap buy, tap shares-5, tap confirm, Portfolio, crop holding-KOVA
        tap tab-home, tap next-day, tap next-day, Home, tap next-day, Home
        relaunch, Home, tap next-day, Home, tap next-day, Home, tap tab-market, Market""",
    ),
    "run-3": Hunt(
        18.1,
        """Home, tap tab-portfolio, Portfolio, tap activity, Activity, tap back
        tap tab-market, Market, tap stock-IRON, Stock, tap buy, Order, tap back, tap back, tap tab-news, News
        tap tab-home, tap next-day, Home, tap tab-levels, Levels, tap level-1, Briefing, tap start, Home
        tap tab-portfolio, Portfolio""",
    ),
    "run-4": Hunt(
        19.5,
        """Home, tap tab-market, Market, tap search, type luma, Market, tap stock-LUMA, Stock
        tap buy, tap shares, type 50, Order, tap shares-25, Order, tap confirm, Portfolio
        tap activity, Activity, tap back, tap tab-home, tap next-day, tap next-day, Home
        tap tab-news, News, tap tab-home, tap next-day, Home
        tap tab-levels, Levels, tap level-3, Briefing""",
    ),
    "run-5": Hunt(
        17.4,
        """Home, tap tab-news, News, tap tab-levels, Levels, tap level-1, Briefing, tap back
        tap level-2, Briefing, tap back, tap tab-market, Market, tap stock-ZEPH, Stock
        tap buy, tap shares-25, Order, tap confirm, tap tab-home, tap next-day, Home
        tap tab-portfolio, Portfolio, tap tab-news, News""",
    ),
    "run-6": Hunt(
        4.3,
        """Home, tap tab-market, Market, pull, Market, tap stock-ORCH, Stock, miss buy, Stock
        tap back, tap tab-home, tap next-day, Home""",
    ),
}


def record(hunt: Hunt, device: Device, folder: Path, start: datetime) -> None:
    steps = re.split(r"\s*[,\n]\s*", hunt.steps)
    # An agent thinks for longest after a screenshot.
    chance = random.Random(folder.name)
    pauses = [chance.uniform(3, 8) if step.istitle() else chance.uniform(0.5, 1.5) for step in ["launch", *steps[:-1]]]
    now = start
    recorder = Recorder(device, folder, clock=lambda: now)
    recorder.start()
    for step, spent in zip(steps, itertools.accumulate(pauses), strict=True):
        now = start + timedelta(seconds=round(60 * hunt.minutes * spent / sum(pauses)))
        perform(recorder, step)


def perform(recorder: Recorder, step: str) -> None:
    def frame(identifier: str) -> Rect:
        return next(node.frame for node in recorder.device.tree().nodes if node.frame and node.identifier == identifier)

    def tap(x: float, y: float) -> None:
        recorder.perform(Action("tap", x, y))

    match step.split():
        case ["tap", identifier]:
            tap(*frame(identifier).centre)
        case ["miss", identifier]:
            tap(frame(identifier).centre[0], frame(identifier).y - 11)
        case ["type", text]:
            recorder.perform(Action("text", text=text))
        case ["scroll"]:
            recorder.perform(Action("swipe", start=(220, 700), end=(220, 300)))
        case ["pull"]:
            recorder.perform(Action("swipe", start=(220, 300), end=(220, 600)))
        case ["relaunch"]:
            recorder.perform(Action("terminate"))
            recorder.perform(Action("launch"))
        case ["crop", identifier]:
            recorder.crop(identifier, frame(identifier))
        case _:
            recorder.capture(step)
