import json
import signal
import threading
from decimal import Decimal

import pytest
from click.testing import CliRunner

from tests.judging.wire import KEY, MODEL, answers, says, text_of, uses
from workbench.base import prices
from workbench.base.errors import WorkbenchError
from workbench.cli import spending
from workbench.cli.main import workbench

PATIENCE = 60


def test_prices_are_known_halved_in_a_batch_or_unknown():
    assert prices.dollars(prices.cost("claude-fable-5", 46_458, 7_100, batch=True)) == "$0.41"
    assert prices.dollars(prices.cost("claude-opus-5-6", 1, 1)) == "unknown"


def test_the_users_copy_of_the_prices_adds_and_replaces(home):
    edits = "as_of = 2027-01-02\r\n[models]\r\nNew-1 = {input = 0.5, output = 2}\r\n"
    edits += "claude-fable-5 = {input = 1, output = 1}"
    (home / "prices.toml").write_text(edits, "utf-16")
    costs = [prices.cost(model, 10**6, 10**6) for model in ("new-1", "claude-fable-5", "claude-sonnet-5-5")]
    assert (costs, prices.table().as_of) == ([Decimal("2.5"), 2, 12], "2027-01-02")


@pytest.mark.parametrize("text", ["[models]\na = {input = -1, output = 1}", "[models]\na = 3", "batch = nan", "= x"])
def test_a_wrong_price_is_refused_by_its_file(home, text):
    (home / "prices.toml").write_text(text)
    with pytest.raises(WorkbenchError, match=r"prices\.toml cannot be used"):
        prices.table()


def test_a_dry_run_needs_no_key_and_sends_and_writes_nothing(cli, contest, wire, monkeypatch, home):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    before = set(contest.rglob("*"))
    said = cli("judge", contest, "--model", MODEL, "--dry-run").stdout
    assert "4 screenshots" in said
    assert "Estimated cost: about $0." in said
    assert (wire.bodies, set(contest.rglob("*")), list(home.iterdir())) == ([], before, [])


@pytest.mark.parametrize("given", [[], ["--yes"], ["--cap", "5"]])
def test_without_a_terminal_consent_is_yes_with_a_cap(cli, contest, wire, given):
    assert "--yes and --cap" in cli("judge", contest, "--model", MODEL, *given, status=1).stderr
    assert not wire.bodies


@pytest.mark.parametrize(("typed", "calls"), [("\n\n", 0), ("$5\nn\n", 0), ("\ny\n", 5)])
def test_at_a_terminal_it_asks_for_a_cap_and_a_yes(contest, wire, monkeypatch, typed, calls):
    monkeypatch.setattr(spending, "_at_terminal", lambda: True)
    CliRunner().invoke(workbench, ["judge", str(contest), "--model", MODEL], input=typed)
    assert len(wire.bodies) == calls


@pytest.mark.parametrize("cap", ["-1", "nan", "inf", "1,50", "five", "0", "0.50"])
def test_a_cap_that_is_unclear_or_too_small_sends_nothing(judge, wire, cap):
    assert "cap" in judge(cap=cap, status=1).splitlines()[-1]
    assert not wire.bodies


def test_a_small_cap_is_told_what_it_must_be(cli, judge, contest):
    quoted = judge("--dry-run")
    advice = f"One call can cost up to ${quoted['least_cap']}, so the cap must be at least that"
    assert f"too small. {advice}" in judge(cap="1", status=1)
    assert advice in cli("judge", contest, "--model", MODEL, "--dry-run").stdout
    assert judge(cap=quoted["least_cap"], status=1)["answered"] == 1
    assert judge(cap=quoted["suggested_cap"])["left"] == 0


def test_a_model_of_unknown_price_is_used_and_its_cost_stays_unknown(cli, judge, contest, ballot):
    models = ["claude-opus-5-6", MODEL]
    assert judge("--dry-run", models=models)["estimate"] is None
    said = cli("judge", contest, "--model", *models, "--yes", "--cap", "9")
    assert "Spent: $0.17 and an unknown amount." in said.stdout
    assert (ballot("claude-opus-5-6-seat-1")["cost"], ballot()["cost"]) == (None, 0.168)


@pytest.mark.parametrize(("mode", "cap"), [("--no-batch", "4"), ("--batch", "2")])
def test_a_model_of_unknown_price_is_capped_as_the_dearest(judge, wire, mode, cap):
    wire.play = lambda request: answers(request) | {"usage": {"input_tokens": 1, "output_tokens": 32_000}}
    outcome = judge(mode, models=["claude-haiku-5-5"], cap=cap, status=1)
    assert (len(wire.billed), outcome["spent"]) == (2, None)


@pytest.mark.parametrize(("mode", "cap"), [("--no-batch", "3"), ("--batch", "1.5")])
def test_the_cap_holds_when_every_reply_runs_to_its_limit(judge, ballot, wire, mode, cap):
    def longest(request):
        return answers(request) | {"usage": {"input_tokens": 3000, "output_tokens": request["max_tokens"]}}

    wire.play = longest
    outcome = judge(mode, cap=cap, status=1)
    assert len(wire.billed) == len(ballot()["votes"]) == 2
    assert Decimal(outcome["spent"]) <= Decimal(cap)
    assert "cap" in outcome["stopped"]
    judge(mode)
    assert (len(wire.billed), len(ballot()["votes"])) == (5, 4)


@pytest.mark.parametrize(("mode", "cap"), [("--no-batch", "1.6"), ("--batch", "0.8")])
def test_a_tight_cap_still_finishes_when_replies_are_short(judge, mode, cap):
    assert judge(mode, cap=cap)["answered"] == 5


def test_a_reply_that_broke_off_counts_at_its_dearest(judge, wire):
    wire.play = lambda _: says("{", None)
    judge(cap="3", status=1)
    assert len(wire.billed) == 2


def test_a_kill_pays_for_nothing_twice(start, judge, ballot, wire, source):
    reached, killed = threading.Event(), threading.Event()

    def play(request):
        if "weekends" in text_of(request) and len(request["messages"]) == 1 and "tools" in request:
            return uses(("read_source", {"path": "main.ts"}))
        if len(request["messages"]) == 3:
            reached.set()
            killed.wait(PATIENCE)
        return answers(request)

    wire.play = play
    process = start("--source", source)
    assert reached.wait(PATIENCE)
    process.kill()
    process.wait()
    killed.set()
    failed = judge("--source", source, status=1)["failed"]
    assert "run-2/F1" in [fault["about"] for fault in failed]
    assert len(set(wire.bodies)) == len(wire.bodies)
    judge("--source", source, "--retry")
    assert len(ballot()["votes"]) == 4
    openings = [each for each in wire.billed if "tools" in each and len(each["messages"]) == 1]
    assert sum("weekends" in text_of(each) for each in openings) == 1


def test_a_cancel_keeps_the_replies_on_their_way(start, judge, ballot, wire):
    reached, cancelled = threading.Event(), threading.Event()

    def play(request):
        reached.set()
        cancelled.wait(PATIENCE)
        return answers(request)

    wire.play = play
    process = start()
    assert reached.wait(PATIENCE)
    assert "already doing this" in judge(status=1)
    process.send_signal(signal.SIGINT)
    next(line for line in process.stderr if "Stopping" in line)
    cancelled.set()
    assert process.wait() == 1
    assert len(ballot()["votes"]) == len(wire.billed)
    judge()
    assert len(wire.billed) == 5


@pytest.mark.parametrize("moment", ["on_batch", "on_poll"])
def test_a_kill_never_sends_a_batch_twice(start, judge, ballot, wire, moment):
    """Also between the service taking the batch and its id being heard."""
    wire.batches["msgbatch_other"] = [(f"other-{n}", 500) for n in range(4)]
    wire.batches_end = False
    setattr(wire, moment, lambda: process.kill())
    process = start("--batch")
    process.wait()
    wire.batches["msgbatch_later"] = wire.batches["msgbatch_other"]
    wire.batches_end = True
    setattr(wire, moment, lambda: True)
    judge()
    assert (len(wire.billed), len(ballot()["votes"])) == (5, 4)


def test_a_batch_that_never_arrived_is_sent_again_only_with_consent(cli, judge, contest, wire):
    wire.batch_refusals = [0]
    run = contest / "run-1"
    assert "may have arrived" in judge("--batch", path=run, status=1)["stopped"]
    cli("judge", run, "--model", MODEL, status=1)
    assert not wire.billed
    assert judge("--batch", path=run)["answered"] == len(wire.billed) == 2


def test_a_batch_that_cannot_be_found_is_still_looked_for_and_sent_again_only_on_a_retry(judge, contest, wire):
    def lose(run):
        def away():
            hidden.update(wire.batches)
            wire.batches.clear()

        wire.on_poll = away
        assert "cannot be found" in judge("--batch", path=contest / run, status=1)["failed"][0]["cause"]
        wire.on_poll = lambda: None

    hidden = {}
    lose("run-1")
    judge(path=contest / "run-1", status=1)
    wire.batches.update(hidden)
    assert judge(path=contest / "run-1")["answered"] == len(wire.billed) == 2
    lose("run-2")
    assert judge("--retry", path=contest / "run-2")["answered"] == 2


def test_what_a_stand_in_said_is_not_taken_for_the_services_answer(judge, contest, wire, monkeypatch):
    judge()
    (contest / "judges" / f"{MODEL}-seat-1.json").unlink()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", wire.url.replace("127.0.0.1", "localhost"))
    assert judge("--dry-run")["calls"] == 5


def test_answers_follow_a_contest_that_was_moved_before_its_ballot_was_written(judge, contest, wire, tmp_path):
    judge()
    (contest / "judges" / f"{MODEL}-seat-1.json").unlink()
    (contest / "run-2").rename(contest / "run-7")
    assert judge(path=contest.rename(tmp_path / "moved"))["written"]
    assert len(wire.billed) == 5


def test_a_damaged_journal_entry_is_not_taken_for_an_unpaid_call(judge, contest, home, wire):
    judge()
    (contest / "judges" / f"{MODEL}-seat-1.json").unlink()
    for file in (home / "calls").glob("*.json"):
        file.write_text("{")
    assert "is damaged" in judge(status=1)
    assert len(wire.billed) == 5


def test_the_key_comes_from_the_keyring_and_reaches_no_file_or_output(cli, judge, contest, home, wire, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "There is no API key" in judge(status=1)
    said = CliRunner().invoke(workbench, ["key", "set"], input=f"{KEY}\n").output
    assert said == "The key comes from the system keyring.\n"
    wire.first(400)
    outcome = json.dumps(judge(status=1))
    kept = b"".join(file.read_bytes() for folder in (contest, home) for file in folder.rglob("*") if file.is_file())
    assert "[the key]" in outcome
    assert KEY.encode() not in kept + outcome.encode() + b"".join(wire.bodies)
    assert cli("key", "forget").stdout == "There is no key.\n"


def test_a_wrong_key_stops_at_once_and_costs_no_retry(judge, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "wrong")
    outcome = judge(status=1)
    assert "401" in outcome["stopped"]
    assert outcome["failed"] == []
