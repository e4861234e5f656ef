"""A run's files are read through once, and again whenever that could tell something new."""

import json
import os

import pytest

from tests.audit.hunts import finding, shop, warnings
from tests.contests import element, write_capture
from workbench.operations import surveys


@pytest.fixture
def run(tmp_path):
    run = shop(tmp_path / "contest", finding(1, "It is red in cart.png."))
    write_capture(run, "pay", 2, [element("StaticText", "$NaN \ud83d", 10, 50, 100, 20)])
    return run


def kept(home):
    return sorted((home / "cache/audits").iterdir())


def test_a_second_audit_reads_no_run_through(run, monkeypatch):
    first = warnings(run.parent)
    monkeypatch.delattr(surveys, "survey")
    assert [each.code for each in first] == ["screen-raw-value"]
    assert warnings(run.parent) == first


def test_a_file_that_is_altered_and_given_its_old_time_is_noticed(run, home):
    assert warnings(run.parent, "altered") == []
    file, status = run / "pay.describe.json", (run / "pay.describe.json").stat()
    file.write_text(file.read_text().replace("$NaN", "$100"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert [each.code for each in warnings(run.parent)] == ["altered-evidence"]
    assert len(kept(home)) == 1


def test_a_newly_sealed_name_is_looked_for(run):
    write_capture(run.parent / "run-2", "home", 0, [element("StaticText", "By Zanzibot", 10, 50, 100, 20)])
    assert warnings(run.parent, "identity") == []
    (run.parent / "identities.json").write_text(json.dumps({"run-2": {"stack": "Zanzibot"}}))
    assert [each.run for each in warnings(run.parent, "identity")] == ["run-2"]


def test_a_damaged_or_unwritable_cache_changes_no_warning(run, home):
    first = warnings(run.parent)
    (file,) = kept(home)
    file.write_bytes(file.read_bytes()[:5000])
    assert warnings(run.parent) == first
    file.unlink()
    file.parent.rmdir()
    file.parent.touch()
    assert warnings(run.parent) == first


def test_a_full_cache_drops_other_contests_and_keeps_the_one_in_hand(run, tmp_path, home, monkeypatch):
    warnings(run.parent)
    (old,) = kept(home)
    monkeypatch.setattr(surveys, "MOST_BYTES", 1)
    warnings(shop(tmp_path / "other").parent)
    (new,) = kept(home)
    assert new != old


def test_a_name_in_every_tree_does_not_bury_the_other_warnings(run):
    for number in range(8):
        write_capture(run.parent / "run-2", f"chat-{number}", number, [element("StaticText", "Claude", 9, 50, 99, 20)])
    *others, last = warnings(run.parent, "identity")
    assert len(others) == 2
    assert last.message.endswith("in 5 more files.")


def found(cli, run, text):
    return [(hit["capture"], hit["text"]) for hit in json.loads(cli("search", run.parent, text, "--json").stdout)]


@pytest.mark.parametrize("earlier", [["audit"], ["search", "other words"]])
def test_a_search_reads_no_tree_that_was_read_before(run, cli, monkeypatch, earlier):
    for number, texts in enumerate([("Fee b", "Fee a", "Fee b"), ("Fee a", "Fee b")], 3):
        write_capture(run, f"fees-{number}", number, [element("StaticText", each, 9, 50, 99, 20) for each in texts])
    cli(earlier[0], run.parent, *earlier[1:])
    monkeypatch.delattr(surveys, "recorded_tree")
    assert found(cli, run, "FEE ") == [
        *(("fees-3", text) for text in ("fees-3", "Fee b", "Fee a")),
        *(("fees-4", text) for text in ("fees-4", "Fee a", "Fee b")),
    ]


def test_a_search_finds_what_is_there_now_whatever_became_of_the_cache(run, cli, home):
    assert found(cli, run, "refund") == []
    write_capture(run, "pay", 2, [element("StaticText", "Refund: $NaN", 10, 50, 100, 20)])
    assert found(cli, run, "refund") == [("pay", "Refund: $NaN")]
    assert [each.code for each in warnings(run.parent)] == ["screen-raw-value"]
    (file,) = kept(home)
    file.write_bytes(b"damaged")
    assert found(cli, run, "refund") == [("pay", "Refund: $NaN")]
    file.unlink()
    file.parent.rmdir()
    file.parent.touch()
    assert found(cli, run, "refund") == [("pay", "Refund: $NaN")]
