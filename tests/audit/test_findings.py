"""What the evidence has to be for a warning on a finding. How it may be worded is in test_wordings."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.audit.hunts import SHOP, finding, shop, tap, warnings, write_actions
from tests.contests import element, write_capture, write_log
from workbench.audit.citations import citations
from workbench.audit.sums import wrong_sums

HIDDEN = finding(1, "The delivery terms are hidden behind the button in cart.png.")
DEAD = finding(1, "Checkout does nothing in cart-2.png.")
UP = {"do": "swipe", "from": [100, 300], "to": [100, 100]}


def test_never_scrolled_names_what_is_below_the_fold(tmp_path):
    shop(tmp_path, HIDDEN)
    (warning,) = warnings(tmp_path)
    assert (warning.code, warning.capture) == ("never-scrolled", "cart")
    assert "“Delivery terms” below the fold" in warning.message


@pytest.mark.parametrize(
    ("actions", "warned"),
    [
        (["cart", UP, "cart-2", tap(100, 320), "pay"], False),
        (["cart", tap(100, 285), UP, "cart-2", tap(100, 320), "pay"], False),
        (["cart", "cart-2", tap(100, 320), UP, "pay"], True),
        (["cart", "cart-2", tap(100, 320), "pay", UP], True),
        (["cart", {"do": "swipe", "from": [5, 200], "to": [190, 205]}, "cart-2", "pay"], True),
    ],
)
def test_only_a_scroll_on_that_screen_counts(tmp_path, actions, warned):
    run = shop(tmp_path, HIDDEN)
    write_capture(run, "pay", 5)
    write_actions(run, *actions)
    assert bool(warnings(tmp_path, "never-scrolled")) == warned


def test_with_no_action_log_it_goes_by_the_captures_and_says_so(tmp_path):
    run = shop(tmp_path, HIDDEN)
    (run / "actions.jsonl").unlink()
    assert "no action log" in warnings(tmp_path, "never-scrolled")[0].message
    write_capture(run, "cart-3", 3, [each | {"frame": each["frame"] | {"y": each["frame"]["y"] - 90}} for each in SHOP])
    assert not warnings(tmp_path, "never-scrolled")


def test_a_missed_tap_says_by_how_much_and_points_at_the_control(tmp_path):
    shop(tmp_path, DEAD)
    (warning,) = warnings(tmp_path)
    assert (warning.message, warning.capture, warning.element) == (
        "The tap at 100, 285 fell 15 points above “Checkout”.",
        "cart",
        7,
    )


@pytest.mark.parametrize("taps", [[tap(100, 320)], [tap(100, 285), tap(100, 320)], []])
def test_a_control_that_was_hit_or_never_tapped_gets_no_warning(tmp_path, taps):
    write_actions(shop(tmp_path, DEAD), "cart", *taps, "cart-2")
    assert not warnings(tmp_path)


def test_a_dismissal_needs_no_method_or_capture_and_a_claim_needs_both(tmp_path):
    bare = {"observed": "The terms are hidden.", "verification": "VERIFIED"}
    shop(tmp_path, finding(1, verdict="Not a bug", **bare), finding(2, **bare | {"observed": "It is red."}))
    assert {(w.finding, w.code) for w in warnings(tmp_path)} == {
        ("run-1/F2", "no-method"),
        ("run-1/F2", "missing-evidence"),
    }


def test_a_number_is_not_missed_in_a_capture_that_has_no_tree(tmp_path):
    run = shop(tmp_path, finding(1, "cart-2.png shows $5.00."))
    assert warnings(tmp_path, "value")
    (run / "cart-2.describe.json").unlink()
    assert not warnings(tmp_path, "value")


def test_a_second_look_may_match_the_first(tmp_path):
    shop(
        tmp_path, finding(1, "The total went from right to wrong (cart.png).", verification="Re-observed in cart-2.png")
    )
    assert not warnings(tmp_path)


@pytest.mark.parametrize(("second", "warned"), [("Pick a colour", True), ("Tap again, and nothing changes", False)])
def test_a_report_without_findings_may_not_offer_one_picture_as_two_steps(tmp_path, second, warned):
    run = shop(tmp_path)
    write_log(run, f"1. Open the cart: cart.png\n2. {second}: cart-2.png\n")
    assert [(w.code, w.other, w.capture) for w in warnings(tmp_path)] == [
        ("same-screenshot", "cart", "cart-2")
    ] * warned


def test_an_altered_file_is_reported_on_the_finding_that_cites_it_or_else_on_the_run(tmp_path):
    run = shop(tmp_path, finding(1, "It is red in cart.png."))
    write_capture(run, "pay", 3, [element("Button", "Pay", 0, 100, 99, 44)])
    write_capture(run, "done", 4)
    for name in ("cart", "pay"):
        shutil.copy(run / "done.png", run / f"{name}.png")
    assert [(w.finding, w.capture) for w in warnings(tmp_path, "altered")] == [("run-1/F1", "cart"), (None, "pay")]


def test_a_wrong_sum_outside_any_finding_is_the_runs(tmp_path):
    shop(tmp_path, "I make it 2 × $3.00 = $7.00.\n\n", finding(1, "It is red in cart.png."))
    (warning,) = warnings(tmp_path)
    assert (warning.code, warning.finding) == ("bad-arithmetic", None)
    assert "comes to 6" in warning.message


def test_source_is_not_judged_without_a_folder_nor_read_outside_it(tmp_path):
    shop(tmp_path, finding(1, "cart.png: ../private.py:1 has `key = 1`, and linked.py:1 has `key = 1`."))
    (tmp_path / "private.py").write_text("key = 1")
    (tmp_path / "source/linked.py").symlink_to(tmp_path / "private.py")
    assert ["no such file" in each.message for each in warnings(tmp_path, "bad-source")] == [True, True]
    (tmp_path / "contest.toml").unlink()
    assert not warnings(tmp_path, "bad-source")


@given(st.integers(1, 999), st.integers(1, 999_999), st.integers(1, 999_999))
def test_a_right_sum_passes_and_one_that_is_well_out_does_not(count, price, fee):
    def written(out):
        return f"{count} × ${price / 100:,.2f} + ${fee / 100:,.2f} = ${(count * price + fee + out) / 100:,.2f}"

    assert not list(wrong_sums(written(0)))
    assert list(wrong_sums(written(count + 2)))


@given(st.text("0123456789 .,+-×/=()%$xa:`", max_size=60))
def test_any_text_can_be_read_for_sums_and_citations(text):
    assert all(0 <= at < len(text) for at, _ in wrong_sums(text))
    assert all(each.line <= each.last for each in citations(f"a.py{text}"))


def test_a_crop_is_a_closer_look_and_not_another_state(tmp_path):
    run = shop(tmp_path, finding(1, "In cart.png the total wraps. See cart-2-crop-total.png."))
    shutil.copy(run / "cart.png", run / "cart-2-crop-total.png")
    assert warnings(tmp_path) == []


@pytest.mark.parametrize(
    "verification",
    ["Re-observed (pending order listed)", "Reproduced: required field error", "Took one more screenshot"],
)
def test_what_was_seen_is_not_taken_for_a_check_that_was_left_undone(tmp_path, verification):
    shop(tmp_path, finding(1, "It is red in cart.png.", verification=verification))
    assert warnings(tmp_path, "no-method") == []
