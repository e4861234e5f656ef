"""What a file or folder is, as far as its name tells."""

import re

IMAGES = ("webp", "png", "jpg", "jpeg")  # Of two with one base name, the earlier kind is the screenshot.
TREES = ("json", "xml", "yml", "yaml", "txt")
LOGS = ("md", "markdown", "txt", "log")
NOT_EVIDENCE = frozenset({"source", "judges", "checks", "snapshot"})
ACTIONS = "actions.jsonl"

RUN_FOLDER = re.compile(r"run[-_ ]?\d+([-_ .].*)?", re.IGNORECASE)
PART_OF_A_RUN = re.compile(
    r"(.*[-_ ])?(screen[-_ ]?shots?|screens?|shots|images?|imgs?|captures?|crops?|trees?|hierarch(y|ies)|dumps?"
    r"|snapshots|manifests?|assets|media|videos?|attachments|artifacts|resources|evidence|logs?|traces?|raw)",
    re.IGNORECASE,
)
SUMS = re.compile(r"(.*[-_.])?(sha256(sums?)?|checksums?)(\.txt)?", re.IGNORECASE)
MAESTRO_COMMANDS = re.compile(r"(commands|commands-.*|.*commands-\(.*\))\.json", re.IGNORECASE)
_TREE_WORD = re.compile(
    r"[-_.](describe([-_]all)?|tree|hierarchy|a11y|accessibility|ax|aria|ui|uiautomator|dump|snapshot|source)$",
    re.IGNORECASE,
)
_NOT_A_LOG = re.compile(
    r"(read[-_ ]?me|licen[cs]e|changelog|contributing|error-context|logcat|xctest_runner)([-_. ].*)?\.\w+"
    r"|.*\.licen[cs]e\.\w+|(agents|skill|requirements|robots)\.\w+|maestro\.log|(?-i:CLAUDE|GEMINI)\.md",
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
