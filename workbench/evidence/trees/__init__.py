"""Accessibility trees, told by their content. Each format has a file here."""

import re
from collections import deque
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.documents import EMPTY, load_json, mapping
from workbench.evidence.folders import MIB, Unreadable, read_bytes
from workbench.evidence.screen import Tree
from workbench.evidence.trees import agent_device, idb, maestro, trailblaze, xcuitest
from workbench.evidence.trees.common import finish

MAX_TREE_BYTES = 32 * MIB
_UNKNOWN = (
    "This is not an accessibility tree of a known format"
    " (idb, AXe, XCUITest, uiautomator, Appium, Maestro, Trailblaze, agent-device or Playwright)."
)
# A tool's log lines may come first, so a tree starts at the first line that looks like one.
_START = re.compile(
    r"""(?P<json> \A\s*+(?:\{|\[\s*+\Z) | ^[ \t]*+(?: \{\s*+" | \[\s*+[{\]] ) )
      | (?P<xml> ^[ \t]*+<(?:\?xml|!DOCTYPE|hierarchy|displays|AppiumAUT|XCUIElementType) )""",
    re.MULTILINE | re.VERBOSE,
)
_MARKS = re.compile(
    r"""  "(?:AXFrame|AXLabel|AXUniqueId|viewHierarchy|hierarchyRoot)"\s*+:
        | "(?:rect|frame|box)"\s*+:\s*+\{\s*+"(?:x|y|width|height)"
        | "bounds"\s*+:\s*+"\[ | \A\s*+\[\s*+\{\s*+"role"\s*+:\s*+"(?!user|system|assistant)
        | <(?:hierarchy|AppiumAUT|XCUIElementType)
        | ^[ ]*+-[ ]'?\w++[^\n]{0,200}?\[(?:ref=\w|level=\d|box=)
        | \A\s*+-[ ](?:banner|main|navigation|generic|document|dialog|(?:heading|button|link|textbox|img)[ ]")""",
    re.MULTILINE | re.VERBOSE,
)


def read_tree(path: Path) -> Tree:
    data = read_bytes(path, MAX_TREE_BYTES)
    try:
        return parse_tree(data)
    except WorkbenchError as error:
        raise Unreadable(path, str(error)) from None


def parse_tree(data: bytes) -> Tree:
    text = decode(data)
    if not text or text.isspace():
        raise WorkbenchError(EMPTY)
    start = _START.search(text)
    tree = None
    if not start or start.start():
        from workbench.evidence.trees import aria

        tree = aria.read_yaml(text)
    if not tree and start:
        body = text[start.start() :]
        tree = _from_json(load_json(body, trailing_text=True)) if start["json"] else _from_xml(body)
    if tree:
        return tree
    if said := re.match(r"\s*((?:error|failed|traceback)\b.*)", text[:200], re.IGNORECASE):
        return Tree((), failure=f"The capture failed: the file holds only “{said[1]}”.")
    raise WorkbenchError(_UNKNOWN)


def looks_like_tree(text: str) -> bool:
    """A quick guess for a file whose name does not tell. It also holds for a tree that is cut short."""
    return bool(_MARKS.search(text))


def _from_json(document: object) -> Tree | None:
    """Tools wrap a tree in envelopes of their own, so look inside, outermost first."""
    if document == []:
        return finish([], "idb")
    pending = deque([(document, 0)])
    while pending:
        value, level = pending.popleft()
        for reader in (xcuitest.read_json, idb.read, trailblaze.read, maestro.read, agent_device.read, _aria_json):
            if tree := reader(value):
                return tree
        if level < 4:
            pending.extend((each, level + 1) for each in mapping(value).values() if isinstance(each, dict | list))
    envelope = mapping(document)
    if isinstance(source := envelope.get("value"), str) and source.startswith("<"):  # A WebDriver reply.
        return _from_xml(source)
    if envelope.get("ok") is False or envelope.get("success") is False or "error" in mapping(source):
        error = envelope.get("error", source)
        said = str(mapping(error).get("message") or error or "an error")[:200]
        return Tree((), failure=f"The capture failed: the tool reported “{said}”.")
    return None


def _aria_json(document: object) -> Tree | None:
    from workbench.evidence.trees import aria

    return aria.read_json(document)


def _from_xml(text: str) -> Tree | None:
    from xml.etree import ElementTree

    from workbench.evidence.trees import android

    if "<!ENTITY" in text:
        raise WorkbenchError("The XML declares entities, which no accessibility tree does.")
    # adb prints a line after the dump, and apps put characters in labels that XML does not allow.
    text = re.sub(
        r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:[0-8]|1[124-9]|2\d|3[01]|5[56]\d{3}|57[0-3]\d\d);", "\ufffd", text
    )
    try:
        root = ElementTree.fromstring(text[: text.rfind(">") + 1].lstrip())
    except ElementTree.ParseError as error:
        cut = str(error).startswith(("no element", "unclosed"))
        raise WorkbenchError("The XML is cut short." if cut else f"The XML is broken: {error}.") from None
    return android.read(root) or xcuitest.read(root)
