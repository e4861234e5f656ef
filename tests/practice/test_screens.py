import io
from contextlib import closing, contextmanager

import pytest
from PIL import Image

from tools.sample.hunts import perform
from workbench.devices import open_device
from workbench.replay.recorder import Recorder


@pytest.fixture
def phone(simulator, tmp_path):
    @contextmanager
    def drive(*options):
        running = simulator(*options)
        with closing(open_device(f"idb:{running.address}", "workbench.practice")) as device:

            def after(steps):
                for step in steps.split(", "):
                    perform(Recorder(device, tmp_path), step)
                return {node.identifier: node for node in device.tree().nodes}

            yield after
        assert running.process.communicate()[0] == "", "QML had something to complain about"

    return drive


def test_the_star_labels_are_below_the_fold_until_scrolled(phone):
    with phone() as after:
        assert after("tap tab-levels, tap level-1")["star-threshold-3"].frame.y >= 956
        screen = after("scroll")
        assert screen["star-threshold-3"].label == "3★ $13,000"
        assert screen["star-threshold-3"].frame.y + 40 < screen["start"].frame.y


@pytest.mark.parametrize("options", [(), ("--fixed",)])
def test_only_double_digit_moves_wrap_and_none_when_fixed(phone, options):
    with phone(*options) as after:
        for _ in range(4):
            changes = [node for name, node in after("tap tab-market").items() if name.startswith("change-")]
            wrapped = [node.label for node in changes if node.frame.height > 20]
            assert wrapped == [node.label for node in changes if len(node.label) > 6 and not options]
            after("tap tab-home, tap next-day")


def test_scrolling_draws_nothing_over_the_title(tmp_path):
    with closing(open_device("practice")) as device:
        titles = []
        for step in ("tap tab-market", "scroll"):
            perform(Recorder(device, tmp_path), step)
            titles.append(Image.open(io.BytesIO(device.screenshot())).crop((0, 0, 880, 248)).tobytes())
    assert titles[0] == titles[1]


def test_shift_moves_the_content_down(phone):
    with phone() as plain, phone("--shift", "40") as shifted:
        assert shifted("tap tab-home")["next-day"].frame.y == plain("tap tab-home")["next-day"].frame.y + 40


def test_the_share_field_follows_typing_and_buttons(phone):
    with phone() as after:
        assert after("tap stock-NIMB, tap buy, tap shares, type 2x")["shares"].value == "12"
        assert after("tap more, tap shares, type 0")["shares"].value == "130"
        assert after("tap confirm")["notice"].label == "Not enough cash for this order"
        assert after("tap shares-max, tap confirm, tap activity")["trade-1"].label == "$9,888.45"


def test_the_app_survives_a_date_before_every_listing(phone):
    with phone() as after:
        assert after("tap next-day, relaunch, " * 3 + "tap tab-news, tap tab-market")["count"].label == "0 stocks"
