import contextlib
import json

import pytest

from tests.audit.hunts import finding, warnings
from tests.contests import element, write_capture, write_log
from workbench.audit.complaints import complaints
from workbench.base.errors import WorkbenchError
from workbench.evidence.trees import parse_tree, read_tree


def codes(*elements):
    tree = parse_tree(json.dumps([element("Application", "", 0, 0, 400, 800), *elements]).encode())
    return [each.code.removeprefix("screen-") for each in complaints(tree)]


def text(words, x=10, y=100, width=150, height=20):
    return element("StaticText", words, x, y, width, height)


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("raw-value", "$NaN|NaN%|Hello, undefined|null|[object Object]|Optional(3)|Invalid Date|2026-06-01T10:00:00Z"),
        ("raw-value", "0.30000000000000004|Hi {{name}}|%@ left|-Infinity|Price: null|undefined items|(null)"),
        ("negative-zero", "-$0.00|−0.0%|$-0.00|-0|Gain -0.00 today|−0,00 €"),
        ("placeholder", "Lorem ipsum dolor|TODO|TODO: copy|Placeholder text|Title goes here"),
        (None, "Nana|Banana|Nullify|null and void|Infinity War|To do|Todo list|$0.00|-$0.01|−0.24%|3-0|2 - 0|555-0100"),
        (None, "2026-06-01|100% done|20%off|Won 1–0|A-0|-05:00|Sample pack|/dev/null"),
    ],
)
def test_texts_that_anyone_would_complain_of(code, texts):
    assert {each: codes(text(each)) for each in texts.split("|")} == {
        each: [code] * bool(code) for each in texts.split("|")
    }


def test_texts_overlap_only_when_neither_is_part_of_the_other():
    assert codes(text("Price"), text("Change", x=60, y=104)) == ["overlap"]
    assert not codes(text("Price"), text("Change", y=118))
    assert not codes(text("Price $5"), text("Price", width=50))


def test_text_that_runs_off_the_side_is_not_confused_with_a_carousel():
    assert codes(text("A long name", x=300)) == ["overflow"]
    assert not codes(text("Second", x=300), text("Third", x=470))


def test_a_tiny_target_is_small_both_ways_and_not_part_of_a_larger_one():
    close = element("Button", "Close", 50, 100, 20, 20)
    assert codes(close) == ["tiny-target"]
    assert not codes(element("Button", "Wide", 50, 100, 200, 20))
    assert not codes(element("Button", "Row", 0, 90, 400, 44), close)


def test_a_screen_is_blank_when_both_its_tree_and_its_picture_are(tmp_path, sample):
    write_capture(run := tmp_path / "run", "home", 0)
    (run / "home.manifest.json").unlink()
    (run / "home.describe.json").write_text(json.dumps([element("Application", "Shop", 0, 0, 200, 400)]))
    assert [each.code for each in warnings(run)] == ["screen-blank"]
    (run / "home.png").write_bytes((sample / "run-1/home.webp").read_bytes())
    assert not warnings(run)


def test_a_thing_is_listed_once_with_whether_anyone_reported_it(tmp_path, cli):
    for run in ("run-1", "run-2"):
        for number in range(3):
            write_capture(tmp_path / run, f"home-{number}", number, [text("$NaN"), text("−$0.00", y=200)])
    write_log(tmp_path / "run-2", finding(1, "home-1.png shows -$0.00."))
    found = json.loads(cli("audit", tmp_path, "--json").stdout)
    assert [(each["code"], each["capture"], each["reported_by"]) for each in found] == [
        ("screen-raw-value", "home-0", []),
        ("screen-negative-zero", "home-0", ["run-2/F1"]),
    ]
    assert found[0]["message"].endswith("It is in 6 captures of run-1 and run-2. No agent reported it.")


def test_real_screens_average_under_a_fifth_of_a_warning(shared):
    counts = []
    for file in [*shared.glob("corpus/trees/*/*"), *shared.glob("corpus/pairs/*/*.json")]:
        with contextlib.suppress(WorkbenchError):
            tree = read_tree(file)
            counts += [] if tree.failure else [len({each[:2] for each in complaints(tree)})]
    assert len(counts) > 20
    assert sum(counts) / len(counts) < 0.2
