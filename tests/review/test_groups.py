from tests.contests import entry, write_ballots, write_log
from tests.labels import by_finding, queue


def panel(tmp_path, *votes):
    write_log(tmp_path / "contest" / "run-1", *(entry(n, f"Finding {n}") for n in range(1, len(votes) + 1)))
    write_ballots(tmp_path / "contest", {f"run-1/F{n}": letters for n, letters in enumerate(votes, 1)})
    return tmp_path / "contest"


def test_groups_come_in_the_order_of_the_rules(tmp_path, cli):
    contest = panel(tmp_path, "nnnn", "----", "rrru", "rrr-", "rrrd", "rrnd", "rrrr", "----")
    assert [(name[6:], group) for name, group in queue(cli, contest).items()][:6] == [
        ("F6", "split"),
        ("F5", "design-intent"),
        ("F3", "incomplete"),
        ("F4", "incomplete"),
        ("F2", "unjudged"),
        ("F8", "unjudged"),
    ]


def test_two_judges_are_not_a_panel(tmp_path, cli):
    assert queue(cli, panel(tmp_path, "rr")) == {"run-1/F1": "incomplete"}


def test_the_spot_check_is_a_tenth_and_stays_put_while_labelling(tmp_path, cli):
    contest = panel(tmp_path, *["rrr"] * 40)
    checked = [name for name, group in queue(cli, contest).items() if group == "spot-check"]
    assert len(checked) == 4
    cli("label", contest, checked[0], "real")
    assert [name for name, group in queue(cli, contest).items() if group == "spot-check"] == checked[1:]


def test_only_unanimous_votes_stand_and_only_when_asked_for(contest, cli):
    assert by_finding(cli, contest) == {}
    cli("label", contest, "run-2/F2", "not-a-bug")
    records = by_finding(cli, contest, "--include-provisional")
    assert {name: (each["verdict"], each["basis"]) for name, each in records.items()} == {
        "run-1/F1": ("real", "panel"),
        "run-2/F2": ("not-a-bug", "trustee"),
    }


def test_the_published_contest_has_one_split_and_three_design_calls(shared, cli):
    groups = list(queue(cli, shared / "cases" / "published-contest").items())
    assert groups[0] == ("run-5/F2", "split")
    assert [group for _, group in groups[1:6]] == ["design-intent"] * 3 + ["spot-check"] * 2


def test_a_ballot_that_cannot_be_read_makes_no_panel_unanimous(tmp_path, cli):
    contest = panel(tmp_path, "rrrn")
    (contest / "judges" / "judge-4.json").write_text('{"judge": "judge-4", "vo')
    assert queue(cli, contest) == {"run-1/F1": "incomplete"}
