"""Playwright's aria snapshots: JSON, or YAML that stands alone or in a Markdown fence. In CSS pixels."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from workbench.base.errors import WorkbenchError
from workbench.evidence.documents import load_json, mapping
from workbench.evidence.screen import Node, Tree
from workbench.evidence.trees.common import Element, box, check_limits, details, is_control, is_true, size, text, walk

_ROLES = re.compile(
    "alert|alertdialog|application|article|banner|blockquote|button|caption|cell|checkbox|code|columnheader|combobox"
    "|complementary|contentinfo|definition|deletion|dialog|directory|document|emphasis|feed|figure|form|fragment"
    "|generic|grid|gridcell|group|heading|iframe|image|img|insertion|link|list|listbox|listitem|log|main|mark|marquee"
    "|math|menu|menubar|menuitem|menuitemcheckbox|menuitemradio|meter|navigation|none|note|option|paragraph"
    "|presentation|progressbar|radio|radiogroup|region|row|rowgroup|rowheader|scrollbar|search|searchbox|separator"
    "|slider|spinbutton|status|strong|subscript|superscript|switch|tab|table|tablist|tabpanel|term|text|textbox|time"
    "|timer|toolbar|tooltip|tree|treegrid|treeitem"
)
_OPENING = re.compile(rf"""\s*+(?:(?:#|---).*+\s*+)*+- '?(?:{_ROLES.pattern})(?:$|:| ["\[/])""", re.MULTILINE)
_FENCE = re.compile(r"^```ya?ml[ \t]*\n(.*?)(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_KEY = re.compile(r'([\w-]++)(?: ("(?:[^"\\]|\\.)*+"|/.*/))?((?: \[[^\[\]]*+\])*+)', re.DOTALL)
_QUOTED_OR_HARD_SPACE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|\xa0')
# agent-browser indents an element's children under it and leaves out the colon.
_PARENT = re.compile(r"^( *+)- [^\n]*+(?=\n\1 ++- )", re.MULTILINE)
_DETAILS = ("ref", "level", "checked", "pressed", "expanded", "selected", "active", "invalid", "url", "placeholder")


def read_json(document: object) -> Tree | None:
    """`viewport` beside `aria` is how the workbench keeps a trace's or a page's size with its snapshot."""
    envelope = mapping(document)
    snapshot = envelope.get("aria", document)
    roots = _members(snapshot if isinstance(snapshot, list) else [snapshot])
    first = roots[0] if roots else {}
    if not ("aria" in envelope and isinstance(snapshot, list)):
        members = snapshot if isinstance(snapshot, list) else [snapshot]
        if not _ROLES.fullmatch(text(first.get("role"))) or not any(isinstance(each, dict) for each in members):
            return None
    nodes = tuple(_node(each, depth) for each, depth in walk(roots, lambda each: _members(each.get("children"))))
    viewport = mapping(envelope.get("viewport"))
    return _tree(nodes, size(viewport.get("width"), viewport.get("height")))


def read_yaml(source: str) -> Tree | None:
    # To YAML a no-break space is a letter, so one that an editor put in would make text of an element.
    source = _QUOTED_OR_HARD_SPACE.sub(lambda found: " " if found[0] == "\xa0" else found[0], source)
    for snapshot in (source, *_FENCE.findall(source)):
        if _OPENING.match(snapshot):
            return _tree(tuple(_yaml_nodes(_PARENT.sub(_with_colon, snapshot))), None)
    return None


def _with_colon(line: re.Match[str]) -> str:
    return line[0] if re.search(r": *$|: [|>]", line[0][-100:]) else f"{line[0].rstrip()}:"


def _tree(nodes: tuple[Node, ...], screen: tuple[float, float] | None) -> Tree:
    # The page's own box is not the viewport: it has margins, and is as long as its content.
    return Tree(nodes, screen, "Playwright", "" if nodes else "The page was blank.")


def _members(value: object) -> list[Element]:
    if not isinstance(value, list):
        return []
    return [each if isinstance(each, dict) else {"role": "text", "text": each} for each in value]


def _node(element: Element, depth: int) -> Node:
    get = element.get
    role = text(get("role"))
    node = Node(
        role,
        text(get("name")),
        frame=box(get("box")),
        depth=depth,
        enabled=not is_true(get("disabled")),
        interactive=is_control(role) or get("cursor") == "pointer",
        details=details(element, _DETAILS),
    )
    return _with_text(node, text(get("text", get("value"))))


def _with_text(node: Node, content: str) -> Node:
    if node.label or node.role in ("textbox", "searchbox", "combobox", "slider", "spinbutton"):
        return replace(node, value=content)
    return replace(node, label=content)


def _yaml_nodes(snapshot: str) -> list[Node]:
    nodes: list[Node] = []
    for key, content, depth in _entries(snapshot):
        check_limits(len(nodes), depth)
        if key.startswith("/") and nodes:  # A property, such as /url, which comes before any children.
            nodes[-1] = replace(nodes[-1], details=(*nodes[-1].details[:20], (key[1:], content)))
        elif match := _KEY.fullmatch(key):
            role, name, flags = match.groups("")
            flags = flags.replace(", ", "][")
            element = {flag: value or "true" for flag, value in re.findall(r"\[([^=\]]*)=?([^\]]*)\]", flags)}
            name = load_json(name) if name.startswith('"') else name
            nodes.append(_node(element | {"role": role, "name": name, "text": content}, depth))
        elif key.count('"') % 2 == 0 and key.count("[") == key.count("]"):  # Such as `ref=e3 [unchanged]`.
            nodes.append(Node("text", key, content, depth=depth))
        else:
            raise WorkbenchError(f"The aria snapshot is cut short or broken at “{key[:60]}”.")
    return nodes


def _entries(snapshot: str) -> Iterator[tuple[str, str, int]]:
    """Key, text and depth. Read as events, so that no alias is expanded and `no` or `3:23` stay as written."""
    import yaml

    depth, key, in_mapping = -1, None, False
    try:
        for event in yaml.parse(snapshot, yaml.CBaseLoader):
            if isinstance(event, yaml.ScalarEvent):
                if in_mapping and key is None:
                    key = event.value
                else:
                    yield (event.value, "", depth) if key is None else (key, event.value, depth)
                    key = None
            elif isinstance(event, yaml.CollectionStartEvent):
                if key is not None:
                    yield key, "", depth
                key, in_mapping = None, isinstance(event, yaml.MappingStartEvent)
                depth += not in_mapping
                check_limits(0, depth)
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= isinstance(event, yaml.SequenceEndEvent)
                in_mapping = False
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at its line {mark.line + 1}" if mark else ""
        raise WorkbenchError(f"The aria snapshot is cut short or broken{where}.") from None
