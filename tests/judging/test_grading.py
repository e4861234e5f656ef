import json

import pytest

from tests.contests import entry, write_log
from tests.judging.wire import MODEL, answers, says, text_of
from workbench.judging.prompts import gives_away
from workbench.operations.opening import opened


def match(finding, place=True, behaviour=True):
    return {
        "finding": finding,
        "reason": "Both show zero.",
        "bug": "K1",
        "same_place": place,
        "same_behaviour": behaviour,
    }


@pytest.fixture
def grade(cli, contest, wire):
    cli("label", contest, "run-1/F1", "real", "--note", "A private note", "--severity", "blocking")
    cli("label", contest, "run-1/F2", "not-a-bug")
    wire.play = lambda request: answers(request, matches=[match("N1", behaviour=False), match("N2")], given_away=[])

    def run(*more, path=contest, status=0):
        asking = ("--model", MODEL, "--yes", "--cap", "9", "--json")
        return json.loads(cli("grade", path, *asking, *more, status=status).stdout)

    return run


def queue(cli, path):
    return {each["finding"] for each in json.loads(cli("queue", path, "--json").stdout)}


def test_only_the_same_place_and_behaviour_is_proposed_and_nothing_is_labelled(grade, cli, contest, wire):
    assert [each["finding"] for each in grade()["proposals"]] == ["run-2/F2"]
    assert queue(cli, contest) == {"run-2/F1", "run-2/F2"}
    (request,) = wire.billed
    assert "Bug K1: Price shows zero\nScreens: home" in text_of(request)
    assert not any(
        words in wire.sent for words in ("hides labels", "private", "run-1", "run-2", "Reason 1", "blocking")
    )


def test_accepting_labels_it_real_as_the_same_bug_in_one_undo_step(grade, cli, contest):
    grade()
    assert "No match is proposed" in cli("grade", contest, "--accept", "run-2/F1", status=1).stderr
    cli("grade", contest, "--accept", "run-2/F2")
    with opened(contest) as desk:
        new, known = desk.review.find("run-2/F2"), desk.review.find("run-1/F1")
        assert (new.label.ruling.verdict, new.label.ruling.severity, new.bug_id) == ("real", "blocking", known.bug_id)
        desk.undo()
    assert "run-2/F2" in cli("grade", contest).stdout


def test_a_proposal_lapses_when_its_finding_changes_or_its_bug_leaves_the_key(grade, cli, contest):
    grade()
    cli("label", contest, "run-1/F1", "not-a-bug")
    assert "No match" in cli("grade", contest).stdout
    cli("label", contest, "run-1/F1", "real")
    write_log(contest / "run-2", entry(1, "Days skip weekends", "order"), entry(2, "Zero price shown", "order"))
    assert "No match" in cli("grade", contest).stdout


def test_later_runs_are_graded_one_at_a_time_against_another_contests_key(grade, cli, contest, wire, tmp_path):
    for run in ("run-1", "run-2"):
        write_log(tmp_path / "later" / run, entry(1, f"Only in {run}"), entry(2, "The price is nought"))
    assert len(grade("--key", contest, path=tmp_path / "later")["proposals"]) == 2
    assert [text_of(each).count("F1: Only in") for each in wire.billed] == [1, 1]
    cli("grade", tmp_path / "later", "--accept", "run-1/F2", "--accept", "run-2/F2")
    with opened(tmp_path / "later") as desk:
        assert desk.review.find("run-1/F2").bug_id == desk.review.find("run-2/F2").bug_id


@pytest.mark.parametrize("moved", [False, True])
def test_the_key_is_in_the_database_in_use_or_else_with_its_contest(grade, cli, contest, tmp_path, moved):
    write_log(tmp_path / "later" / "run-1", entry(1, "Only here"), entry(2, "The price is nought"))
    team = ("--db", tmp_path / "team.db")
    if moved:
        (contest / "review.db").unlink()
        cli("label", contest, "run-1/F1", "real", *team)
    assert len(grade("--key", contest, *team, path=tmp_path / "later")["proposals"]) == 1


def test_a_reply_with_no_answer_is_not_a_miss(grade, wire):
    wire.play = lambda _: says("", "max_tokens")
    outcome = grade(status=1)
    assert (outcome["proposals"], outcome["failed"][0]["about"]) == ([], "run-2")


def test_with_no_confirmed_bug_there_is_no_key(cli, contest):
    assert "no answer key" in cli("grade", contest, "--model", MODEL, "--dry-run", status=1).stderr


def test_a_prompt_that_gives_a_bug_away_is_warned_of_before_anything_is_sent(grade, contest):
    (contest / "run-2" / "prompt.md").write_text("Test the shop. Check whether prices show as zero.")
    assert "gives away “Price shows zero”" in grade("--dry-run")["notes"][0]
    assert grade()["proposals"][0]["given_away"]


def test_the_trustees_tickets_and_notes_are_not_taken_for_the_prompt(grade, contest, wire):
    for name in ("ticket.md", "ticket-run-1-F1.md", "task notes.txt"):
        (contest / name).write_text("Something private")
    (contest / "prompt.md").write_text("Test the shop.")
    grade()
    assert "Test the shop." in wire.sent
    assert "private" not in wire.sent


def test_the_grader_can_find_a_giveaway_in_other_words(grade, wire, tmp_path):
    (prompt := tmp_path / "asked.txt").write_text("People say that things look free.")
    wire.play = answers
    assert grade()["warnings"] == []
    assert grade("--prompt", prompt, "--dry-run")["notes"] == []
    assert "gives away" in grade("--prompt", prompt)["warnings"][0]


def test_a_prompt_that_only_names_the_screens_gives_nothing_away():
    prompt = "Visit Home, Market and Order. Check each price.\n- Report what the app shows."
    assert not any(gives_away(prompt, title) for title in ("Price shows zero", "Market order total is wrong", "Home"))
