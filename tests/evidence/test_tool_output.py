"""What Maestro and Playwright leave behind."""

import io
from pathlib import Path

import pytest
from PIL import Image

from tests.evidence.folder_kit import entry, examined, ids, lines, picture, problems, read, write, write_zip
from workbench.base.errors import WorkbenchError
from workbench.evidence.layout import locate
from workbench.evidence.trees import read_tree

START = 1_780_000_000_000
HIERARCHY = {"attributes": {"text": "Oops", "bounds": "[0,0][400,800]"}}
VIEWPORT = {"width": 200, "height": 100}


def command(number, name, status="COMPLETED", metadata=(), **fields):
    result = {"status": status, "timestamp": START + number, "sequenceNumber": number}
    return {"command": {name: fields}, "metadata": result | dict(metadata)}


def told(run):
    return [str(action) for action in run.actions]


def test_a_maestro_flow_is_put_in_order_and_its_failure_gets_its_tree(tmp_path):
    commands = [
        command(7, "assertConditionCommand", "FAILED", {"error": {"hierarchyRoot": HIERARCHY}}),
        command(2, "tapOnElement", selector={"textRegex": r".*Buy \(1\).*"}),
        command(0, "launchAppCommand", appId="shop"),
        command(3, "tapOnPointV2Command", point="50%, 25%"),
        command(1, "takeScreenshotCommand", path="out/home"),
        command(4, "tapOnElement", "SKIPPED", selector={"textRegex": "Never"}),
        command(6, "inputTextCommand", text="Ann"),
        command(5, "scrollCommand"),
    ]
    failure = f"screenshot-❌-{START + 9}-(buy)"
    files = {"commands-(buy).json": commands, f"{failure}.png": picture(), "home.png": picture(), "maestro.log": "x"}
    run = examined(write(tmp_path, files))
    steps = ["launch", "capture home", "tap “Buy (1)”", "tap at 200, 200", "swipe up 320", "type “Ann”"]
    assert told(run) == [*steps, f"capture {failure}"]
    assert read_tree(Path(run.folder, run.captures[1].tree)).nodes[0].label == "Oops"
    assert (run.logs, run.problems) == ((), ())


def test_a_maestro_step_comes_after_the_screen_that_it_links_to(tmp_path):
    linked = {"artifacts": [{"path": "screenshots/step-1.png"}]}
    files = {"commands.json": [command(1, "swipeCommand", metadata=linked, direction="LEFT")]}
    run = read(
        write(tmp_path, files | {"screenshots/step-1.png": picture(), "screen-hierarchy/step-1.json": HIERARCHY})
    )
    assert told(run) == ["capture step-1", "swipe left 320"]
    assert run.captures[0].tree == "screen-hierarchy/step-1.json"


def trace(version, *events):
    clocks = {"wallTime": START, "monotonicTime": 0}
    return lines({"version": version, "type": "context-options", "options": {"viewport": VIEWPORT}} | clocks, *events)


def call(name, time, method, **params):
    return {"type": "before", "callId": name, "startTime": time, "method": method, "params": params}


def shots(name, phase, file):
    kinds = {"screenshot": f"screenshots/{file}.png", "aria-snapshot": f"aria/{file}.json"}
    return [{"type": kind, "callId": name, "phase": phase, "file": path} for kind, path in kinds.items()]


def page(name, colour):
    button = {"role": "button", "name": name, "box": {"x": 5, "y": 5, "width": 30, "height": 10}}
    return {f"screenshots/{name}.png": picture(size=(400, 200), colour=colour), f"aria/{name}.json": [button]}


TRACE = {
    "trace.trace": trace(
        10,
        call("a", 1, "goto", url="https://shop.example/"),
        *shots("a", "after", "Buy"),
        call("b", 2, "click", selector='internal:role=button[name="Buy"i]'),
        {"type": "input", "callId": "b", "point": {"x": 20, "y": 10}},
        *shots("b", "action", "Buy"),
        *shots("b", "after", "Bought"),
        call("c", 3, "click", selector="#gone"),
        {"type": "after", "callId": "c", "error": {"message": "Timeout"}},
        *shots("c", "after", "../../outside"),
    ),
    **page("Buy", "red"),
    **page("Bought", "green"),
}
STEPS = ["open-url https://shop.example/", "capture 001-goto", "tap “Buy” at 20, 10", "capture 002-click"]


def test_a_trace_becomes_captures_with_trees_and_the_actions_between_them(tmp_path):
    run = examined(write_zip(tmp_path / "checkout.zip", TRACE))
    tree = read_tree(Path(run.folder, run.captures[1].tree))
    assert (run.id, told(run), run.problems) == ("checkout", STEPS, ())
    assert (tree.screen, tree.nodes[0].label) == ((200, 100), "Bought")
    assert run.captures[1].at.timestamp() == pytest.approx((START + 2) / 1000, abs=1e-4)


def test_a_trace_beside_a_log_is_that_runs_evidence(tmp_path):
    write_zip(tmp_path / "trace.zip", TRACE)
    run = read(write(tmp_path, {"log.md": entry("002-click.png")}))
    assert (told(run), run.findings[0].captures) == (STEPS, ("002-click",))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["log.md", "trace.zip"]


def test_an_older_trace_gives_screencast_frames_in_the_pages_own_pixels(tmp_path):
    events = trace(
        7, call("a", 1, "mouseClick", x=3, y=4), {"type": "screencast-frame", "sha1": "f.jpeg", "timestamp": 2}
    )
    files = {"0-trace.trace": events + '{"type": "aft', "resources/f.jpeg": picture("JPEG", (100, 50))}
    run = read(write_zip(tmp_path / "trace.zip", files))
    assert ids(run) == ["001-mouseClick"]
    assert Image.open(io.BytesIO(Path(run.folder, run.captures[0].image).read_bytes())).size == (200, 100)
    assert "Line 4" in problems(run)["0-trace.trace"]


def test_a_trace_of_an_unknown_version_is_refused_by_name(tmp_path):
    with pytest.raises(WorkbenchError, match=r"next\.zip: .*version 11\."):
        locate(write_zip(tmp_path / "next.zip", {"trace.trace": trace(11)}))
