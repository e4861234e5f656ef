"""The one test that calls the real service. It spends up to a dollar."""

import os

import pytest


@pytest.mark.skipif("WORKBENCH_LIVE_KEY" not in os.environ, reason="WORKBENCH_LIVE_KEY is not set")
def test_a_real_model_fills_in_a_ballot(judge, ballot, source, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", os.environ["WORKBENCH_LIVE_KEY"])
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    judge("--effort", "low", "--source", source, models=["claude-sonnet-5-5"], cap="1")
    written = ballot("claude-sonnet-5-5-seat-1")
    assert (len(written["votes"]), len(written["ranking"])) == (4, 2)
    assert 0 < written["cost"] <= 1
