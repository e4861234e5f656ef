import json

import pytest
from PIL import Image, PngImagePlugin

from tests.contests import entry, write_ballots, write_capture, write_log

SECRETS = "heron", "aster", "claude"


@pytest.fixture
def telling(tmp_path, cli, prove):
    """Everybody names the stack: the folder, a capture, the agent, a judge, the trustee and a proof."""
    contest = tmp_path / "heron-against-the-rest"
    for run in ("heron_run", "claude-run", "run-3"):
        write_capture(contest / run, "heron-home", 0)
        write_log(contest / run, entry(1, f"As Heron I see fault {len(run)}", "heron-home", "aster_large_2 saw it"))
    with Image.open(shot := contest / "heron_run/heron-home.png") as image:
        (notes := PngImagePlugin.PngInfo()).add_text("Author", "Heron")
        image.copy().save(shot, pnginfo=notes)
    write_ballots(contest, {"heron_run/F1": "rrn", "claude-run/F1": "rrn", "run-3/F1": "rrr"})
    ballot = contest / "judges/judge-1.json"
    ranked = json.loads(ballot.read_text()) | {"ranking": ["claude-run", "run-3", "heron_run"]}
    ballot.write_text(json.dumps(ranked).replace("Reason 1", "This reads like Heron"))
    (contest / "identities.json").write_text(json.dumps({"heron_run": {"stack": "Heron", "model": "aster-large-2"}}))
    rows = ["heron_run/F1,real,heron-bug,Heron's kind,Typical of Heron", "claude-run/F1,real,claude-bug,,"]
    (tmp_path / "labels.csv").write_text("\n".join(["finding,verdict,bug,family,note", *rows]))
    cli("import", contest, tmp_path / "labels.csv")
    prove(contest, "heron_run/F1", shows="bug", title="Heron's claim", why="Heron was right", caveat="After Heron")
    return contest


def written(cli, contest, form, *options):
    out = contest.with_name("out")
    cli("export", contest, "--format", form, "-o", out, *options)
    files = [out] if out.is_file() else [each for each in out.rglob("*") if each.is_file()]
    return " ".join(f"{each.name} {each.read_bytes().decode(errors='replace')}" for each in files).lower()


@pytest.mark.parametrize("form", ["report", "bugs", "inspect", "imagefolder"])
def test_nobody_gives_a_stack_away_in_a_sealed_export(telling, cli, form):
    text = written(cli, telling, form)
    assert [name for name in SECRETS if name in text] == []
    assert "]-1/f1" in text and "]-2/f1" in text
    assert "heron" in written(cli, telling, form, "--include-identities")


def test_well_known_names_are_masked_though_the_identities_are_damaged(telling, cli):
    (telling / "identities.json").write_text("{")
    assert "claude" not in written(cli, telling, "report")


def test_masking_keeps_two_bugs_apart(telling, cli):
    written(cli, telling, "inspect")
    lines = telling.with_name("out").joinpath("samples.jsonl").read_text().splitlines()
    assert len({json.loads(line)["metadata"]["bug"] for line in lines}) == 2


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_sealed_labels_keep_their_addresses_and_import_unchanged(telling, cli, form):
    assert "heron_run/f1" in (text := written(cli, telling, form)) and "as heron" not in text
    assert "2 already here" in cli("import", telling, telling.with_name("out")).stdout


def test_a_run_that_did_not_finish_is_said_not_to_have_under_its_masked_name(telling, cli):
    before = written(cli, telling, "report").count("finish")
    (telling / "contest.toml").write_text('unfinished = ["heron_run"]')
    assert written(cli, telling, "report").count("finish") > before
