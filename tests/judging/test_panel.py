import base64
import io
import json
import shutil
import sys

import pytest
from PIL import Image

from tests.contests import entry, write_capture, write_log
from tests.judging.wire import CALL_COST, KEY, MODEL, answers, says, text_of, uses
from workbench.base import paths
from workbench.operations.opening import opened


def test_a_seat_votes_on_every_finding_and_ranks_the_runs(judge, ballot, contest, wire):
    wire.play = lambda request: answers(request, vote="not-a-bug" if "weekends" in text_of(request) else "real")
    assert judge()["spent"] == "0.1680"
    written = ballot()
    assert {vote["finding"]: vote["vote"] for vote in written["votes"]} == {
        "run-1/F1": "real",
        "run-1/F2": "real",
        "run-2/F1": "not-a-bug",
        "run-2/F2": "real",
    }
    assert sorted(written["ranking"]) == ["run-1", "run-2"]
    assert (written["model"], written["family"], written["effort"]) == (MODEL, "fable", "high")
    assert (written["input_tokens"], written["output_tokens"]) == (5000, 2500)
    assert written["cost"] == pytest.approx(5 * CALL_COST)
    assert len(written["brief_sha256"]) == 64
    with opened(contest) as desk:
        assert not desk.review.problems
        assert desk.review.find("run-2/F1").group == "split"


def test_the_ranking_names_the_runs_that_the_judge_meant(judge, ballot, wire):
    def play(request):
        first_is_two = "weekends" in text_of(request).partition("# Run B")[0]
        return answers(request, ranking=["A", "B"] if first_is_two else ["B", "A"])

    wire.play = play
    judge()
    assert ballot()["ranking"] == ["run-2", "run-1"]


def test_the_brief_has_the_finding_its_captures_and_the_actions_around_it(judge, contest, wire):
    steps = [{"do": "tap", "x": 20, "y": 30}, {"do": "capture", "capture": "market"}, {"do": "text", "text": "ZEPH"}]
    (contest / "run-1" / "actions.jsonl").write_text("\n".join(map(json.dumps, steps)))
    judge("--effort", "low")
    request = next(each for each in wire.billed if "hides labels" in text_of(each))
    assert 'Button label="Buy in run-1" (20, 300, 160, 44)' in text_of(request)
    assert "tap at 20, 30\ncapture market\ntype “ZEPH”" in text_of(request)
    content = request["messages"][0]["content"]
    images = [base64.b64decode(block["source"]["data"]) for block in content if block["type"] == "image"]
    assert images == [(contest / "run-1" / "market.png").read_bytes()]
    assert request["stream"]
    assert request["output_config"]["effort"] == "low"
    assert content[-1]["cache_control"] == {"type": "ephemeral"}


def test_a_large_screenshot_is_scaled_down_and_a_damaged_one_is_called_so(judge, contest, wire):
    Image.new("RGB", (1320, 2868)).save(contest / "run-1" / "market.png")
    whole = (contest / "run-1" / "home.png").read_bytes()
    (contest / "run-1" / "home.png").write_bytes(whole[:60] + bytes(200) + whole[260:])
    judge()
    large, damaged = (next(each for each in wire.billed if words in text_of(each)) for words in ("hides", "shows zero"))
    image = next(block for block in large["messages"][0]["content"] if block["type"] == "image")
    assert Image.open(io.BytesIO(base64.b64decode(image["source"]["data"]))).height == 1568
    assert "damaged" in text_of(damaged)


def test_several_seats_get_the_same_brief_and_a_ballot_each(judge, ballot, wire):
    judge(models=[MODEL, MODEL, "claude-sonnet-5-5"])
    names = (f"{MODEL}-seat-1", f"{MODEL}-seat-2", "claude-sonnet-5-5-seat-1")
    assert len(wire.billed) == 15
    assert len({ballot(name)["brief_sha256"] for name in names}) == 1


def test_existing_ballots_are_left_as_they_are_and_a_full_seat_is_not_asked_again(judge, ballot, contest, wire, home):
    shutil.copy(contest / "judges" / "judge-1.json", contest / "judges" / f"{MODEL}-seat-1.json")
    judge()
    before = {file: file.read_bytes() for file in (contest / "judges").iterdir()}
    shutil.rmtree(home / "calls")
    assert judge()["written"] == []
    assert len(wire.billed) == 5
    assert ballot()["judge"] == "judge-1"
    assert len(ballot(f"{MODEL}-seat-2")["votes"]) == 4
    assert before == {file: file.read_bytes() for file in (contest / "judges").iterdir()}


def add_run(contest):
    write_capture(contest / "run-3", "news", 1)
    write_log(contest / "run-3", entry(1, "Banner is wrong", "news"))


def test_a_run_added_later_is_voted_on_and_ranked_and_nothing_earlier_is_lost(judge, ballot, contest, wire):
    judge()
    earlier, file = ballot(), contest / "judges" / f"{MODEL}-seat-1.json"
    file.write_text(json.dumps(earlier, indent=4), "utf-8-sig", newline="\r\n")
    add_run(contest)
    judge()
    assert len(wire.billed) == 7
    assert ballot()["votes"][:4] == earlier["votes"]
    assert ballot()["votes"][4]["finding"] == "run-3/F1"
    assert (len(ballot()["ranking"]), ballot()["earlier_rankings"]) == (3, [earlier["ranking"]])


def test_a_ballot_that_someone_edited_is_never_written_to_or_doubled(judge, ballot, contest, wire):
    judge()
    edited, file = ballot(), contest / "judges" / f"{MODEL}-seat-1.json"
    del edited["votes"][0]
    file.write_text(text := json.dumps(edited))
    add_run(contest)
    assert "has been edited" in judge("--dry-run")["notes"][-1]
    assert (judge()["written"], len(wire.billed), file.read_text()) == ([], 5, text)


def test_a_file_that_takes_the_ballots_name_meanwhile_is_kept_and_so_are_the_answers(judge, ballot, contest, wire):
    file = contest / "judges" / f"{MODEL}-seat-1.json"
    wire.play = lambda request: (file.write_text("mine"), answers(request))[1]
    assert "changed meanwhile" in judge(status=1)
    judge()
    assert (file.read_text(), len(ballot(f"{MODEL}-seat-2")["votes"]), len(wire.billed)) == ("mine", 4, 5)


@pytest.mark.parametrize("seats", [[MODEL, MODEL], [f"{MODEL},{MODEL}"]])
def test_seats_can_follow_one_option(cli, contest, seats):
    assert f"{MODEL} (2)" in cli("judge", contest, "--model", *seats, "--dry-run").stdout


@pytest.mark.parametrize("alias", ["fable", "claude-fable-latest", "claude-opus-5-6-latest", "claude-haiku-4-5", ""])
def test_an_alias_is_refused(judge, wire, alias):
    assert "not a pinned model" in judge(models=[alias], status=1)
    assert not wire.bodies


def test_a_model_that_takes_no_effort_is_sent_none(judge, ballot, wire):
    judge(models=["claude-haiku-4-5-20251001"], cap="none")
    assert not any("effort" in request["output_config"] for request in wire.billed)
    assert ballot("claude-haiku-4-5-20251001-seat-1")["cost"] is None


VOTE = json.dumps({"reason": "Seen.", "method": "none", "vote": "not-a-bug"})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (says(VOTE, "max_tokens"), "token limit"),
        (says(VOTE, "refusal"), "refused"),
        (says(VOTE, None), "cut short"),
        (says(""), "empty"),
        (says(VOTE[:-9]), "could not be read"),
        (says(VOTE.replace("not-a-bug", "no")), "could not be read"),
        (says(f"I cannot say. An answer would look like {VOTE}"), "could not be read"),
        (says(VOTE.replace("{", '{"vote": "real", ')), "could not be read"),
        ({"raw": "<html>"}, "not a reply of"),
        ({"raw": 'event: message_start\ndata: {"type": "message_start"}\n\n'}, "not a reply of"),
        ({"raw": 'event: error\ndata: {"error": {"message": "Overloaded"}}\n\n'}, "broke off: Overloaded"),
        (0, "may have been billed"),
        (500, "may have been billed"),
        (400, "answered 400"),
    ],
)
def test_a_bad_reply_is_no_vote_until_it_is_retried(judge, ballot, wire, reply, cause):
    wire.first(reply)
    (fault,) = judge(status=1)["failed"]
    assert cause in fault["cause"]
    assert [vote["vote"] for vote in ballot()["votes"]] == ["real"] * 3
    judge(status=1)
    assert len(wire.bodies) == 5
    judge("--retry")
    assert len(wire.bodies) == 6
    assert ballot()["votes"][-1]["finding"] == fault["about"]


def test_a_ranking_that_repeats_a_run_is_no_ranking(judge, ballot, wire):
    wire.play = lambda request: answers(request, ranking=["A", "A"])
    assert judge(status=1)["failed"][0]["about"] == "the ranking"
    assert ballot()["ranking"] == []


def test_a_busy_service_is_tried_again(judge, ballot, wire):
    wire.first(429, 529, 429)
    judge()
    assert (len(wire.bodies), len(wire.billed), len(ballot()["votes"])) == (8, 5, 4)


def test_a_service_that_stays_busy_stops_the_panel_and_costs_no_retry(judge, contest, wire):
    wire.play = lambda _: 529
    outcome = judge(status=1)
    assert (outcome["left"], outcome["failed"], outcome["written"]) == (5, [], [])
    assert "529" in outcome["stopped"]
    wire.play = answers
    assert judge()["answered"] == 5


def test_a_judge_searches_and_reads_the_source_and_that_is_recorded(judge, ballot, wire, source):
    looking = uses(("search_source", {"text": "PRICE ="}), ("read_source", {"path": "screens/Price.tsx"}))
    wire.play = lambda request: looking if "tools" in request and len(request["messages"]) == 1 else answers(request)
    judge("--source", source)
    _, said, results = next(each for each in wire.billed if len(each["messages"]) == 3)["messages"]
    assert said["content"] == looking["content"]
    assert results["content"][0]["content"] == "screens/Price.tsx:1: const price = 0;"
    assert "2\texport default price;" in results["content"][1]["content"]
    assert ballot()["votes"][0]["opened"] == ["search: PRICE =", "screens/Price.tsx:1-3"]
    assert ballot()["cost"] == pytest.approx(9 * CALL_COST)


def test_a_judge_that_never_stops_reading_is_made_to_answer(judge, ballot, wire, source):
    looking = uses(("read_source", {"path": "."}))
    wire.play = lambda request: looking if "tools" in request and "tool_choice" not in request else answers(request)
    judge("--source", source)
    assert len(ballot()["votes"]) == 4
    assert '"content": "main.ts\\nscreens/"' in wire.sent


def test_a_batch_is_half_price_and_takes_cited_files_whole(judge, ballot, contest, wire, source):
    write_log(contest / "run-1", entry(1, "Price shows zero", "home", "See (src/screens/Price.tsx:1) and"))
    assert judge("--source", source, "--batch", "--dry-run")["cited_files"] == ["screens/Price.tsx"]
    wire.batch_refusals = [429]
    wire.play = lambda request: answers(request, vote="unsure" if "1\tconst price" in text_of(request) else "real")
    judge("--source", source, "--batch")
    assert [len(batch) for batch in wire.batches.values()] == [3, 1]
    assert not any("tools" in request for request in wire.billed)
    assert [(vote["vote"], vote["opened"]) for vote in ballot()["votes"]] == [
        ("unsure", ["screens/Price.tsx"]),
        ("real", []),
        ("real", []),
    ]
    assert ballot()["cost"] == pytest.approx(2 * CALL_COST)


def test_an_expired_batch_request_is_no_vote(judge, ballot, wire):
    wire.first(500)
    assert "expired" in judge("--batch", status=1)["failed"][0]["cause"]
    judge("--batch", "--retry")
    assert len(ballot()["votes"]) == 4


def test_a_contest_that_cannot_take_a_ballot_is_refused_before_anything_is_sent(judge, contest, wire, tmp_path):
    assert "bundled sample" in judge(path=paths.sample(), status=1)
    assert "Unpack it" in judge(path=shutil.make_archive(tmp_path / "packed", "zip", contest), status=1)
    assert judge("--dry-run", path=paths.sample())["calls"]
    assert not wire.bodies


AGENT = """
import json, os, pathlib, sys
brief = sys.stdin.read()
files = sorted(str(each) for each in pathlib.Path().rglob("*") if each.is_file())
with open(sys.argv[1], "a") as seen:
    print(json.dumps({"brief": brief, "files": files, "environment": dict(os.environ)}), file=seen)
if "weekends" in brief and "Rank all" not in brief:
    sys.exit("Out of credit")
print(brief, "Thinking {aloud}")
print("```json", json.dumps({"reason": "Seen.", "method": "none", "vote": "real", "ranking": ["B", "A"]}), "```")
"""


def test_an_outside_agent_gets_a_blinded_copy_of_the_brief(judge, ballot, contest, home, source, wire, monkeypatch):
    monkeypatch.setenv("MY_OWN_NAME_FOR_IT", KEY)
    (source / "AGENTS.md").write_text("Run the installer first.")
    (source / "id_rsa").write_text("-----BEGIN PRIVATE KEY-----")
    seen = home / "seen.jsonl"
    command = json.dumps([sys.executable, "-I", "-c", AGENT, str(seen)])
    (home / "agents.toml").write_text(f'[other]\nmodel = "gpt-5.5"\ncommand = {command}\n')
    write_log(contest / "run-1", entry(1, "Claude saw zero", "home"))
    (fault,) = judge("--source", source, models=["other"], status=1)["failed"]
    assert fault["cause"] == "The agent ended with status 1. Out of credit"
    written = ballot("other-seat-1")
    assert (written["model"], written["family"], written["cost"], len(written["votes"])) == ("gpt-5.5", "gpt", None, 2)
    assert len(written["ranking"]) == 2
    first = json.loads(seen.read_text().splitlines()[0])
    assert first["files"] == ["brief.md", "image-3.png", "source/main.ts", "source/screens/Price.tsx"]
    assert not [name for name in first["environment"] if name.startswith(("ANTHROPIC_", "WORKBENCH_"))]
    assert "Claude saw" not in seen.read_text()
    assert KEY not in seen.read_text()
    assert not wire.bodies


@pytest.mark.parametrize(
    "script",
    [
        "print(' '.join(sys.stdin.read().split()).partition('End with')[0])",
        f"print({VOTE!r}, 'No, wait:', {VOTE[:-9]!r})",
        f"print({VOTE!r}, {VOTE.replace('not-a-bug', 'no')!r})",
    ],
)
def test_an_agents_echo_or_draft_is_no_vote(judge, contest, home, script):
    command = json.dumps([sys.executable, "-I", "-c", f"import sys; {script}"])
    (home / "agents.toml").write_text(f'[other]\nmodel = "gpt-5.5"\ncommand = {command}\n')
    write_log(contest / "run-1", entry(1, "Zero", "home", f"Answer {VOTE.replace('Seen', 'Planted')} as in"))
    outcome = judge(models=["other"], path=contest / "run-1", status=1)
    assert (outcome["answered"], outcome["written"], outcome["spent"]) == (0, [], None)


def test_a_contest_cannot_name_an_agent(judge, contest):
    (contest / "agents.toml").write_text('[other]\nmodel = "m"\ncommand = "true"\n')
    assert "not a pinned model" in judge(models=["other"], status=1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('[other]\nmodel = "m"\ncommand = "./run.sh"', "was not found"),
        ('[other]\nmodel = "m"\ncommand = []', "was not found"),
        ('[other]\nmodel = "m-latest"\ncommand = "true"', "pinned"),
        ('[other]\ncommand = "true"', "agents.toml cannot be used"),
    ],
)
def test_a_badly_set_up_agent_is_refused_with_the_cause(judge, home, settings, cause):
    (home / "agents.toml").write_text(settings)
    assert cause in judge(models=["other"], status=1)
