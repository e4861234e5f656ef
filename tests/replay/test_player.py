import contextlib
import shutil

import pytest
from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.devices import open_device
from workbench.evidence.models import Action, Target
from workbench.evidence.screen import Node, Rect, Tree
from workbench.replay.comparison import View, compare, recorded_view
from workbench.replay.guard import ConsentNeeded, Guard, backups, snapshot_of
from workbench.replay.player import Replay
from workbench.replay.targets import aim


def results(replay, to=None):
    list(replay.play(to))
    return [each.result for each in replay.report(to).captures]


def test_a_run_replays_the_same_and_going_back_starts_again(practice, runs):
    replay = Replay(Guard(practice), runs["run-5"])
    assert set(results(replay)) == {"same"}
    assert results(replay, "news") == ["same", "same"]
    assert not replay.caveat


def test_a_shifted_layout_is_changed_and_only_exact_taps_diverge(runs):
    with contextlib.closing(open_device("practice:shifted")) as device:
        assert set(results(Replay(Guard(device), runs["run-5"]))) == {"changed"}
        assert "not-reached" in results(Replay(Guard(device), runs["run-5"], exact=True))


def test_a_divergence_stops_the_replay_until_the_trustee_has_steered(practice, runs):
    run = runs["run-5"]
    replay = Replay(Guard(practice), replace(run, actions=run.actions[:2] + run.actions[3:], snapshot=None))
    assert results(replay, "levels")[1:] == ["not-reached", "not-reached"]
    assert replay.diverged_at == "news"
    assert "no evidence against" in replay.report().caveat
    practice.perform(run.actions[2])
    assert "not-reached" not in results(replay, "levels")


def test_no_address_is_opened_until_the_user_agrees(practice, runs):
    guard = Guard(practice)
    replay = Replay(guard, replace(runs["run-5"], actions=(Action("open-url", url="paperbull://news"),)))
    with pytest.raises(ConsentNeeded, match="paperbull://news") as asked:
        replay.step()
    guard.agree(asked.value.requests)
    assert replay.step().number == 1


def test_a_real_device_is_asked_about_backed_up_and_given_back(practice, runs, monkeypatch):
    results(Replay(Guard(practice), runs["run-5"]), "home-2")
    own = practice.tree()
    monkeypatch.setattr(practice, "disposable", False)
    guard = Guard(practice)
    with pytest.raises(ConsentNeeded) as asked:
        Replay(guard, runs["run-5"]).step()
    assert practice.tree() == own
    guard.agree(asked.value.requests)
    assert results(Replay(guard, runs["run-5"]), "home") == ["same"]
    assert backups() == [guard.backup]
    guard.give_back()
    practice.perform(Action("launch"))
    cash = [next(node.text for node in tree.nodes if node.identifier == "cash") for tree in (own, practice.tree())]
    assert cash[0] == cash[1]
    assert not backups()


def test_a_snapshot_cannot_send_a_file_from_outside(runs, tmp_path):
    shutil.copytree(runs["run-5"].folder, tmp_path / "run")
    (tmp_path / "mine").write_text("private")
    (tmp_path / "run/snapshot/Documents/link").symlink_to(tmp_path / "mine")
    with pytest.raises(WorkbenchError, match="outside"):
        snapshot_of(replace(runs["run-5"], folder=str(tmp_path / "run")))


def rows(top):
    buttons = (Node("Button", "Buy", frame=Rect(0, top + 50 * row, 100, 40), interactive=True) for row in range(3))
    return Tree((Node("Heading", "Shop", frame=Rect(0, top - 50, 100, 40)), *buttons), (440, 956))


def test_a_tap_keeps_its_row_and_its_offset_and_a_miss_stays_a_miss():
    assert aim(Action("tap", x=10, y=155, target=Target(text="Buy")), rows(140), rows(100))[:2] == (10, 195)
    assert aim(Action("tap", x=10, y=145, target=Target(text="Buy")), rows(140), rows(100)) == (10, 185, None)


@pytest.mark.parametrize("part", ["image", "tree"])
def test_either_half_of_a_capture_tells_screens_apart(runs, part):
    run = runs["run-5"]
    views = {each.id: View(**{part: getattr(recorded_view(run, each), part)}) for each in run.captures}
    found = [compare(views["home"], views[other]).result for other in ("home", "home-2", "market", "levels")]
    assert found == ["same", "changed", "not-reached", "not-reached"]


def test_a_wide_run_on_an_upright_screen_is_told_so_first():
    def view(*screen):
        return View(tree=Tree((Node("Button", "Buy", frame=Rect(0, 0, 100, 40)),), screen))

    found = compare(view(1280, 720), view(440, 956))
    assert (found.misfit, found.words[0]) == (True, "The live screen is 440 × 956, but the run’s was 1280 × 720")
    assert not compare(view(390, 844), view(440, 956)).misfit
