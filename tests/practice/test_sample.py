import json
import re
from collections import defaultdict

import pytest

from tools.sample import contest, planted
from workbench.base import paths


def files(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_command_makes_a_whole_copy(cli, tmp_path):
    copy = tmp_path / "new" / "contest"
    assert json.loads(cli("sample", copy, "--json").stdout)["path"] == str(copy)
    assert files(copy) == files(paths.sample())
    assert sum(map(len, files(copy).values())) < 3_000_000


@pytest.mark.parametrize("name", [".", "notes.txt"])
def test_the_command_overwrites_nothing(cli, tmp_path, name):
    (tmp_path / "notes.txt").write_text("mine")
    assert "not an empty folder" in cli("sample", tmp_path / name, status=1).output
    assert files(tmp_path) == {"notes.txt": b"mine"}


def test_the_script_still_makes_the_committed_sample(tmp_path):
    contest.make(tmp_path)
    made, kept = files(tmp_path), files(paths.sample())
    assert made.keys() == kept.keys()
    # Pixels and text widths depend on the machine's font rasteriser. Logs, ballots, saves and source do not.
    portable = [name for name in made if not re.search(r"\.(webp|png|jsonl|describe\.json|manifest\.json)$", name)]
    assert [name for name in portable if made[name] != kept[name]] == []


def test_the_panel_splits_once_and_gives_its_own_reasons():
    votes, reasons = defaultdict(list), []
    for ballot in (paths.sample() / "judges").iterdir():
        for vote in json.loads(ballot.read_bytes())["votes"]:
            votes[vote["finding"]].append(vote["vote"])
            reasons.append(vote["reason"])
    assert [finding for finding, cast in votes.items() if {"real", "not-a-bug"} <= set(cast)] == [planted.SPLIT]
    assert sorted(votes[planted.SPLIT]) == ["not-a-bug"] * 2 + ["real"] * 5
    assert tuple(finding for finding, cast in votes.items() if "design-intent" in cast) == planted.DESIGN_INTENT
    assert len(set(reasons)) == len(reasons) == 7 * 26


def test_no_run_gives_away_its_stack():
    identities = json.loads((paths.sample() / "identities.json").read_bytes()).values()
    names = "|".join(identity[field] for identity in identities for field in ("stack", "family"))
    for log in paths.sample().glob("*/log.md"):
        assert not re.search(rf"\b({names})\b", log.read_text("utf-8"), re.IGNORECASE)
