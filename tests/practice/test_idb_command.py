import json
import re

import pytest
from PIL import Image

APP = "workbench.practice"


def test_idb_describes_the_phone_and_its_app(simulator):
    phone = simulator()
    assert re.fullmatch(r"listening on 127\.0\.0\.1:\d+\n", phone.greeting)
    target = json.loads(phone.idb("describe", "--json"))
    assert (target["udid"], target["screen_dimensions"]["width_points"]) == ("practice", 440)
    app = json.loads(phone.idb("list-apps", "--json"))
    assert (app["bundle_id"], app["process_state"]) == (APP, "Running")


def test_idb_taps_types_and_reads_a_point(simulator):
    phone = simulator()
    phone.idb("ui", "tap", "136", "900")
    phone.idb("ui", "tap", "220", "148")
    phone.idb("ui", "text", "Luma!")
    phone.idb("ui", "key", "42")
    assert phone.elements()["search"]["AXValue"] == "Luma"
    assert json.loads(phone.idb("ui", "describe-point", "110", "215"))["AXUniqueId"] == "stock-LUMA"


def test_a_swipe_moves_the_content_by_its_own_length(simulator):
    phone = simulator()
    phone.idb("open", "paperbull://market")
    before = phone.elements()["stock-BRIO"]["frame"]["y"]
    phone.idb("ui", "swipe", "220", "700", "220", "600")
    assert phone.elements()["stock-BRIO"]["frame"]["y"] == before - 100 >= 856
    [root] = json.loads(phone.idb("ui", "describe-all", "--nested"))
    assert root["children"][0]["type"] == "ScrollView"


def test_the_screen_ignores_the_desktops_qt_settings(simulator, tmp_path):
    simulator().idb("screenshot", tmp_path / "plain.png")
    other = simulator(QT_QPA_PLATFORM="xcb", QT_SCREEN_SCALE_FACTORS="1.5", QT_FONT_DPI="144")
    other.idb("screenshot", tmp_path / "other.png")
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "other.png").read_bytes()
    with Image.open(tmp_path / "plain.png") as image:
        assert image.size == (880, 1912)


def test_a_screenshot_can_be_a_small_jpeg(simulator, tmp_path):
    simulator().idb("screenshot", "--format", "jpeg", "--max-height", "956", tmp_path / "small.jpg")
    with Image.open(tmp_path / "small.jpg") as image:
        assert (image.format, image.size) == ("JPEG", (440, 956))


def test_the_home_button_and_terminate_leave_the_app(simulator):
    phone = simulator()
    phone.idb("ui", "button", "HOME")
    assert "app-icon" in phone.elements()
    phone.idb("terminate", APP)
    assert json.loads(phone.idb("list-apps", "--json"))["process_state"] == "Not running"
    phone.idb("launch", APP)
    assert phone.elements()["net-worth"]["AXLabel"] == "$10,000.00"
    assert "not installed" in phone.idb("launch", "com.example.other", status=1)


def test_a_saved_game_is_pulled_edited_and_pushed_back(simulator, tmp_path):
    phone, app = simulator(), ("--bundle-id", APP)
    phone.idb("terminate", APP)
    phone.idb("file", "pull", *app, "Documents", tmp_path)
    (tmp_path / "save.json").write_text(json.dumps(json.loads((tmp_path / "save.json").read_text()) | {"level": 1}))
    phone.idb("file", "rm", *app, "Documents")
    phone.idb("file", "mkdir", *app, "Documents")
    phone.idb("file", "push", *app, tmp_path / "save.json", "Documents")
    assert phone.idb("file", "ls", "--application", f"{APP}/Documents").split() == ["save.json"]
    phone.idb("launch", APP)
    assert phone.elements()["level"]["AXLabel"] == "Summer Swings"


@pytest.mark.parametrize("end", [lambda process: None, lambda process: process.terminate()], ids=["input", "signal"])
def test_ending_removes_the_container_quietly(simulator, end):
    phone = simulator()
    assert list(phone.scratch.glob("*/Documents/save.json"))
    end(phone.process)
    assert phone.process.communicate()[0] == ""
    assert phone.process.returncode == 0
    assert not list(phone.scratch.glob("workbench-practice-*"))


def test_a_port_in_use_is_a_plain_message(simulator):
    second = simulator("--port", simulator().address.partition(":")[2])
    assert "is taken" in second.greeting
    assert second.process.wait() == 1
