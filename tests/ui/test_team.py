"""Two windows on one PostgreSQL."""

import pytest

from tests.contests import small_contest
from workbench.review.store import postgres
from workbench.ui.features import store

pytest_plugins = ["tests.postgres"]


@pytest.fixture(autouse=True)
def quick_poll(monkeypatch):
    monkeypatch.setattr(store, "POLL_MS", 100)


def test_two_windows_see_one_anothers_labels(sit_down, contest, team, server, tmp_path, monkeypatch, home):
    first = sit_down(contest, team)
    monkeypatch.setenv("WORKBENCH_REVIEWER", "colleague")
    second = sit_down(small_contest(tmp_path / "copy"), team)
    key = first.selection.item.key
    first.press("1")
    second.wait(lambda: second.session.review.items[key].label)
    assert second.selection.item.key == key
    second.press("2")
    first.wait(lambda: first.session.review.items[key].group == "disputed")
    assert server.password not in first.reads() + first.window.status.facts.toolTip()
    first.quit()
    assert not [file for file in home.rglob("*") if file.is_file() and server.password.encode() in file.read_bytes()]


def test_the_window_outlives_a_server_that_hangs(sit_down, contest, team, server, monkeypatch):
    trustee = sit_down(contest, f"{team}&connect_timeout=2")
    trustee.press("1")
    finding, capture = trustee.finding, trustee.capture
    with monkeypatch.context() as patch, server.hung():
        patch.setattr(postgres, "SILENCE", 0.1)
        trustee.wait(lambda: not trustee.session.jobs.idle)
        trustee.press("Left")
        assert trustee.capture != capture and not trustee.window.banner.isVisible()
        trustee.wait(trustee.window.banner.isVisible)
        trustee.press("1")
        assert "could not be saved" in trustee.reads() and trustee.finding == finding
    trustee.wait(lambda: "reached again" in trustee.reads())
    trustee.press("1")
    assert trustee.session.review.find(finding).label
