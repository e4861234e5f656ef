def test_a_mistyped_command_suggests_the_nearest(cli):
    assert "Did you mean “score”?" in cli("scor", status=2).stderr


def test_shell_completion_gets_past_a_mistyped_command(cli, monkeypatch):
    monkeypatch.setenv("_WORKBENCH_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "workbench scor x")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert not cli().stderr


def test_help_is_also_a_command_and_cuts_no_description(cli):
    assert "--unblind" in cli("help", "score").stdout
    assert "..." not in cli("help").stdout.partition("Commands:")[2]


def test_an_export_names_its_format_where_the_name_does_not(cli, contest, tmp_path):
    cli("label", contest, "run-1/F1", "real")
    assert "1 record as JSONL" in cli("export", contest, "-o", tmp_path / "labels.xlsx").stdout
