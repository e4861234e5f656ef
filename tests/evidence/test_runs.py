import os
from datetime import UTC, datetime

import pytest

from tests.evidence.folder_kit import (
    capture,
    entry,
    examined,
    idb_tree,
    ids,
    lines,
    picture,
    problems,
    read,
    sha,
    write,
)
from workbench.evidence.models import Action
from workbench.evidence.runs import examine, verify

PNG = picture()


def mark(name, **more):
    return {"do": "capture", "capture": name} | more


def integrity(run):
    return {each.id: each.integrity for each in run.captures}


@pytest.mark.parametrize(
    ("files", "order", "expected"),
    [
        (
            capture("1-a", sequence=1) | capture("2-b", sequence=0) | {"actions.jsonl": lines(mark("1-a"))},
            "sequence",
            "2-b 1-a",
        ),
        ({"1-a.png": PNG, "2-b.png": PNG, "actions.jsonl": lines(mark("2-b.png"), mark("1-a"))}, "actions", "2-b 1-a"),
        ({"10-a.png": PNG, "9-b.png": PNG, "log.md": "10-a.png, 9-b.png"}, "names", "9-b 10-a"),
        ({"x/2-a.png": PNG, "y/1-b.png": PNG, "x/1-c.png": PNG, "log.md": "x"}, "names", "1-c 2-a 1-b"),
        ({"404.png": PNG, "b.png": PNG, "c.png": PNG, "log.md": "c.png, b.png, c.png"}, "log", "c b 404"),
        ({"b.png": PNG, "c.png": PNG, "a.png": PNG}, "modified", "b c a"),
    ],
)
def test_captures_are_ordered_by_the_best_clue(tmp_path, files, order, expected):
    write(tmp_path, files)
    for time, path in enumerate(files):
        os.utime(tmp_path / path, (time, time))
    run = read(tmp_path)
    assert (run.order, ids(run)) == (order, expected.split())


def test_files_are_gathered_into_captures(tmp_path):
    files = capture("home") | capture("home-2", screen="Home") | {"home-crop-price.png": PNG}
    files |= {"screenshots/cart.JPG": PNG, "trees/cart_hierarchy.txt": idb_tree(), "alone.xml": "<hierarchy/>"}
    files |= {"ios/shots/pay.png": PNG, "android/shots/pay.png": PNG, "android/trees/pay.json": idb_tree()}
    files |= {"step.json": {"viewHierarchy": {}, "screenshotFile": "17.png"}, "17.png": PNG}
    files |= {"package.json": {}, "snapshot/icon.png": PNG, "source/logo.png": PNG, "._home.png": "x"}
    run = read(write(tmp_path, files))
    assert {each.id: (each.screen, each.image, each.tree, *each.crops) for each in run.captures} == {
        "home": ("home", "home.webp", "home.describe.json", "home-crop-price.png"),
        "home-2": ("home", "home-2.webp", "home-2.describe.json"),
        "cart": ("cart", "screenshots/cart.JPG", "trees/cart_hierarchy.txt"),
        "alone": ("alone", None, "alone.xml"),
        "ios/shots/pay": ("pay", "ios/shots/pay.png", None),
        "android/shots/pay": ("pay", "android/shots/pay.png", "android/trees/pay.json"),
        "17": ("17", "17.png", "step.json"),
    }
    assert (run.snapshot, run.logs, run.problems) == ("snapshot", (), ())


def test_only_logs_are_taken_for_logs(tmp_path):
    names = ["README.md", "LICENSE.txt", "metro.log", "device-logcat.txt", "notes.txt", "report.md"]
    assert [log.path for log in read(write(tmp_path, dict.fromkeys(names, "x"))).logs] == ["report.md", "notes.txt"]


def test_a_log_that_quotes_a_tree_is_still_a_log(tmp_path):
    run = read(write(tmp_path, {"notes.txt": entry("the tree").encode() + idb_tree()}))
    assert (len(run.findings), run.captures) == (1, ())


def test_cited_captures_are_verified_at_once_and_the_rest_later(tmp_path):
    write(tmp_path, capture("cited") | capture("sound") | capture("edited") | capture("lost") | {"plain.png": PNG})
    write(tmp_path, {"log.md": entry("cited.webp"), "edited.describe.json": idb_tree("other")})
    (tmp_path / "lost.webp").unlink()
    run = read(tmp_path)
    first = {"cited": "ok", "sound": "unchecked", "edited": "unchecked", "lost": "missing", "plain": "unlisted"}
    assert integrity(run) == first
    run = verify(run)
    assert integrity(run) == first | {"sound": "ok", "edited": "altered"}
    assert {each.damage for each in run.captures} == {"", "lost.webp is missing", "edited.describe.json is altered"}
    assert set(problems(run)) == {"lost.webp", "edited.describe.json"}
    assert verify(run) == run


@pytest.mark.parametrize(("place", "prefix"), [("run-1/SHA256SUMS", "./"), ("SHA256SUMS", "run-1/")])
def test_lists_of_checksums_are_verified(tmp_path, place, prefix):
    sums = [f"{sha(PNG)}  {prefix}{name}" for name in ("shots/a b.png", "shots/gone.png", "log.md")]
    sums.append(f"SHA256 ({prefix}shots/c.png) = {sha(b'other')}")
    files = {"run-1/shots/a b.png": PNG, "run-1/shots/c.png": PNG, "run-1/log.md": "x", place: "\r\n".join(sums)}
    run = verify(read(write(tmp_path, files)))
    assert integrity(run) == {"a b": "ok", "c": "altered", "gone": "missing"}
    assert set(problems(run)) == {"shots/c.png", "shots/gone.png", "log.md"}


def test_a_fingerprint_follows_the_words_and_the_cited_bytes(tmp_path):
    def fingerprint(files):
        return read(write(tmp_path, files)).findings[0].fingerprint

    first = fingerprint(capture("home") | capture("other") | {"log.md": entry("home.webp")})
    assert fingerprint({"log.md": entry("home.webp", 7), "other.webp": PNG}) == first
    assert fingerprint({"home.describe.json": idb_tree("changed")}) != first


def test_damage_costs_only_its_own_capture(tmp_path):
    files = {"cut.png": PNG[:50], "blank.png": PNG, "blank.json": "", "failed.describe.json": "[]", "log.md": ""}
    files |= capture("sound") | capture("half") | {"half.manifest.json": '{"image": {"pa'}
    run, counts = examine(read(write(tmp_path, files)))
    assert counts == {"cut": None, "blank": None, "failed": None, "sound": 2, "half": 2}
    causes = {"cut.png": "cut short", "blank.json": "empty", "failed.describe.json": "failed", "log.md": "empty"}
    causes["half.manifest.json"] = "cut short"
    assert {path: causes[path] in message for path, message in problems(run).items()} == dict.fromkeys(causes, True)


def test_nothing_leads_outside_the_contest(tmp_path):
    outside = write(tmp_path / "outside", {"secret.png": PNG, "secret.md": entry("x")})
    manifest = {"image": {"path": "../outside/secret.png", "sha256": sha(PNG)}}
    sums = f"{sha(PNG)}  {outside}/secret.png\n{sha(PNG)}  linked.png"
    folder = write(tmp_path / "run", {"a.manifest.json": manifest, "SHA256SUMS": sums, "snapshot/save.json": "{}"})
    for name, target in {"linked.png": "secret.png", "log.md": "secret.md", "more": "", "snapshot/.key": ""}.items():
        (folder / name).symlink_to(outside / target)
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.png")
    run = examined(folder)
    assert [(each.image, each.integrity) for each in run.captures] == [(None, "missing")] * 2
    assert (run.logs, run.snapshot) == ((), None)
    assert set(problems(run)) == {"secret.png", "linked.png", "log.md", "more", "snapshot", "pipe.png"}


def test_a_bad_action_costs_its_line(tmp_path):
    log = lines(
        {"do": "Tap", "x": "220", "y": 880},
        {"do": "tap"},
        {"do": "fly"},
        mark("nowhere"),
        {"do": "swipe", "from": [1, 2], "to": [3, 4]},
        mark("home", at="2026-06-12 10:00"),
    )
    run = read(write(tmp_path, {"home.png": PNG, "actions.jsonl": log + '\n{"do": "te'}))
    at = datetime(2026, 6, 12, 10, tzinfo=UTC)
    swipe = Action("swipe", start=(1, 2), end=(3, 4))
    assert run.actions == (Action("tap", 220, 880), swipe, Action("capture", capture="home", at=at))
    assert run.captures[0].at == at
    assert [line for line in range(9) if f"Line {line} " in problems(run)["actions.jsonl"]] == [2, 3, 4, 8]


def test_idb_commands_in_the_log_stand_in_for_an_action_log(tmp_path):
    run = read(write(tmp_path, {"log.md": "```\nidb ui tap 10 20\n```"}))
    assert [str(action) for action in run.actions] == ["tap at 10, 20"]


def test_reading_writes_nothing_and_a_second_reading_finds_new_captures(tmp_path):
    files = capture("home") | {"log.md": entry("home.webp")}
    examined(write(tmp_path, files))
    assert {path.name for path in tmp_path.iterdir()} == set(files)
    assert ids(read(write(tmp_path, capture("cart")))) == ["home", "cart"]
