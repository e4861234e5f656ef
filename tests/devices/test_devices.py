"""What every kind of device must do, and what is particular to each."""

import contextlib
import functools
import io
import shutil
import signal
import subprocess
import tarfile
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image

from workbench.base import paths
from workbench.devices import DeviceError, driver, list_devices, open_device
from workbench.evidence.layout import locate
from workbench.evidence.models import Action
from workbench.evidence.runs import read_run
from workbench.replay.checks import Draft, parse_check, run_check
from workbench.replay.guard import Guard
from workbench.replay.outline import outline
from workbench.replay.player import Replay
from workbench.replay.recorder import Recorder

PAGE = """<!doctype html><body style="margin:0"><h1>Home</h1><p id=day></p>
<button onclick="localStorage.day = +(localStorage.day || 1) + 1; show()">Next day</button><button>Dead</button>
<button onclick="if (confirm('Sure?')) day.textContent = 'Gone'">Reset</button>
<nav><a href="#">Sign out</a> <a href="none" target=_blank>Help</a></nav><p>Row <button>Add</button></p>
<a href="#day" style="position:fixed;top:-99px">Skip</a>
<p style="position:absolute;top:900px">Under the bar</p><div style="height:1500px"></div>
<div style="position:fixed;bottom:0;height:90px;width:100%;background:#ccc">Bar</div>
<script>function show() { day.textContent = "Day " + (localStorage.day || 1) } show()</script>"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"web:127.0.0.1:{server.server_port}"
        server.shutdown()


@contextlib.contextmanager
def browsing(folder):
    with serving(folder) as name, contextlib.closing(open_device(name)) as device:
        yield device


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "index.html").write_text(PAGE)
    with browsing(site) as device:
        device.patience = 0
        yield device


@pytest.fixture(scope="module")
def practice():
    # The usual build corrupts its date on resuming.
    with contextlib.closing(open_device("practice:fixed")) as device:
        yield device


@pytest.fixture(params=["practice", "web"])
def device(request):
    return request.getfixturevalue(request.param)


def texts(device):
    return [node.text for node in device.tree().nodes]


def restart(device, folder):
    device.restore_data(folder)
    device.perform(Action("launch"))
    device.settle()


def test_the_screenshot_has_the_shape_of_the_tree(device, tmp_path):
    restart(device, tmp_path)
    assert device.tree().screen == (440, 956)
    assert Image.open(io.BytesIO(device.screenshot())).size == (880, 1912)


def test_saved_data_comes_back_and_an_empty_folder_is_a_fresh_install(device, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    restart(device, empty)
    fresh = texts(device)
    Recorder(device, tmp_path / "run").tap_text("Next day")
    later = texts(device)
    assert later != fresh
    device.save_data(tmp_path / "saved")
    restart(device, empty)
    assert texts(device) == fresh
    restart(device, tmp_path / "saved")
    assert texts(device) == later


def test_the_screen_follows_a_drag_and_ends_where_one_swipe_would(device, tmp_path):
    swipe, ends = Action("swipe", start=(220, 700), end=(220, 660)), []
    for stages in ((), ((220, 685), (220, 670))):
        restart(device, tmp_path)
        device.perform(Action("tap", x=136, y=900))  # The practice app's long list.
        for point in stages:
            before = device.tree()
            device.drag(swipe.start, point)
            device.settle()
            assert device.tree() != before
        device.perform(swipe)
        device.settle()
        ends.append([node.frame for node in device.tree().nodes])
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    "action",
    [Action("tap"), Action("key", key="warp"), Action("button", button="warp"), Action("wait", seconds=1e9)],
    ids=str,
)
def test_an_impossible_action_is_a_plain_error(device, action):
    with pytest.raises(DeviceError):
        device.perform(action)


def test_a_swipe_that_cannot_scroll_taps_nothing(practice, tmp_path):
    restart(practice, tmp_path)
    before = practice.tree()
    for end in ((220, 590), (300, 604)):
        practice.perform(Action("swipe", start=(220, 604), end=end))
    assert practice.tree() == before


def test_idb_types_nothing_of_text_that_it_cannot_finish(practice):
    with pytest.raises(DeviceError, match="“é” is not"):
        practice.perform(Action("text", text="café"))


def test_a_simulator_that_hangs_or_dies_is_a_plain_error(monkeypatch):
    with contextlib.closing(open_device("practice")) as device:
        device.process.send_signal(signal.SIGSTOP)
        with monkeypatch.context() as patch, pytest.raises(DeviceError, match="did not answer"):
            patch.setattr(driver, "ANSWER_SECONDS", 0.05)
            patch.setattr(driver, "GIVEN_UP_SECONDS", 600)
            device.tree()
        with pytest.raises(DeviceError, match="describe its screen"):
            device.screenshot()  # It is not waited for a second time.
        device.process.send_signal(signal.SIGTERM)
        device.process.send_signal(signal.SIGCONT)
        device.process.kill()
        with pytest.raises(DeviceError):
            device.perform(Action("launch"))


def test_a_name_that_is_no_device_is_told_the_kinds():
    with pytest.raises(DeviceError, match="idb:UDID"):
        open_device("iphone")


def test_the_list_always_has_the_practice_simulator_and_advice(cli):
    assert "practice" in cli("devices").output
    assert list_devices().advice


def test_web_text_under_a_fixed_bar_is_not_visible_until_scrolled_to(web, tmp_path):
    restart(web, tmp_path)
    assert Draft(web).expect("Under the bar").detail == "It is hidden by “Bar”."
    assert Draft(web).scroll_and_see(quoted=["Under the bar"]).shows == "no-bug", "the skip link is beside the point"


def tapped(web, text, control):
    return run_check(parse_check(f"holds_means: no-bug\nsteps: [{{responds: {text}, control: {control}}}]"), Guard(web))


def test_a_dead_button_is_a_bug_only_if_the_control_tap_works(web, tmp_path):
    restart(web, tmp_path)
    assert tapped(web, "Dead", "Home").result == "could-not-run"
    assert tapped(web, "Dead", "Next day").shows == "bug"


def test_a_sites_menu_gives_the_control_tap(web, tmp_path):
    restart(web, tmp_path)
    dead = next(node for node in web.tree().nodes if node.text == "Dead")
    assert Draft(web).tap_properly(dead).why.endswith("a control tap on “Help” worked.")


def test_the_outline_gives_a_pages_bare_text_a_line_of_its_own(web, tmp_path):
    restart(web, tmp_path)
    assert any(line.endswith("  Row") for line in outline(web))


@pytest.mark.parametrize("control", ["Reset", "Help"])
def test_a_dialog_or_a_new_tab_is_a_response(web, tmp_path, monkeypatch, control):
    monkeypatch.setattr(web, "patience", 30)
    restart(web, tmp_path)
    assert tapped(web, control, "Next day").shows == "no-bug"


def test_a_question_is_cancelled_once_and_agreed_to_the_second_time(web, tmp_path):
    restart(web, tmp_path)
    for gone in (False, True):
        Recorder(web, tmp_path / "run").tap_text("Reset")
        assert ("Gone" in texts(web), any("Sure?" in text for text in texts(web))) == (gone, not gone)


def test_a_bundlers_error_screen_could_not_run(tmp_path):
    (tmp_path / "index.html").write_text("<h1>Unable to resolve module ./App</h1>")
    with browsing(tmp_path) as device:
        outcome = run_check(parse_check("holds_means: no-bug\nsteps:\n- not_visible: NaN"), Guard(device))
    assert (outcome.result, outcome.shows) == ("could-not-run", None)


def test_the_record_command_starts_on_the_web_and_returns(tmp_path):
    (tmp_path / "index.html").write_text(PAGE)

    def record(*arguments):
        command = [*paths.own_command(), "record", tmp_path / "run", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=100)

    assert "is not a device" in record("start", "--device", "phone").stderr
    with serving(tmp_path) as name:
        try:
            assert "[Next day]" in record("start", "--device", name).stdout
        finally:
            record("stop")


@pytest.fixture
def todomvc(tmp_path):
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    (cache := Path(tempfile.gettempdir(), "workbench-test-apps")).mkdir(exist_ok=True)
    if not (packed := cache / "todomvc-0.1.1.tgz").exists():
        subprocess.run(["npm", "pack", "--silent", "todomvc@0.1.1"], cwd=cache, check=True, capture_output=True)
    with tarfile.open(packed) as archive:
        wanted = [each for each in archive if each.name.startswith("package/examples/vanillajs/")]
        archive.extractall(tmp_path, wanted, filter="data")
    return tmp_path / "package/examples/vanillajs"


def test_an_app_that_we_did_not_write_is_recorded_and_replayed(todomvc, tmp_path):
    with browsing(todomvc) as device:
        recorder = Recorder(device, tmp_path / "run")
        recorder.start()
        recorder.tap_text("What needs to be done?")
        recorder.perform(Action("text", text="Buy crème"))
        recorder.perform(Action("key", key="enter"))
        recorder.capture("list")
        recorder.tap_text("Completed")
        recorder.capture("completed")
        replay = Replay(Guard(device), read_run(locate(tmp_path / "run").runs[0]))
        list(replay.play("list"))
        assert Draft(device).expect("Buy crème").result == "holds"
        list(replay.play())
    assert [each.result for each in replay.report().captures] == ["same", "same"]


@pytest.mark.apple
def test_a_real_simulator_shows_and_scrolls_its_settings():
    names = [each.name for each in list_devices().devices if each.name.startswith("idb:")]
    if not names:
        pytest.skip("No iOS simulator is booted")
    with contextlib.closing(open_device(names[0], "com.apple.Preferences")) as device:
        for action in (Action("terminate"), Action("launch")):
            device.perform(action)
            device.settle()
        before = device.tree()
        assert not before.failure
        assert device.screenshot().startswith(b"\x89PNG")
        device.perform(Action("swipe", start=(200, 600), end=(200, 300)))
        device.settle()
        assert device.tree() != before
