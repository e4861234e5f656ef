import json

import pytest

from tests.judging.wire import MODEL, answers, says, text_of
from workbench.operations.opening import opened

OTHER = "claude-sonnet-5-5"


@pytest.fixture
def consult(cli, contest):
    def run(*more, status=0):
        seats = ("--model", MODEL, "--model", OTHER, "--yes", "--cap", "9")
        return json.loads(cli("consult", contest, *more, *seats, "--json", status=status).stdout)

    return run


@pytest.fixture
def log(cli, contest):
    return lambda *more: json.loads(cli("consult", contest, "--json", *more).stdout)


def test_advisers_are_asked_separately_and_change_no_label(consult, cli, contest, wire):
    wire.play = lambda request: answers(request, answer="real" if request["model"] == MODEL else "not-a-bug")
    opinions = consult("run-1/F2")["opinions"]
    assert [(each["adviser"], each["answer"]) for each in opinions] == [(MODEL, "real"), (OTHER, "not-a-bug")]
    one, other = wire.billed
    assert one["messages"] == other["messages"]
    assert len(one["messages"]) == 1
    assert len(json.loads(cli("queue", contest, "--json").stdout)) == 4


def test_answers_are_printed_side_by_side_and_not_paid_for_again(consult, cli, contest, wire, log):
    consult("run-1/F2")
    heads = cli("consult", contest, "run-1/F2", "--model", MODEL, "--model", OTHER).stdout.splitlines()[0]
    assert heads.split() == [MODEL, "│", OTHER]
    assert (len(wire.billed), len(log()["consults"])) == (2, 1)


def test_the_trustees_edit_is_what_is_sent_and_a_leaning_is_pointed_out(consult, wire, tmp_path):
    (brief := tmp_path / "brief.md").write_text("Can the labels be reached? I think not.", "utf-16")
    assert "“I think”" in consult("run-1/F2", "--brief", brief, "--dry-run")["notes"][0]
    consult("run-1/F2", "--brief", brief)
    assert text_of(wire.billed[0]).startswith("Can the labels be reached? I think not.\n# Capture market")


def test_the_log_tells_how_often_a_decision_changed(consult, cli, contest, log, wire):
    cli("label", contest, "run-1/F2", "real")
    consult("run-1/F2")
    consult("--question", "Ship on Friday?", "--before", "Certainly ship")
    consult("run-2/F1")
    assert log()["decided"] == 0
    cli("label", contest, "run-1/F2", "not-a-bug")
    cli("label", contest, "run-2/F1", "real")
    logged = log("--after", 2, "certainly ship")
    assert [(each["consult"]["before"], each["after"]) for each in logged["consults"]] == [
        ("real", "not-a-bug"),
        ("Certainly ship", "certainly ship"),
        ("", "real"),
    ]
    assert "changed your decision in 1 of 2 consults" in cli("consult", contest).stdout
    assert "Certainly" not in wire.sent


def test_a_change_of_mind_counts_only_for_the_consult_before_it(consult, cli, contest, log):
    cli("label", contest, "run-1/F2", "real")
    consult("run-1/F2")
    consult("run-1/F2", "--effort", "low")
    cli("label", contest, "run-1/F2", "not-a-bug")
    assert [each["after"] for each in log()["consults"]] == ["real", "not-a-bug"]


def test_a_consult_that_got_no_answer_is_logged_too(consult, log, wire):
    wire.play = lambda _: says("", "refusal")
    consult("run-1/F2", status=1)
    assert [each["fault"] for each in log()["consults"][0]["consult"]["opinions"]] == ["The model refused."] * 2


def test_one_adviser_is_not_a_consult(cli, contest):
    assert "two or more" in cli("consult", contest, "run-1/F2", "--model", MODEL, status=1).stderr


def test_kinship_is_told_without_giving_the_contestant_away(consult, contest):
    def notes(finding):
        return consult(finding, "--dry-run")["notes"]

    identities = contest / "identities.json"
    identities.write_text(json.dumps({"run-1": {"model": "claude-fable-5"}, "run-2": {"model": "gpt-5.5"}}))
    assert notes("run-1/F1") == notes("run-2/F1")
    assert "share a vendor" in notes("run-1/F1")[0]
    assert "shares a family with a contestant" in notes("run-1/F1")[1]
    with opened(contest) as desk:
        desk.write("Unblind", lambda pen: [pen.set("unblind", "trustee", True)])
    assert notes("run-1/F1")[1:] == [
        f"{MODEL} shares a family with this run's model.",
        f"{OTHER} shares a vendor with this run's model.",
    ]
    assert notes("run-2/F1")[1:] == []


def test_kinship_stays_sealed_where_every_contestant_has_one_vendor(consult, contest):
    (contest / "identities.json").write_text(json.dumps({"run-1": {"model": MODEL}, "run-2": {"model": OTHER}}))
    assert "sealed until you unblind" in consult("run-1/F1", "--dry-run")["notes"][-1]
