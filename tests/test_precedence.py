"""Threads give way to a key, on a clock that the tests turn."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from workbench.base import precedence


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1.0, slept=[])
    monkeypatch.setattr(precedence, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=clock.slept.append))
    monkeypatch.setattr(precedence, "_until", 0.0)
    return clock


def on_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_another_thread_waits_out_the_frame_and_the_windows_does_not(clock):
    precedence.take_precedence()
    assert (list(precedence.giving_way("a")), clock.slept) == (["a"], [])
    assert on_a_thread(lambda: list(precedence.giving_way("a"))) == ["a"]
    assert clock.slept == [pytest.approx(precedence.FRAME)]


def test_a_key_that_repeats_faster_than_a_frame_leaves_the_others_time(clock):
    for _ in range(100):
        clock.now += 0.005
        precedence.take_precedence()
        on_a_thread(precedence.give_way)
    assert 50 <= len(clock.slept) <= 80
