import contextlib
import cProfile
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.base.errors import WorkbenchError
from workbench.evidence.trees import looks_like_tree, parse_tree, read_tree
from workbench.evidence.trees.common import MAX_DEPTH

SCREEN = {"x": 0, "y": 0, "width": 400, "height": 800}
BUTTON = {"x": 10, "y": 20, "width": 100, "height": 44}


def dumps(value):
    return json.dumps(value, indent=1, ensure_ascii=False)


def formats(label):
    """One screen with one button, in each format."""
    attribute = "".join(f"&#{ord(letter)};" if letter in '<&"' else letter for letter in label)
    application = {"type": "Application", "AXLabel": None, "frame": SCREEN}
    button = {"type": "Button", "AXLabel": label, "AXValue": None, "frame": BUTTON}
    android = f'class="android.widget.Button" text="{attribute}" content-desc="" bounds="[10,20][110,64]"'
    maestro = {"attributes": {"accessibilityText": label, "bounds": "[10,20][110,64]", "clickable": "true"}}
    maestro = {"attributes": {"bounds": "[0,0][400,800]"}, "children": [maestro]}
    trailblaze = {"text": label, "clickable": True, "x1": 10, "y1": 20, "x2": 110, "y2": 64}
    bar = {"type": "android.view.View", "rect": SCREEN | {"height": 30}}
    return {
        "idb": dumps([application, button]),
        "idb nested": dumps([application | {"children": [button]}]),
        "idb old": dumps(
            [
                {"role": "AXApplication", "AXFrame": "{{0, 0}, {400, 800}}"},
                {"role": "AXButton", "AXLabel": label, "AXFrame": "{{10, 20}, {100, 44}}"},
            ]
        ),
        "idb complete": dumps(
            {"elements": [{"type": "Button", "label": label, "frame": BUTTON}], "screen": SCREEN, "truncated": False}
        ),
        "AXe in an envelope": dumps({"ok": True, "data": {"raw": [application, button]}}),
        "XCUITest": '<?xml version="1.0" encoding="UTF-8"?>\n<AppiumAUT>'
        '<XCUIElementTypeApplication x="0" y="0" width="400" height="800">'
        f'<XCUIElementTypeButton label="{attribute}" x="10" y="20" width="100" height="44"/>'
        "</XCUIElementTypeApplication></AppiumAUT>",
        "uiautomator": f'<hierarchy><node bounds="[0,0][400,800]"><node {android}/></node></hierarchy>'
        "UI hierchary dumped to: /dev/tty\n",
        "Appium dialog": f'<hierarchy width="400" height="800"><android.widget.Button {android}/></hierarchy>',
        "Maestro": "Running on iPhone\n[INFO] ready\n"
        + dumps({"attributes": {"bounds": "[0,0][0,0]"}, "children": [maestro]})
        + "\nDone\n",
        "Trailblaze": dumps({"deviceWidth": 400, "deviceHeight": 800, "viewHierarchy": {"children": [trailblaze]}}),
        "agent-device": dumps(
            {"data": {"nodes": [bar, {"rect": SCREEN}, {"type": "Button", "label": label, "rect": BUTTON}]}}
        ),
        "Playwright": dumps({"viewport": SCREEN, "aria": [{"role": "button", "name": label, "box": BUTTON}]}),
    }


FORMATS = formats("Café – buy")
ARIA = """\
- banner [ref=e1]:
  - heading "Say \\"hi\\"" [level=1] [box=8,8,200,30]
  - link "Home" [cursor=pointer]:
    - /url: /home
    - img "Logo"
- 'button "Total: 3" [disabled]'
- textbox "Name": no
- paragraph: 3:23
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_screen_however_it_was_saved(name, encoding):
    tree = parse_tree(FORMATS[name].replace("\n", "\r\n").encode(encoding))
    button = tree.nodes[-1]
    assert (tree.screen, tree.failure) == ((400, 800), "")
    assert (button.label, button.frame, button.interactive) == ("Café – buy", (10, 20, 100, 44), True)
    assert looks_like_tree(FORMATS[name])


@pytest.mark.parametrize("wrap", ["{}", "---\n{}", "# Page snapshot\n\n```yaml\n{}```\n\n# Test source\n[{{ }}]"])
def test_aria_yaml_keeps_text_as_written(wrap):
    nodes = parse_tree(wrap.format(ARIA).encode()).nodes
    assert [(node.role, node.label, node.value, node.depth) for node in nodes] == [
        ("banner", "", "", 0),
        ("heading", 'Say "hi"', "", 1),
        ("link", "Home", "", 1),
        ("img", "Logo", "", 2),
        ("button", "Total: 3", "", 0),
        ("textbox", "Name", "no", 0),
        ("paragraph", "3:23", "", 0),
    ]
    assert nodes[1].frame == (8, 8, 200, 30)
    assert ("url", "/home") in nodes[2].details
    assert not nodes[4].enabled


def test_loose_idb_fields_are_read():
    text = (
        '[{"type":"Slider","AXLabel":"cut \\ud83d","AXValue":0,"frame":{"x":Infinity,"y":0,"width":1,"height":1}},{}]'
    )
    slider = parse_tree(text.encode()).nodes[0]
    assert (slider.label, slider.value, slider.frame) == ("cut ?", "0", None)


def test_flat_nodes_are_nested_under_the_parents_that_they_name():
    nodes = [
        {"index": 0, "label": "root", "depth": 0, "rect": SCREEN},
        {"index": 1, "label": "a", "depth": 3, "parentIndex": 0},
        {"index": 2, "label": "b", "depth": 5, "parentIndex": 0},
        {"index": 3, "label": "in a", "depth": 9, "parentIndex": 1},
    ]
    tree = parse_tree(dumps({"nodes": nodes}).encode())
    assert [(node.label, node.depth) for node in tree.nodes] == [("root", 0), ("a", 1), ("in a", 2), ("b", 1)]


@pytest.mark.parametrize(
    ("windows", "screen"),
    [
        ('<node bounds="[0,0][400,800]"><node bounds="[0,0][400,3000]"/></node>', (400, 800)),
        ('<node bounds="[0,0][400,750]"/><node bounds="[0,750][400,800]"/>', (400, 800)),
        ('<node bounds="[0,30][400,800]"/>', (400, 800)),
        ('<node bounds="[40,300][360,500]"/>', None),
    ],
    ids=["long content", "navigation bar", "under the status bar", "a dialog alone"],
)
def test_the_screen_is_what_the_screenshot_covers(windows, screen):
    assert parse_tree(f"<hierarchy>{windows}</hierarchy>".encode()).screen == screen


@pytest.mark.parametrize(
    "text",
    [
        '[{"AXLabel": null, "AXFrame": "{{0, 0}, {0, 0}}"}]',
        "[]",
        "<hierarchy/>",
        "ERROR: could not get idle state.",
        '{"success": false, "error": {"message": "no session"}}',
    ],
)
def test_a_failed_capture_is_called_one(text):
    assert "The capture failed" in parse_tree(text.encode()).failure


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (FORMATS["idb"][:-30], "cut short"),
        (FORMATS["XCUITest"][:-30], "cut short"),
        ('- button "Bu', "cut short"),
        ('[{"AXLabel": "a"}\n{"AXLabel": "b"}]', "line 2"),
        ('{"name": "package"}', "known format"),
        ("# Notes\n- buy milk", "known format"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><hierarchy/>', "entities"),
        ("<hierarchy>" + "<node>" * (MAX_DEPTH + 2) + "</node>" * (MAX_DEPTH + 2) + "</hierarchy>", "deep"),
        ('{"children":[' * 5000, "deep"),
        ("- list:\n" + "".join("  " * depth + "- list:\n" for depth in range(1, MAX_DEPTH + 2)), "deep"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_no_tree_is_refused_with_its_name_and_cause(tmp_path, text, cause):
    (tmp_path / "home.txt").write_text(text)
    with pytest.raises(WorkbenchError, match=f"^home.txt: .*{cause}") as refusal:
        read_tree(tmp_path / "home.txt")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_the_command_prints_the_contracts_fields(cli, tmp_path):
    (file := tmp_path / "tree.txt").write_text(FORMATS["idb nested"])
    printed = json.loads(cli("tree", file, "--json").stdout)
    assert printed["screen"] == [400, 800]
    assert printed["nodes"][1] == {
        "role": "Button",
        "label": "Café – buy",
        "value": "",
        "identifier": "",
        "frame": [10, 20, 100, 44],
        "depth": 1,
    }
    assert "  Button “Café – buy” (10, 20, 100 × 44)" in cli("tree", file).stdout
    assert "cannot be read" in cli("tree", tmp_path / "absent", status=1).stderr


@given(st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")), min_size=1))
def test_no_format_loses_a_labels_text(label):
    for text in formats(label).values():
        assert parse_tree(text.encode()).nodes[-1].label == label


def assert_sound_or_refused(data):
    with contextlib.suppress(WorkbenchError):
        nodes = parse_tree(data).nodes
        assert all(isinstance(text, str) for node in nodes for text in (node.role, node.label, node.value))
        assert all(min(node.frame.width, node.frame.height) >= 0 for node in nodes if node.frame)
        assert all(node.depth >= 0 for node in nodes)


@given(st.sampled_from([*FORMATS.values(), ARIA]), st.integers(0, 600), st.integers(0, 600), st.binary(max_size=6))
def test_a_spliced_tree_is_read_or_refused(text, start, length, filler):
    assert_sound_or_refused(text.encode()[:start] + filler + text.encode()[start + length :])


FIELDS = """AXLabel AXValue AXFrame frame type role children attributes bounds viewHierarchy x2 dimensions nodes rect
depth parentIndex index elements screen aria viewport box name x width height metadata error value"""
KEYS = st.sampled_from(FIELDS.split())
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["button", "[0,0][9,9]", "<", ""])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5))


@given(st.dictionaries(KEYS, VALUES, max_size=6))
def test_fields_of_any_type_are_read_or_refused(fields):
    for document in (
        fields,
        [{"AXLabel": ""} | fields],
        {"attributes": fields},
        {"viewHierarchy": fields},
        {"nodes": [{"rect": SCREEN}, fields]},
        {"aria": [fields]},
    ):
        assert_sound_or_refused(json.dumps(document).encode())


@pytest.mark.parametrize(
    "text", ['- main:\xa0\n  - button\xa0"Go" [ref=e2]', '- main [level=1, ref=e1]\n  - button "Go" [ref=e2]']
)
def test_aria_yaml_with_no_break_spaces_or_no_colons_keeps_its_elements(text):
    nodes = parse_tree(text.encode()).nodes
    assert [(node.role, node.label, node.depth) for node in nodes] == [("main", "", 0), ("button", "Go", 1)]


def test_webdriveragents_json_is_read_whole():
    button = {"type": "Button", "rawIdentifier": "buy", "isEnabled": "0", "rect": BUTTON}
    tree = parse_tree(dumps({"value": {"type": "Application", "rect": SCREEN, "children": [button]}}).encode())
    assert (tree.screen, tree.nodes[1].identifier, tree.nodes[1].enabled) == ((400, 800), "buy", False)


def test_a_webdriver_error_is_a_failed_capture():
    assert "No session" in parse_tree(b'{"value": {"error": "invalid", "message": "No session"}}').failure


def test_a_tree_that_idb_cut_short_says_so():
    tree = parse_tree(dumps({"elements": [{"type": "Application", "frame": SCREEN}], "truncated": True}).encode())
    assert "truncated" in dict(tree.nodes[0].details)


def grown(name, depths):
    """A tree in one format, with a chain of nested elements for each depth."""
    if name == "aria":
        return "".join(f'{"  " * level}- button "Go":\n' for depth in depths for level in range(depth))
    if name == "agent-device":
        return dumps({"nodes": [{"rect": BUTTON, "depth": level} for depth in depths for level in range(depth)]})
    opening, closing, whole = {
        "idb": ('{"AXFrame": "0 0 4 8", "children": [', "]}", "[%s]"),
        "maestro": ('{"attributes": {"bounds": "[0,0][4,8]"}, "children": [', "]}", '{"children": [%s]}'),
        "trailblaze": ('{"x2": 4, "y2": 8, "children": [', "]}", '{"viewHierarchy": {"children": [%s]}}'),
        "android": ('<node bounds="[0,0][4,8]">', "</node>", "<hierarchy>%s</hierarchy>"),
        "xcuitest": ('<a x="0" y="0" width="4" height="8">', "</a>", "<AppiumAUT>%s</AppiumAUT>"),
    }[name]
    return whole % ",".join(opening * depth + closing * depth for depth in depths)


@given(
    st.sampled_from(["aria", "agent-device", "idb", "maestro", "trailblaze", "android", "xcuitest"]),
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
)
def test_work_grows_no_faster_than_the_tree(name, depths):
    def steps(depths):
        text = grown(name, depths).encode()
        with cProfile.Profile() as profile:
            assert len(parse_tree(text).nodes) >= sum(depths)
        return sum(each.callcount for each in profile.getstats())

    steps(depths)
    assert steps(depths * 40) < 5 * steps(depths * 10)
    assert steps([40 * sum(depths) // 3]) < 5 * steps([10 * sum(depths) // 3])
