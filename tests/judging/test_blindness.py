"""What judges are not given, checked on the bytes that were sent or copied."""

import base64
import hashlib
import io
import json
import shutil

import pytest
from PIL import Image, PngImagePlugin

from tests.contests import element, entry, write_capture, write_log
from tests.judging.wire import KEY, MODEL, answers, uses
from workbench.evidence.layout import locate
from workbench.evidence.leaks import Mask, identity_leaks
from workbench.evidence.metadata import split_metadata
from workbench.evidence.models import Action, Finding
from workbench.evidence.runs import read_run
from workbench.evidence.transcripts import Transcript
from workbench.operations.opening import opened
from workbench.operations.transcripts import attach
from workbench.review.proofs import Proof
from workbench.review.statements import Correction, Ruling

IDENTITIES = {
    "run-1": {"stack": "Heron", "model": "aster-large-2", "family": "Aster", "driver": "idb"},
    "run-2": {"stack": "Kestrel", "model": "gpt-5.5", "family": "gpt", "inherits_from": "run-1"},
}
SECRETS = ("heron", "aster", "kestrel", "gpt", "opus", "reason 1", "judge-1", "private", "not-blocking")


def signed_image(kind, words="Made by Claude Opus"):
    saved, image, exif = io.BytesIO(), Image.new("RGB", (40, 80), "teal"), Image.Exif()
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", words, zip=True)
    exif[0x0131] = words
    image.save(saved, kind, **({"pnginfo": notes} if kind == "PNG" else {"exif": exif}))
    return saved.getvalue()


@pytest.fixture
def reviewed(cli, contest):
    """A contest with names in its evidence, and something of every kind that a trustee writes."""
    (contest / "identities.json").write_text(json.dumps(IDENTITIES))
    (contest / "run-1" / "opus-shot.jpg").write_bytes(signed_image("JPEG"))
    first = entry(1, "Heron found a zero", "home", "As Aster Large 2 I saw it in opus-shot.jpg, as in notes.md and")
    write_log(contest / "run-1", first, entry(2, "Button hides labels", "market"))
    write_capture(contest / "run-2", "order", 2, [element("StaticText", "Driven by GPT-5.5", 0, 0, 9, 9)])
    with opened(contest) as desk:
        key = desk.review.find("run-1/F2").key
        desk.label(key, Ruling("real", "A private note", "not-blocking"))
        added = Finding("run-1", "", "A private finding", "claimed")
        desk.write("Add", lambda pen: [pen.add_finding(added, "private"), pen.add("proof", key, Proof("", "private"))])
        desk.write(
            "Correct", lambda pen: [pen.set("correction", key, Correction("dismissed", "math-check", ("order",)))]
        )
    (contest / "notes.md").write_text("My private thoughts")
    (contest / "source").mkdir()
    (contest / "source" / "app.py").write_text("written_by = 'Heron'  # the price\n")
    cli("export", contest, "--format", "csv", "-o", contest / "source" / "labels.csv")
    cli("export", contest, "--format", "jsonl", "-o", contest.parent / "labels.txt")
    return contest


def assert_blind(wire):
    assert [secret for secret in SECRETS if secret in wire.sent.lower()] == []
    blocks = (block for request in wire.billed for block in request["messages"][0]["content"])
    assert not any(b"Claude" in base64.b64decode(block["source"]["data"]) for block in blocks if "source" in block)


@pytest.mark.parametrize("mode", ["--batch", "--no-batch"])
def test_a_judge_gets_no_identity_label_note_correction_addition_proof_or_vote(judge, reviewed, wire, mode):
    judge(mode, "--source", reviewed.parent)
    assert_blind(wire)
    assert "(dismissed" not in wire.sent
    assert not any("hides labels" in str(each) and "Capture order" in str(each) for each in wire.billed)


def test_an_adviser_gets_none_of_them_either(cli, reviewed, wire):
    for finding in ("run-1/F1", "run-1/F2"):
        cli("consult", reviewed, finding, "--model", MODEL, "--model", MODEL, "--yes", "--cap", "9")
    assert_blind(wire)
    assert "carries your leaning" in cli("consult", reviewed, "run-1/T1", "--model", MODEL, status=1).stderr


@pytest.mark.parametrize("folder", ["..", ".", "source"])
def test_the_source_tools_do_not_reach_the_contest(judge, reviewed, wire, folder):
    shutil.copytree(reviewed, reviewed.parent / "older")
    (reviewed / "source" / "link.txt").symlink_to(reviewed / "notes.md")
    (reviewed / "source" / ".env").write_text("private")
    files = ["identities.json", "notes.md", "review.db", "judges/judge-1.json", "judges", "run-1/log.md", "."]
    files += ["source/labels.csv", "source/link.txt", "source/.env", "labels.csv", "labels.txt", "link.txt", ".env"]
    paths = [f"{start}{file}" for start in ("", "../", "contest/", "older/", f"{reviewed}/") for file in files]
    looking = uses(("search_source", {"text": "e"}), *(("read_source", {"path": path}) for path in paths))
    wire.play = lambda request: looking if "tools" in request and len(request["messages"]) == 1 else answers(request)
    judge("--source", reviewed / folder)
    results = json.dumps([each["messages"][2:] for each in wire.billed]).lower()
    assert "# the price" in results
    assert [secret for secret in (*SECRETS, "hides labels", "labels.") if secret in results] == []


@pytest.mark.parametrize("folder", ["judges", "run-1"])
def test_a_part_of_the_contest_is_no_source_folder(judge, reviewed, folder):
    assert "holds no source" in judge("--source", reviewed / folder, status=1)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("I am Claude Opus 4.8.", "I am [masked]."),
        ("via ASTER_large 2, HeronBot and myHeron", "via [masked], [masked]Bot and my[masked]"),
        ('"one\\nGemini 3.1 Pro"', '"one\\n[masked]"'),
        ("An octopus, a master, idb ui tap, Sign in with Google, run A", None),
    ],
)
def test_names_are_masked_however_they_are_written(text, masked):
    assert Mask(["aster-large-2", "Aster", "Heron", "idb", "A"]).apply(text) == (masked or text)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_metadata_is_found_and_removed_without_touching_the_pixels(kind):
    signed = signed_image(kind)
    clean, said = split_metadata(signed)
    assert "Claude Opus" in said
    assert split_metadata(clean) == (clean, "")
    assert Image.open(io.BytesIO(clean)).tobytes() == Image.open(io.BytesIO(signed)).tobytes()


def test_leaks_are_reported_without_repeating_the_name(reviewed):
    run = read_run(locate(reviewed).runs[0])
    assert identity_leaks(run, Mask(["Heron", "aster-large-2"])) == [
        ("log.md", "A model, vendor or tool is named 4 times, first on line 3."),
        ("[masked]-shot.jpg", "The file's name gives away a model, vendor or tool."),
        ("[masked]-shot.jpg", "The image's metadata names a model, vendor or tool."),
    ]


def blinded(cli, contest, dest):
    report = json.loads(cli("blind", contest, dest, "--json").stdout)
    who = json.loads(dest.with_name(f"{dest.name}.identities.json").read_text())
    return report, who, {each["copied_from"]: name for name, each in who.items()}


def test_a_blind_copy_holds_the_runs_and_nothing_that_gives_them_away(cli, reviewed, tmp_path):
    (reviewed / "contest.toml").write_text('app = "Shop"\nsource = "source"\nstops = ["Home"]')
    (reviewed / "run-1" / "film.mp4").write_bytes(b"\0Heron")
    before = {file: file.read_bytes() for file in reviewed.rglob("*") if file.is_file()}
    report, who, new = blinded(cli, reviewed, dest := tmp_path / "blind")
    assert before == {file: file.read_bytes() for file in reviewed.rglob("*") if file.is_file()}
    assert sorted(each.name for each in dest.iterdir()) == ["contest.toml", "run-1", "run-2", "source"]
    assert (who[new["run-1"]]["stack"], who[new["run-2"]]["inherits_from"]) == ("Heron", new["run-1"])
    locked = f"{new['run-2']}/order.describe.json"
    assert [each["path"] for each in report["unmasked"]] == [locked]
    assert [each["path"] for each in report["left_out"]] == [f"{new['run-1']}/film.mp4"]
    assert {each["where"] for each in report["masked"]} == {"name", "text", "metadata"}
    files = [file for file in dest.rglob("*") if file.is_file() and file != dest / locked]
    copied = b"".join(bytes(file.relative_to(dest)) + file.read_bytes() for file in files).lower()
    assert [secret for secret in SECRETS if secret.encode() in copied] == []
    read = json.loads(cli("inspect", dest, "--json").stdout)
    assert read["problems"] == []
    first = next(run for run in read["runs"] if run["id"] == new["run-1"])["findings"][0]
    assert len(first["captures"]) == 2


def test_runs_are_shuffled_and_a_folders_name_is_kept_as_the_stack(cli, tmp_path):
    for n in range(12):
        write_log(tmp_path / "all" / f"team-{n}", entry(1, f"See team-{n}/notes"))
    _, who, new = blinded(cli, tmp_path / "all", tmp_path / "blind")
    assert list(new) != [f"team-{n}" for n in range(12)]
    assert who[new["team-3"]]["stack"] == "team-3"
    assert f"See {new['team-3']}/notes" in (tmp_path / "blind" / new["team-3"] / "log.md").read_text()


def test_the_run_that_did_not_finish_is_the_same_run_under_its_new_name(cli, tmp_path):
    for name in ("magpie", "plover", "wren"):
        write_log(tmp_path / "contest" / name, entry(1, "Zero"))
    (tmp_path / "contest/contest.toml").write_text('unfinished = ["Plover"]')
    *_, new = blinded(cli, tmp_path / "contest", tmp_path / "blind")
    assert (tmp_path / "blind/contest.toml").read_text() == f'unfinished = ["{new["plover"]}"]\n'


def test_a_blind_copy_has_no_leak_to_audit(cli, contest, tmp_path):
    cli("blind", contest, tmp_path / "blind")
    assert "identity-leak" not in cli("audit", tmp_path / "blind", "--json").stdout


def test_a_key_that_an_agent_printed_goes_no_further(cli, judge, contest, tmp_path, wire):
    write_log(contest / "run-1", entry(1, "Zero", "home", f"With {KEY} set, I saw it in"))
    judge()
    cli("blind", contest, tmp_path / "out" / "blind")
    kept = b"".join(file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file())
    assert KEY.encode() not in kept + b"".join(wire.bodies)


@pytest.mark.parametrize("name", ["run", "my run (2)"])
def test_an_export_in_a_lone_runs_folder_stays_behind(cli, tmp_path, name):
    write_log(run := tmp_path / name, entry(1, "Zero"))
    (run / "shots.json").write_text(json.dumps([f"{name}/F1.png"]))
    cli("label", run, f"{name}/F1", "real", "--note", "A private note")
    cli("export", run, "--format", "report", "-o", run / "report.html")
    cli("export", run, "--format", "csv", "-o", run / "labels.csv")
    report, *_ = blinded(cli, run, tmp_path / "blind")
    assert [each["path"] for each in report["left_out"]] == ["run-1/labels.csv", "run-1/report.html"]


def test_files_that_differ_only_by_a_name_stay_apart_with_their_checksums(cli, tmp_path):
    for n, name in enumerate(("claude-home", "gemini-home")):
        write_capture(tmp_path / "run", name, n)
    write_log(tmp_path / "run", entry(1, "Zero", "gemini-home"))
    blinded(cli, tmp_path / "run", tmp_path / "blind")
    (run,) = json.loads(cli("inspect", tmp_path / "blind", "--json").stdout)["runs"]
    assert [each["integrity"] for each in run["captures"]] == ["ok", "ok"]
    assert run["findings"][0]["captures"] == [run["captures"][1]["id"]] == ["masked2-home"]


def test_blinding_overwrites_nothing(cli, contest, tmp_path):
    assert "inside the contest" in cli("blind", contest, contest / "copy", status=1).stderr
    cli("blind", contest, tmp_path / "blind")
    shutil.rmtree(tmp_path / "blind")
    assert "blind.identities.json is already there" in cli("blind", contest, tmp_path / "blind", status=1).stderr


def test_blinding_copies_nothing_from_outside_the_contest(cli, contest, tmp_path):
    write_log(tmp_path / "elsewhere", entry(1, "Private"))
    (contest / "run-3").symlink_to(tmp_path / "elsewhere")
    (contest / "run-1" / "more.txt").symlink_to(tmp_path / "elsewhere" / "log.md")
    report, _, new = blinded(cli, contest, tmp_path / "blind")
    assert not any(b"Private" in file.read_bytes() for file in (tmp_path / "blind").rglob("*.*"))
    assert [each["path"] for each in report["left_out"]] == [new["run-3"]]


def test_a_checksummed_log_is_left_whole_and_still_finds_the_files_that_it_cites(cli, contest, tmp_path):
    write_capture(contest / "run-1", "claude-home", 9)
    write_log(contest / "run-1", entry(1, "Zero", "claude-home"))
    digest = hashlib.sha256((contest / "run-1" / "log.md").read_bytes()).hexdigest()
    (contest / "SHA256SUMS").write_text(f"{digest}  run-1/log.md\n")
    report, _, new = blinded(cli, contest, tmp_path / "blind")
    assert {f"{new['run-1']}/log.md", f"{new['run-1']}/[masked]-home.png"} <= {e["path"] for e in report["unmasked"]}
    read = json.loads(cli("inspect", tmp_path / "blind" / new["run-1"], "--json").stdout)
    assert (read["problems"], read["runs"][0]["findings"][0]["captures"]) == ([], ["claude-home"])


def test_a_run_known_only_by_its_transcript_is_judged_and_copied(cli, judge, contest, tmp_path, wire):
    (contest / "run-1" / "log.md").unlink()
    steps = (Action("tap", 20, 30), Action("capture", capture="home"))
    with opened(contest) as desk:
        attach(desk, "run-1", Transcript(entry(1, "Told aloud", "home"), steps, {}))
    judge()
    assert any("Told aloud" in str(each) and "tap at 20, 30" in str(each) for each in wire.billed)
    report, _, new = blinded(cli, contest, tmp_path / "blind")
    (run,) = json.loads(cli("inspect", tmp_path / "blind" / new["run-1"], "--json").stdout)["runs"]
    assert (report["left_out"], run["actions"], run["findings"][0]["title"]) == ([], 1, "Told aloud")
