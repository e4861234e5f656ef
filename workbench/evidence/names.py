"""What a file or folder is, as far as its name tells."""

import re
from functools import lru_cache

IMAGES = ("webp", "png", "jpg", "jpeg")  # Of two with one base name, the earlier kind is the screenshot.
TREES = ("json", "xml", "yml", "yaml", "txt")
LOGS = ("md", "markdown", "txt", "log")
NOT_EVIDENCE = frozenset({"source", "judges", "checks", "snapshot"})
ACTIONS = "actions.jsonl"

RUN_FOLDER = re.compile(r"run[-_ ]?\d+([-_ .].*)?", re.IGNORECASE)
_PARTS = re.compile(
    r"(take)?screen[-_ ]?shots?|screens?|shots|images?|imgs?|captures?|crops?|trees?|hierarch(y|ies)|dumps?|snapshots"
    r"|manifests?|assets|media|videos?|attachments|artifacts|resources|evidence|logs?|traces?|raw"
    r"|a11y|accessibility|aria|describes?|ui|png|jpe?g|webp|json|xml",
    re.IGNORECASE,
)
SUMS = re.compile(r"(.*[-_.])?(sha256(sums?)?|checksums?)(\.txt)?", re.IGNORECASE)
MAESTRO_COMMANDS = re.compile(r"(commands|commands-.*|.*commands-\(.*\))\.json", re.IGNORECASE)
_TREE_WORD = re.compile(
    r"[-_.](describe([-_]all)?|tree|hierarchy|a11y|accessibility|ax|aria|ui|uiautomator|dump|snapshot|source)$",
    re.IGNORECASE,
)
_NOT_A_LOG = re.compile(
    r"(read[-_ ]?me|licen[cs]e|changelog|contributing|error-context|xctest_runner)([-_. ].*)?\.\w+"
    r"|.*\.licen[cs]e\.\w+|(agents|skill|requirements|robots)\.\w+|(?-i:CLAUDE|GEMINI)\.md"
    r"|(maestro|.*logcat.*|device-(simulator|xctest)|(crash|anr)-report)\.(log|txt)",
    re.IGNORECASE,
)
_LOG_WORD = re.compile(r"(?<![a-z])(log|report|findings|proof|bugs|issues)(?![a-z])", re.IGNORECASE)


def split(path: str) -> tuple[str, str, str]:
    """The folder with its closing slash, the stem, and the suffix in lower case."""
    folder, slash, name = path.rpartition("/")
    stem, dot, suffix = name.rpartition(".")
    return (folder + slash, stem, suffix.lower()) if dot else (folder + slash, name, "")


def base_name(path: str) -> str:
    """The last part of a path as any system writes it."""
    return path.replace("\\", "/").rpartition("/")[2]


def without_tree_word(stem: str) -> str:
    """`home` for `home.describe` or `home_hierarchy`."""
    return _TREE_WORD.sub("", stem)


def is_part(folder: str) -> bool:
    """Whether a folder is named for one kind of a run's files, as `screenshots` and `ios-trees` are."""
    return bool(_PARTS.fullmatch(folder) or _PARTS.fullmatch(re.split(r"[-_ ]", folder)[-1]))


@lru_cache(maxsize=1024)
def scope(folder: str) -> tuple[str, ...]:
    """What `ios/screenshots/` and `ios/trees/` have in common, and `android/trees/` has not."""
    return tuple(part for part in folder.split("/") if part and not is_part(part))


def is_manifest(name: str) -> bool:
    return name.lower().endswith(".manifest.json")


def is_log(name: str) -> bool:
    return split(name)[2] in LOGS and not (_NOT_A_LOG.fullmatch(name) or SUMS.fullmatch(name))


def is_main_log(name: str) -> bool:
    """Whether it is named as a run's log is, and not as notes about a contest are."""
    return is_log(name) and bool(_LOG_WORD.search(name.rpartition(".")[0]))


def is_record(name: str) -> bool:
    """Whether only a run's own tools write a file of this name."""
    return name.lower() == ACTIONS or is_manifest(name) or is_trace(name) or bool(MAESTRO_COMMANDS.fullmatch(name))


def is_trace(name: str) -> bool:
    return name.endswith(".trace") or (name.lower().endswith(".zip") and "trace" in name.lower())
