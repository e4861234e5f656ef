"""The data sets, loaded by the real libraries."""

import json
import os
import subprocess
import sys

import pytest

from tests.contests import entry, write_log

INSPECT = """
from inspect_ai import Task, eval
from inspect_ai.dataset import json_dataset
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import answer
from PIL import Image

def always_real(*_):
    return ModelOutput.from_content("mock", "ANSWER: real").model_copy(update={"usage": ModelUsage()})

data = json_dataset(sys.argv[1])
samples = {
    each.id: [each.target, [Image.open(part.image).size for part in each.input[0].content if part.type == "image"]]
    for each in data
}
model = get_model("mockllm/model", custom_outputs=always_real)
(log,) = eval(Task(dataset=data, scorer=answer("line")), model=model, display="none")
print(json.dumps([samples, {each.id: each.scores["answer"].value for each in log.samples}]))
"""
DATASETS = """
from datasets import load_dataset

splits = load_dataset("imagefolder", data_dir=sys.argv[1])
rows = {row["finding"]: [row["verdict"], row["image"].size, len(row["screenshots"])] for row in splits["test"]}
print(json.dumps([list(splits), rows]))
"""


@pytest.fixture
def load(tmp_path):
    """In a process of its own, offline, since the libraries leave threads and caches behind."""

    def run(script, path):
        (home := tmp_path / "library").mkdir()
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
        command = [sys.executable, "-c", f"import json, sys\n{script}", path]
        done = subprocess.run(command, env=env, cwd=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run


def lines(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def test_inspect_loads_the_settled_findings_and_grades_a_judge_on_them(mixed, cli, load, tmp_path):
    written = json.loads(cli("export", mixed, "--format", "inspect", "-o", tmp_path / "set", "--json").stdout)
    assert written["left_out"] == {"unsure": 1, "disputed": 1, "stale": 1, "orphaned": 1}
    samples, grades = load(INSPECT, (tmp_path / "set").rename(tmp_path / "moved") / "samples.jsonl")
    size = [400, 800]
    assert samples == {"run-1/F1": ["real", [size]], "run-1/F2": ["not-a-bug", [size] * 2], "run-1/F8": ["real", []]}
    assert grades == {"run-1/F1": "C", "run-1/F2": "I", "run-1/F8": "C"}


def test_datasets_loads_one_split_with_a_row_for_each_pictured_finding(mixed, cli, load, tmp_path):
    assert "1 with no screenshot" in cli("export", mixed, "--format", "imagefolder", "-o", tmp_path / "set").stdout
    splits, rows = load(DATASETS, tmp_path / "set")
    assert (splits, rows) == (["test"], {"run-1/F1": ["real", [400, 800], 1], "run-1/F2": ["not-a-bug", [400, 800], 2]})


def test_samples_can_go_to_a_named_file_with_their_images_beside_it(mixed, cli, tmp_path):
    for _ in range(2):
        cli("export", mixed, "--format", "inspect", "-o", tmp_path / "judge.jsonl")
    parts = [part for sample in lines(tmp_path / "judge.jsonl") for part in sample["input"][0]["content"]]
    assert {tmp_path / part["image"] for part in parts if "image" in part} == {*tmp_path.glob("judge-images/*.png")}


def test_the_question_holds_nothing_of_the_answer(contest, cli, prove, tmp_path):
    def question():
        cli("export", contest, "--format", "inspect", "-o", tmp_path / "set")
        return lines(tmp_path / "set" / "samples.jsonl")[0]["input"]

    cli("label", contest, "run-1/F2", "real")
    before = question()
    cli("label", contest, "run-1/F2", "not-a-bug", "--note", "I scrolled")
    prove(contest, "run-1/F2", shows="no-bug")
    for ballot in contest.glob("judges/*"):
        ballot.unlink()
    assert question() == before
    assert "Button hides labels" in str(before) and "Buy in run-1" in str(before)


def test_each_field_has_one_type(sample, cli, tmp_path):
    cli("label", sample, "run-1/F1", "real", "--note", "Seen")
    cli("label", sample, "run-5/F2", "not-a-bug")
    (sample / "identities.json").write_text('{"run-1": {"stack": "Heron"}}')
    cli("export", sample, "--format", "imagefolder", "-o", tmp_path / "set", "--include-identities")
    one, other = (
        {name: type(value) for name, value in row.items()} for row in lines(tmp_path / "set/test/metadata.jsonl")
    )
    assert one == other and type(None) not in one.values()


@pytest.mark.parametrize("kept", [12, 400])
def test_a_damaged_screenshot_costs_only_itself(contest, cli, tmp_path, kept):
    shot = contest / "run-1" / "market.png"
    shot.write_bytes(shot.read_bytes()[:kept])
    write_log(contest / "run-1", entry(1, "Both", "home", observed="After market.png it is wrong"))
    cli("label", contest, "run-1/F1", "real")
    for form in ("inspect", "imagefolder", "bugs"):
        cli("export", contest, "--format", form, "-o", tmp_path / form)
        assert len(list((tmp_path / form).rglob("*.png"))) == 1


def test_a_panels_vote_is_never_in_a_data_set(contest, cli, tmp_path):
    options = ("--format", "inspect", "-o", tmp_path / "set", "--include-provisional")
    assert "not ground truth" in cli("export", contest, *options, status=2).stderr
