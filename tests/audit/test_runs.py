import json

import pytest

from tests.audit.hunts import shop, tap, warnings, write_actions
from tests.contests import element, write_capture, write_log


def test_a_stop_is_found_by_its_name_however_written_or_by_the_screens_heading(tmp_path):
    run = shop(tmp_path)
    write_capture(run, "03-order-history-screen", 3)
    write_capture(run, "step-4", 4, [element("Heading", "Settings", 0, 40, 100, 20)])
    (tmp_path / "contest.toml").write_text('stops = ["Cart", "Order History", "Order", "Settings", "Help"]')
    (warning,) = warnings(tmp_path)
    assert warning.message == "There is no capture of Order and Help, which the contest requires."


@pytest.mark.parametrize(
    ("log", "warned"),
    [
        ("Visited Cart, Profile and Help.", True),
        ("I went through the Cart and Profile screens.", True),
        ("**Screens visited:** Cart → Profile", True),
        ("Stops covered:\n- Cart\n- Profile\n", True),
        ("I opened the Profile screen and it looked fine.", True),
        ("SCREEN: Cart\nOBSERVED: Fine.\n\nSCREEN: Profile\nOBSERVED: Fine.\n", True),
        ("Visited cart and Profile, then stopped.", True),
        ("Visited Cart.", False),
        ("Visited Cart but not Profile.", False),
        ("I never visited Profile.", False),
        ("Not visited: Profile", False),
        ("The label is covered by Profile.", False),
        ("Covered all eight stops, bought ZEPH and played one turn.", False),
    ],
)
def test_a_screen_that_the_log_says_it_visited_needs_a_capture(tmp_path, log, warned):
    write_log(shop(tmp_path), log)
    assert ["Profile" in each.message for each in warnings(tmp_path, "coverage")] == [True] * warned


@pytest.mark.parametrize(("minutes", "told"), [(3, ["stopped after 3"]), (14, []), (21, []), (30, ["overran"])])
def test_a_run_is_held_to_its_time(tmp_path, minutes, told):
    start, end = ({"at": f"2026-06-01T10:{each:02}:00Z"} for each in (0, minutes))
    write_actions(shop(tmp_path), tap(1, 1) | start, "cart", "cart-2", tap(1, 1) | end)
    (tmp_path / "contest.toml").write_text("budget_minutes = 20")
    assert [words in each.message for each, words in zip(warnings(tmp_path), told, strict=True)] == [True] * len(told)


def test_the_run_whose_saved_state_differs_is_told_apart_from_mere_caches(tmp_path):
    for number, saved in enumerate(['{"day": 9}', '{"day": 1, "a": 2}', '{"a":2,"day":1}'], 1):
        write_capture(run := tmp_path / f"run-{number}", "home", 0)
        (run / "snapshot/Library/Caches").mkdir(parents=True)
        (run / "snapshot/save.json").write_text(saved)
        (run / "snapshot/Library/Caches/tiles").write_text(str(number))
    assert [(each.code, each.run) for each in warnings(tmp_path)] == [("start-state", "run-1")]


def test_no_warning_gives_a_sealed_stack_away(contest):
    (contest / "identities.json").write_text(
        json.dumps({"run-1": {"stack": "Heron"}, "run-2": {"inherits_from": "Heron"}})
    )
    write_log(contest / "run-1", "Heron wrote this.")
    found = warnings(contest)
    assert {(each.code, each.run) for each in found} == {("identity-leak", "run-1"), ("start-state", "run-2")}
    assert "Heron" not in repr(found)
