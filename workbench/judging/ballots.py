"""A seat's ballot file. It is added to only while it says just what the workbench wrote, and loses nothing."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode, write_whole
from workbench.evidence.vocabulary import address
from workbench.judging.journal import Entry, Usage
from workbench.judging.seats import Seat

Paper = dict[str, Any]
_TOKENS = ("input", "output", "cache_write", "cache_read")


def mark(seat: Seat) -> dict[str, Any]:
    return {"asked": seat.model, "agent": seat.agent, "number": seat.number, "effort": seat.effort}


def read(file: Path) -> Paper:
    """Empty unless it is a JSON object."""
    try:
        paper = json.loads(decode(file.read_bytes())) if file.suffix == ".json" else None
    except (OSError, ValueError, RecursionError):
        return {}
    return paper if isinstance(paper, dict) else {}


def _sha256(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def is_untouched(file: Path, paper: Paper) -> bool:
    return not file.is_symlink() and paper.get("sha256") == _sha256(paper | {"sha256": ""})


def add_to(file: Path, judge: str, seat: Seat, votes: Mapping[str, Entry], order: list[str], ranking: Entry) -> bool:
    """Whether there was anything to add. A ranking that takes in a later run keeps the one before it on record."""
    votes = {about: entry for about, entry in votes.items() if entry.answer}
    if not (votes or order):
        return False
    paper = read(file) if os.path.lexists(file) else _blank(judge, seat)
    if paper.get("seat") != mark(seat) or not is_untouched(file, paper):
        raise WorkbenchError(f"{file} was changed meanwhile, and is left as it is. The answers are kept: start again.")
    cast = {address(vote["finding"]) for vote in paper["votes"]}
    votes = {about: entry for about, entry in votes.items() if address(about) not in cast}
    paid = list(votes.values())
    if order and order != paper["ranking"]:
        paper["earlier_rankings"] += [paper["ranking"]] if paper["ranking"] else []
        paper["ranking"] = order
        paid.append(ranking)
    if not paid:
        return False
    paper["votes"] += [_vote(about, entry) for about, entry in votes.items()]
    paper["model"] = paper["model"] or paid[0].model or seat.model
    paper["brief_sha256"] = _sha256(sorted(vote["brief_sha256"] for vote in paper["votes"]))
    usage = sum((entry.usage for entry in paid), Usage())
    for kind in () if seat.agent else _TOKENS:
        paper[f"{kind}_tokens"] += getattr(usage, kind)
    paper["cost"] = None if paper["cost"] is None or usage.cost is None else round(paper["cost"] + float(usage.cost), 6)
    paper["sha256"] = _sha256(paper | {"sha256": ""})
    file.parent.mkdir(exist_ok=True)
    write_whole(file, f"{json.dumps(paper, indent=2, ensure_ascii=False)}\n".encode(errors="backslashreplace"))
    return True


def _blank(judge: str, seat: Seat) -> Paper:
    paper: Paper = {"judge": judge, "model": "", "family": seat.family, "effort": seat.effort, "seat": mark(seat)}
    paper |= {"brief_sha256": "", **{f"{kind}_tokens": None if seat.agent else 0 for kind in _TOKENS}, "cost": 0}
    paper |= {"sha256": "", "ranking": [], "earlier_rankings": [], "votes": []}
    return paper | {"sha256": _sha256(paper)}


def _vote(about: str, entry: Entry) -> dict[str, Any]:
    answer = entry.answer or {}
    method = None if answer["method"] == "none" else answer["method"]
    vote = {"finding": about, "vote": answer["vote"], "method": method, "reason": answer["reason"]}
    return vote | {"opened": entry.opened, "model": entry.model, "brief_sha256": entry.brief}
