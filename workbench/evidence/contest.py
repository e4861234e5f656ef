"""A contest's own files: its rules, its ballots and its sealed identities."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.ballots import is_prose, read_ballots
from workbench.evidence.documents import load_json
from workbench.evidence.folders import MAX_TEXT_BYTES, Unreadable, natural, read_bytes, require_inside
from workbench.evidence.models import Contest, Identity, Layout, Problem, Rules, Run
from workbench.evidence.runfiles import RunFiles
from workbench.evidence.vocabulary import address

S = TypeVar("S", bound=msgspec.Struct)
_RULES = "contest.toml"


def read_contest(layout: Layout, runs: Iterable[Run], *, with_ballots: bool = True) -> Contest:
    rules, causes = _rules(layout.root)
    texts, problems = _ballot_texts(layout.root) if with_ballots else ({}, [])
    ballots, unreadable = read_ballots(texts)
    problems = [*(Problem(_RULES, cause) for cause in causes), *problems, *unreadable]
    if layout.packed:
        from workbench.evidence.archives import skipped

        problems += skipped(layout.root)
    prose = tuple(each for each in texts.items() if is_prose(each[0]))
    return Contest(layout, rules, tuple(runs), ballots, tuple(problems), prose, not with_ballots)


def read_identities(layout: Layout) -> dict[str, Identity]:
    """Who made each run, by its id however the file spells it.

    A damaged file is refused whole, since half of it would give a wrong scoreboard.
    """
    root = Path(layout.root)
    places = [root / "identities.json", root.parent / f"{root.name}.identities.json"]
    if layout.packed:
        from workbench.evidence.archives import origin

        archive = origin(layout.root)
        places += [archive.with_name(f"{name}.identities.json") for name in (archive.stem, root.name)]
    if not (path := next(filter(os.path.lexists, places), None)):
        return {}
    text = _text(path, str(path.parent))
    try:
        document = load_json(text)
    except WorkbenchError as error:
        raise Unreadable(path, str(error)) from None
    if not isinstance(document, dict) or not all(isinstance(each, dict) for each in document.values()):
        raise Unreadable(path, 'It should give an object for each run, as in {"run-1": {"stack": "…"}}.')
    identities: dict[str, Identity] = {}
    ids = {name: run.id for run in layout.runs for name in (address(run.id), run.id)}
    for run, fields in document.items():
        identities[ids.get(run) or ids.get(address(run)) or run], causes = _convert(fields, Identity)
        if causes:
            raise Unreadable(path, f"For {run}, {causes[0]}")
    return identities


def _text(path: Path, root: str) -> str:
    require_inside(path, root)
    return decode(read_bytes(path, MAX_TEXT_BYTES))


def _rules(root: str) -> tuple[Rules, list[str]]:
    path = Path(root, _RULES)
    if not os.path.lexists(path):
        return Rules(), []
    try:
        rules, causes = _convert(tomllib.loads(_text(path, root)), Rules)
    except Unreadable as error:
        return Rules(), [error.cause]
    except (ValueError, RecursionError) as error:
        return Rules(), [f"This is not valid TOML: {error}."]
    if "\0" in rules.source or not Path(os.path.realpath(Path(root, rules.source))).is_relative_to(root):
        return msgspec.structs.replace(rules, source=""), [*causes, "`source` leads outside the contest."]
    return rules, causes


def _convert(given: dict[str, Any], kind: type[S]) -> tuple[S, list[str]]:
    """A field of the wrong type costs that field."""
    given = {name.strip().lower().replace("-", "_"): value for name, value in given.items()}
    values, causes = {}, []
    for field in msgspec.structs.fields(kind):
        if (value := given.get(field.name)) is not None:
            try:
                as_text = field.type is str and isinstance(value, int | float)
                values[field.name] = str(value) if as_text else msgspec.convert(value, field.type, strict=False)
            except msgspec.ValidationError as error:
                causes.append(f"`{field.name}` cannot be used: {error}.")
    return kind(**values), causes


def _ballot_texts(root: str) -> tuple[dict[str, str], list[Problem]]:
    folder = f"{root}/judges"
    if not os.path.lexists(folder):
        return {}, []
    try:
        require_inside(folder, root)
    except Unreadable as error:
        return {}, [Problem("judges", error.cause)]
    files = RunFiles(folder, root)
    texts = {f"judges/{path}": files.text(path) for path in sorted(files.paths, key=natural) if "/" not in path}
    return {path: text for path, text in texts.items() if text is not None}, files.problems("judges")
