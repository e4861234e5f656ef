import contextlib
import subprocess
from decimal import Decimal

import msgspec
import pytest
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import open_device
from workbench.evidence.models import Action
from workbench.evidence.screen import Node, Tree
from workbench.operations.live import Live
from workbench.replay.checks import Check, Draft, Outcome, check_text, parse_check, read_build, run_check
from workbench.replay.checks.arithmetic import NUMBER, evaluate, value_of
from workbench.replay.checks.reading import showing
from workbench.replay.guard import ConsentNeeded, Guard
from workbench.replay.player import Replay
from workbench.replay.trail import Way


def check(steps, more=""):
    return parse_check(f"holds_means: no-bug\n{more}\nsteps:\n{steps}")


def draft_at(device, run, capture):
    replay = Replay(Guard(device), run)
    list(replay.play(capture))
    return Draft(device, Way(capture))


def test_scroll_and_see_finds_the_labels_and_anyone_can_rerun_it(practice, runs):
    assert draft_at(practice, runs["run-5"], "briefing").expect("$10,500").result == "does-not-hold"
    outcome = draft_at(practice, runs["run-5"], "briefing").scroll_and_see()
    assert outcome.shows == "no-bug"
    assert "$10,500" in outcome.check
    assert len(outcome.shots) > 1
    assert msgspec.json.decode(msgspec.json.encode(outcome), type=Outcome) == outcome
    assert run_check(parse_check(outcome.check), Guard(practice), runs["run-5"]).result == "holds"


def test_driving_by_hand_writes_a_check_that_tells_when_the_bug_is_fixed(practice, runs):
    draft = draft_at(practice, runs["run-5"], "home-2")
    for action in (Action("terminate"), Action("launch")):
        draft.perform(action)
    draft.expect(next(node for node in practice.tree().nodes if node.identifier == "days-left"))
    written = parse_check(draft.finish("bug").check)
    assert parse_check(check_text(written)) == written
    assert run_check(written, Guard(practice), runs["run-5"]).shows == "bug"
    with contextlib.closing(open_device("practice:fixed")) as fixed:
        assert run_check(written, Guard(fixed), runs["run-5"]).shows == "no-bug"


def expected(outcome):
    return [step.visible for step in parse_check(outcome.check).steps if hasattr(step, "visible")]


def test_a_record_expects_what_came_into_view_else_what_is_quoted_else_nothing(practice, runs):
    run, quoted = runs["run-5"], ["Start level", "Not on this screen"]
    bare = draft_at(practice, run, "briefing").record()
    assert (expected(bare), bare.shows, len(bare.shots)) == ([], None, 1)
    assert run_check(parse_check(bare.check), Guard(practice), run).result == "holds"
    assert expected(draft_at(practice, run, "briefing").record(quoted)) == ["Start level"]
    draft = draft_at(practice, run, "briefing")
    draft.perform(Action("swipe", start=(220, 700), end=(220, 300)))
    assert expected(draft.record(quoted)) == ["1★ $10,500", "2★ $11,500", "3★ $13,000"]


def test_a_record_with_no_steps_reads_back_and_needs_a_device():
    empty = Check(holds_means="nothing", steps=())
    assert parse_check(check_text(empty)) == empty
    assert empty.needs_device


def test_a_likeness_of_pixels_is_not_arriving(practice, runs):
    run = runs["run-5"]
    later = next(each.image for each in run.captures if each.id == "home-2")
    run = msgspec.structs.replace(run, captures=(msgspec.structs.replace(run.captures[0], tree=None, image=later),))
    unsure, guarded = (check(f"{first}- not_visible: NaN", "replay_to: home") for first in ("", "- require: Home\n"))
    assert "only looks like home" in run_check(unsure, Guard(practice), run).why
    assert run_check(guarded, Guard(practice), run).result == "holds"


def test_a_check_on_a_real_device_backs_it_up_and_starts_where_it_is(practice, runs, monkeypatch):
    draft_at(practice, runs["run-5"], "briefing")
    monkeypatch.setattr(practice, "disposable", False)
    guard, stars = Guard(practice), check("- scroll_to: 3★")
    with pytest.raises(ConsentNeeded) as asked:
        run_check(stars, guard)
    guard.agree(asked.value.requests)
    assert run_check(stars, guard).result == "holds"
    assert (guard.backup / "data/Documents").is_dir()


def test_tap_it_properly_holds_for_a_button_that_works(practice, runs):
    draft = draft_at(practice, runs["run-5"], "home")
    assert draft.tap_properly(next(node for node in practice.tree().nodes if node.text == "Next day")).shows == "no-bug"


def test_clicked_numbers_make_a_math_check(practice, runs):
    draft = draft_at(practice, runs["run-5"], "home")
    for name in ("cash", "net-worth"):
        draft.pick(name.replace("-", "_"), next(node for node in practice.tree().nodes if node.identifier == name))
    for slip, cause in (("cash = c", "Nothing has been picked"), ("cash = $5", "not one"), ("cash / 0 = 1", "zero")):
        with pytest.raises(WorkbenchError, match=cause):
            draft.math(slip)
    assert draft.math("cash = net_worth").result == "holds"
    assert draft.finish("no-bug").result == "holds"
    assert draft.math("cash + 0.01 = net_worth").result == "does-not-hold"


@pytest.mark.parametrize("step", ["- require: Checkout", "- {do: tap, x: 1, y: 1, target: Checkout}"])
def test_the_wrong_screen_could_not_run(practice, runs, step):
    outcome = run_check(check(f"{step}\n- not_visible: NaN", "replay_to: home"), Guard(practice), runs["run-5"])
    assert (outcome.result, outcome.shows) == ("could-not-run", None)


def test_recorded_captures_need_no_device(runs):
    steps = "- {pick: cash, after: Cash, capture: home}\n- math: cash = 10000"
    assert run_check(check(steps), None, runs["run-5"]).result == "holds"


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [("$7,672.98", ".", "7672.98"), ("−$0.50", ".", "-0.5"), ("($12.00)", ".", "-12"), ("1.234,5 €", ",", "1234.5")],
)
def test_numbers_are_read_as_screens_show_them(text, mark, value):
    assert value_of(NUMBER.search(text), mark) == Decimal(value)


@pytest.mark.parametrize("text", ["1.234,56", "12,5", "$1.2K"])
def test_a_number_that_could_be_misread_is_refused(text):
    with pytest.raises(WorkbenchError):
        value_of(NUMBER.search(text), ".")


def test_a_check_pasted_from_a_chat_reads_the_same():
    assert parse_check("```yaml\nholds_means:\xa0no-bug\nsteps:\n-\xa0visible: A\n```\n") == check("- visible: A")


def test_sums_are_decimal():
    assert evaluate("1.005 × one = 1.01", {"one": Decimal(1)})[0]


@pytest.mark.parametrize(("shown", "found"), [("Cash $0.00", True), ("−$0.00", False), ("$0.001", False)])
def test_text_matches_whole_numbers(shown, found):
    assert bool(showing(Tree((Node("StaticText", shown),)), "$0.00")) == found


@pytest.mark.parametrize(
    ("file", "text", "result"),
    [("a.py", "b = 2", "holds"), ("a.py", "b = 3", "does-not-hold"), ("../mine", "b", "could-not-run")],
)
def test_a_source_check_reads_only_within_its_folder(tmp_path, file, text, result):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/a.py").write_text("a = 1\nb = 2\n")
    (tmp_path / "mine").write_text("b")
    written = check(f"- {{source: {file}, line: 2, contains: {text}}}")
    assert run_check(written, None, source=tmp_path / "app").result == result


def test_the_build_is_read_without_running_the_checkouts_commands(tmp_path):
    (tmp_path / ".gitattributes").write_text("*.py filter=own\n")
    (tmp_path / "a.py").write_text("1")
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-m", "One"],
        ["config", "filter.own.clean", "touch ran; cat"],
    ):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    assert not read_build(tmp_path).changed
    (tmp_path / "a.py").write_text("2")
    assert read_build(tmp_path).changed
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("- {do: launch}", "expects nothing"),
        ("- visibel: A", "Step 1"),
        ("- math: a = 1", "picks `a`"),
        ("- math: len(1) = 1", "not one comparison"),
        ("- visible: A\n  visible: B", "twice"),
    ],
)
def test_a_faulty_check_is_refused_with_its_cause(steps, cause):
    with pytest.raises(WorkbenchError, match=cause):
        check(steps)


def moved(run, *captures):
    """The run as if its first tap, meant for the News tab, had been recorded over another tab."""
    news, levels, *_ = (each for each in run.actions if each.do == "tap")
    marks = (Action("capture", capture=each) for each in captures)
    return replace(run, actions=(Action("launch"), replace(news, x=levels.x), *marks))


@pytest.mark.parametrize("captures", [["levels"], []])
def test_a_check_made_at_exact_coordinates_is_rerun_at_them(practice, runs, captures):
    run, live = moved(runs["run-5"], *captures), Live(practice)
    list(live.play(run, None, exact=True))
    assert live.draft("key").expect("Summer Swings").result == "holds"
    written = parse_check(live.draft("key").finish("no-bug").check)
    assert written.exact == bool(captures)
    list(Replay(Guard(practice), runs["run-5"]).play("home"))
    assert run_check(written, Guard(practice), run).result == "holds"


def test_a_check_repeats_the_taps_of_a_replay_that_was_exact_only_in_part(practice, runs):
    run, live = moved(runs["run-5"], "levels"), Live(practice)
    run = replace(run, actions=(*run.actions[:2], Action("wait"), *run.actions[2:]))
    for exact in (True, True, False):
        list(live.step(run, exact=exact))
    live.draft("key").expect("Summer Swings")
    written = parse_check(live.draft("key").finish("no-bug").check)
    list(Replay(Guard(practice), runs["run-5"]).play("home"))
    assert (written.replay_to, run_check(written, Guard(practice), run).result) == ("", "holds")
