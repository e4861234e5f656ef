import pytest

from workbench.base.errors import WorkbenchError
from workbench.practice.app import App

builds = pytest.mark.parametrize("fixed", [False, True], ids=["planted", "fixed"])


def bought(folder, fixed, days=0):
    app = App(folder, fixed)
    for step in [("stock", "NIMB"), ("order", "Buy"), ("shares", "10"), ("confirm", ""), *[("next-day", "")] * days]:
        app.act(*step)
    return app


def test_a_game_resumed_on_its_first_day_is_unchanged(tmp_path):
    assert bought(tmp_path, False).view()["portfolio"] == App(tmp_path, False).view()["portfolio"]


def test_resuming_later_goes_wrong_in_four_ways(tmp_path):
    bought(tmp_path, False, days=1)
    app = App(tmp_path, False)
    view, day = app.view(), app.game.day
    assert view["portfolio"]["holdings"][0]["price"] == "$0.00"
    assert view["home"]["left"] == "11,352"
    assert len(view["market"]) == 3
    app.act("next-day", "")
    assert app.game.day < day


def test_the_fixed_build_resumes_where_it_was(tmp_path):
    before, after = bought(tmp_path, True, days=4).view(), App(tmp_path, True).view()
    assert all(before[part] == after[part] for part in ("home", "market", "portfolio"))


@builds
def test_zero_and_no_sales_are_written_properly_only_when_fixed(tmp_path, fixed):
    view = bought(tmp_path, fixed).view()
    shown = view["portfolio"]["holdings"][0]["gain"], view["activity"]["average"]
    assert shown == (("$0.00", "$0.00") if fixed else ("−$0.00", "$NaN"))


@builds
def test_weekends_use_up_days_unless_fixed(tmp_path, fixed):
    assert bought(tmp_path, fixed, days=3).game.days_left == (27 if fixed else 25)


@builds
def test_start_asks_first_only_when_fixed(tmp_path, fixed):
    app = bought(tmp_path, fixed)
    app.act("start", "")
    assert bool(app.game.holdings) == fixed
    app.act("start", "")
    assert not app.game.holdings


def test_selling_returns_the_money(tmp_path):
    app = bought(tmp_path, False)
    for step in [("order", "Sell"), ("shares", "10"), ("confirm", "")]:
        app.act(*step)
    assert (app.game.cash, app.game.holdings) == (10_000, {})


UNKNOWN_STOCK = '{"trades": [{"side": "Buy", "symbol": "X", "shares": 1, "cents": 1, "day": 1}]}'


@pytest.mark.parametrize("saved", ["", "[]", '{"level": 9}', '{"clock": 99999999999}', UNKNOWN_STOCK])
def test_an_unreadable_save_stops_the_launch_and_is_kept(tmp_path, saved):
    (tmp_path / "Documents").mkdir()
    (tmp_path / "Documents" / "save.json").write_text(saved)
    with pytest.raises(WorkbenchError, match=r"save\.json cannot be read"):
        App(tmp_path, False)
    assert (tmp_path / "Documents" / "save.json").read_text() == saved
