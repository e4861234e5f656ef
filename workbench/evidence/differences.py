"""How two screens differ: in their trees, told in words, and in their pixels."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Literal

from msgspec import Struct
from PIL import Image, ImageChops, ImageFilter, ImageStat

from workbench.evidence.images import encoded, opened
from workbench.evidence.screen import Node, Tree
from workbench.evidence.texts import wording

STATUS_BAR = 0.057  # The share of an upright phone's height that holds the clock and the battery.
_STATES = ("checked", "selected", "expanded", "pressed")
_LONG_EDGE = 784
# Found by trial: WebP at quality 70 stays under this after the blur, and one changed digit does not.
_NOISE = 40


class Pair(Struct, frozen=True):
    """One element on two screens. It is missing from one of them if it was added or removed."""

    before: Node | None
    after: Node | None
    caption: str = ""  # What a bare figure stands for, such as "Net worth".
    sure: bool = True  # False when only their place says that the two are one element.


class Change(Struct, frozen=True):
    kind: Literal["changed", "added", "removed", "moved"]
    words: str  # Such as "Net worth $7,672.98 → $12.14".
    before: tuple[Node, ...] = ()  # Elements that moved together are one change.
    after: tuple[Node, ...] = ()


class PixelDifference(Struct, frozen=True):
    share: float  # Of the pixels compared, how many differ.
    mask: bytes  # A PNG with the shape of the first image: white where they differ.


class _Element(Struct, frozen=True):
    node: Node
    section: str  # The last text before it that holds no figure.
    caption: str


def has_status_bar(tree: Tree | None) -> bool:
    return not tree or tree.format != "Playwright"


def _elements(tree: Tree) -> list[_Element]:
    top = tree.screen[1] * STATUS_BAR if tree.screen and tree.screen[1] > tree.screen[0] and has_status_bar(tree) else 0
    found, section, previous = [], "", ""
    for node in tree.nodes:
        if node.is_wrapper or (node.frame and 0 <= node.frame.y < node.frame.y + node.frame.height <= top):
            continue
        shape = wording(node.text)
        is_figure = not any(map(str.isalpha, shape))
        found.append(_Element(node, section, (previous or node.identifier) if is_figure else ""))
        previous = node.text if "#" not in shape else ""
        section = previous or section
    return found


def _place(each: _Element) -> Hashable:
    return each.node.frame and (round(each.node.frame.x), round(each.node.frame.y))


# What makes two elements one, the surest first.
_KEYS: tuple[Callable[[_Element], Hashable], ...] = (
    lambda each: each.node.identifier and (each.node.identifier, each.node.text),
    lambda each: each.node.identifier,
    lambda each: (each.section, each.node.text),
    lambda each: (each.section, wording(each.node.text)),
    lambda each: each.node.text,
    lambda each: each.node.label,
    lambda each: any(map(str.isalpha, each.node.text)) and wording(each.node.text),
    _place,
)


def pair_up(before: Tree, after: Tree) -> list[Pair]:
    """Each element that has text or takes taps, with its counterpart. The status bar is left out."""
    old, new = dict(enumerate(_elements(before))), dict(enumerate(_elements(after)))
    pairs: dict[int, Pair] = {}
    for key in _KEYS:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, each in new.items():
            waiting[each.node.role, key(each)].append(index)
        for index, each in list(old.items()):
            if (mark := key(each)) and (twins := waiting[each.node.role, mark]):
                pairs[index] = Pair(old.pop(index).node, new.pop(twins.popleft()).node, each.caption, key is not _place)
    pairs |= {index: Pair(each.node, None, each.caption) for index, each in old.items()}
    return [*(pairs[index] for index in sorted(pairs)), *(Pair(None, each.node, each.caption) for each in new.values())]


def _state(node: Node) -> str:
    flags = [name for name, _ in node.details if name in _STATES]
    return ", ".join(flags if node.enabled else [*flags, "disabled"])


def _called(node: Node, caption: str) -> str:
    return f"{caption} {node.text}".strip() if node.text else node.identifier or node.role


def _rewritten(old: Node, new: Node, caption: str) -> str:
    if old.label and old.label == new.label:
        return f"{old.label} {old.value or '(empty)'} → {new.value or '(empty)'}"
    return f"{caption} {old.text or '(empty)'} → {new.text or '(empty)'}".strip()


def _movement(old: Node, new: Node) -> str:
    if not old.frame or not new.frame:
        return ""
    across, down = round(new.frame.x - old.frame.x), round(new.frame.y - old.frame.y)
    steps = (("down" if down > 0 else "up", abs(down)), ("right" if across > 0 else "left", abs(across)))
    if ways := [f"{way} {far}" for way, far in steps if far > 1]:
        return "moved " + " and ".join(ways)
    wider, taller = abs(new.frame.width - old.frame.width), abs(new.frame.height - old.frame.height)
    return "changed size" if max(wider, taller) > 1 else ""


def changes_in(pairs: Iterable[Pair]) -> list[Change]:
    changes, moves = [], defaultdict(list)
    for pair in pairs:
        old, new = pair.before, pair.after
        if not old and new:
            changes.append(Change("added", f"New: {_called(new, pair.caption)}", after=(new,)))
        elif old and not new:
            changes.append(Change("removed", f"Gone: {_called(old, pair.caption)}", (old,)))
        elif old and new and old.text != new.text:
            changes.append(Change("changed", _rewritten(old, new, pair.caption), (old,), (new,)))
        elif old and new and _state(old) != _state(new):
            words = f"{_called(old, pair.caption)}: {_state(old) or 'normal'} → {_state(new) or 'normal'}"
            changes.append(Change("changed", words, (old,), (new,)))
        elif old and new and (movement := _movement(old, new)):
            moves[movement].append((old, new))
    for movement, moved in moves.items():
        olds, news = zip(*moved, strict=True)
        who = _called(olds[0], "") if len(moved) == 1 else f"{len(moved)} elements"
        changes.append(Change("moved", f"{who} {movement}", olds, news))
    return sorted(changes, key=lambda change: ("changed", "removed", "added", "moved").index(change.kind))


def tree_difference(before: Tree, after: Tree) -> list[Change]:
    """What changed from one tree to the other: new values first, then what went, what came and what moved."""
    return changes_in(pair_up(before, after))


def _alike_in_size(before: bytes, after: bytes, long_edge: int, status_bar: bool) -> list[Image.Image]:
    with opened(before) as first, opened(after) as second:
        old, new = first.convert("RGB"), second.convert("RGB")
    scale = min(long_edge, max(old.size), max(new.size)) / max(old.size)
    width, height = max(1, round(old.width * scale)), max(1, round(old.height * scale))
    images = [image.resize((width, height), Image.Resampling.LANCZOS) for image in (old, new)]
    if status_bar and height > width:
        bar = images[0].crop((0, 0, width, round(height * STATUS_BAR)))
        images[1].paste(bar)
    return images


def pixel_difference(before: bytes, after: bytes, *, status_bar: bool = True) -> PixelDifference:
    """Where two screenshots of any size and format differ, beyond what compression does and below the status bar."""
    old, new = _alike_in_size(before, after, _LONG_EDGE, status_bar)
    # WebP keeps colour at half the size, so colour is compared more coarsely than brightness.
    fine = ImageChops.difference(*(image.convert("L").filter(ImageFilter.BoxBlur(0.5)) for image in (old, new)))
    coarse = ImageChops.difference(old.reduce(4), new.reduce(4)).split()
    colour = ImageChops.lighter(ImageChops.lighter(coarse[0], coarse[1]), coarse[2]).resize(old.size, 0)
    mask = ImageChops.lighter(fine, colour).point(lambda level: 255 * (level > _NOISE))
    return PixelDifference(mask.histogram()[255] / (mask.width * mask.height), encoded(mask, "PNG", compress_level=1))


def pixel_likeness(before: bytes, after: bytes, *, status_bar: bool = True) -> float:
    """From 0 to 1, how much of what is drawn is the same, when each band may slide up or down a little."""
    edges = [
        image.convert("L").filter(ImageFilter.FIND_EDGES).crop((1, 1, image.width - 1, image.height - 1))
        for image in _alike_in_size(before, after, _LONG_EDGE // 2, status_bar)
    ]
    old, new = (image.point(lambda level: level * (level > 20)).filter(ImageFilter.BoxBlur(1)) for image in edges)
    band, reach = max(1, old.height // 16), old.height // 16
    shared = total = 0.0
    for top in range(round(old.height * STATUS_BAR), old.height, band):
        strip = old.crop((0, top, old.width, top + band))
        others = [new.crop((0, top + slide, old.width, top + slide + band)) for slide in range(-reach, reach + 1)]
        best = min(others, key=lambda other: _ink(ImageChops.difference(strip, other)) - _ink(other))
        shared += _ink(ImageChops.darker(strip, best))
        total += _ink(ImageChops.lighter(strip, best))
    return shared / total if total else 1.0


def _ink(image: Image.Image) -> float:
    return ImageStat.Stat(image).sum[0]
