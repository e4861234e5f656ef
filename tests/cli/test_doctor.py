import json


def diagnosis(cli):
    return {each["part"]: each for each in json.loads(cli("doctor", "--json").stdout)}


def test_it_says_what_to_do_about_what_is_missing(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr("workbench.operations.doctor.find_key", lambda: ("", ""))
    found = diagnosis(cli)
    assert found["practice simulator"]["ready"]
    assert "idb" in found["iOS simulator"]["message"]
    assert (found["judging"]["ready"], "workbench key set" in found["judging"]["message"]) == (False, True)


def test_it_says_what_is_ready_and_never_shows_the_key(cli, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-not-to-be-shown")
    found = diagnosis(cli)
    assert found["judging"]["ready"]
    assert found["web browser"]["ready"]
    assert "sk-not" not in json.dumps(found)
