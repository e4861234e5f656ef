import json
from pathlib import Path

import pytest
from PIL import Image

from tests.evidence.folder_kit import examined, ids, read
from workbench.base.errors import WorkbenchError
from workbench.evidence.trees import read_tree


def test_every_tree_holds_its_expected_elements(shared):
    for path, elements in json.loads((shared / "corpus/expected-elements.json").read_text()).items():
        nodes = read_tree(shared / "corpus" / path).nodes
        for element in elements:
            frames = [node.frame for node in nodes if element["text"] in (node.label, node.value)]
            assert (element["frame"] and pytest.approx(tuple(element["frame"]), abs=0.01)) in frames, (path, element)


def test_every_screenshot_has_the_shape_of_its_trees_screen(shared):
    for folder in (*shared.glob("corpus/pairs/*"), shared / "cases/ios-qa-run"):
        run = read(folder)
        for capture in run.captures:
            width, height = read_tree(Path(run.folder, capture.tree)).screen
            with Image.open(Path(run.folder, capture.image)) as image:
                assert image.width / width == pytest.approx(image.height / height, rel=0.005), capture.id


def test_the_ios_qa_run_is_whole_and_in_the_logs_order(shared):
    run = examined(shared / "cases/ios-qa-run")
    assert ids(run) == ["contacts", "search", "contacts-2", "context-menu", "lists", "block-contact"]
    assert ({capture.integrity for capture in run.captures}, run.problems) == ({"ok"}, ())


def test_everything_opens_or_is_refused_with_its_cause(shared):
    corpus = shared / "corpus"
    for path in (
        *corpus.glob("runs/*"),
        *corpus.glob("pairs/*"),
        *corpus.glob("reports/*"),
        *corpus.glob("actions/m*"),
    ):
        run = examined(path)
        assert (run.captures or run.logs or run.actions) and not run.problems, path
    causes = [problem.message for folder in corpus.glob("trees/*") for problem in examined(folder).problems]
    assert ["The capture failed" in cause for cause in causes] == [True, True]
    future, without_pictures = sorted(corpus.glob("actions/playwright-trace/*"))
    with pytest.raises(WorkbenchError, match="version 10000"):
        read(future)
    assert "no screenshots" in read(without_pictures).problems[0].message
