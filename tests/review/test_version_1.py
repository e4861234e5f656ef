"""What version 1 stored and exported opens whole. The fixtures are model-labelled, and are never remade."""

import json
import shutil
from pathlib import Path

import pytest

from tests.labels import exported, queue
from workbench.operations.opening import opened

FIXTURES = Path(__file__).parent.parent / "fixtures" / "version-1"
RECORDS = [json.loads(line) for line in (FIXTURES / "labels.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES / "contest", tmp_path / "contest")


def as_version_1(records, but=()):
    """Later versions may add fields."""
    return [{name: record[name] for name in RECORDS[0] if name not in ("version", *but)} for record in records]


def test_the_store_gives_the_labels_that_it_gave(stored, cli):
    assert as_version_1(exported(cli, stored)) == as_version_1(RECORDS)
    assert list(queue(cli, stored).items())[:2] == [("run-1/F3", "stale"), ("run-2/F1", "disputed")]


def test_its_votes_proofs_and_undo_history_are_whole(stored):
    with opened(stored) as desk:
        split = desk.review.find("run-1/F1")  # It was F2 when the judges voted.
        assert (split.panel, split.basis) == ("split", "proven")
        assert [vote.judge for vote in desk.review.find("run-1/F2").votes][-1] == "outside"
        assert desk.undo().name == "Record a challenge to run-1/F1"


def test_its_jsonl_imports_without_loss(stored, cli):
    (stored / "review.db").unlink()
    cli("import", stored, FIXTURES / "labels.jsonl")
    # Only the store remembered the numbers that the ballots use, and the key of the finding that was reworded.
    assert as_version_1(exported(cli, stored), but=["basis", "key"]) == as_version_1(RECORDS, but=["basis", "key"])


def test_its_csv_imports(stored, cli):
    (stored / "review.db").unlink()
    cli("import", stored, FIXTURES / "labels.csv")
    labels = [
        sorted((each["id"], each["verdict"], each["note"]) for each in rows)
        for rows in (exported(cli, stored), RECORDS)
    ]
    assert labels[0] == labels[1]
