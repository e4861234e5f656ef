"""Entering challenges, and upholding one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import yaml

from workbench.base.errors import WorkbenchError
from workbench.base.files import decode
from workbench.evidence.documents import load_json
from workbench.evidence.folders import MIB, Unreadable, read_bytes
from workbench.operations.desk import Desk
from workbench.operations.proving import Trial, trial
from workbench.replay.checks import check_text, parse_check
from workbench.replay.checks.script import load_yaml
from workbench.review import words
from workbench.review.challenges import Challenge, Standing, Wanted, standings, upholding
from workbench.review.events import Event
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.review import Review
from workbench.review.statements import Ruling

_FENCED = re.compile(r"^```\w* *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r'^[-\[{ ]*"?(finding|holds_means|check)"? ?:', re.MULTILINE)


class _Written(msgspec.Struct, forbid_unknown_fields=True):
    """A challenge's file. A misspelt `check` must not pass for prose alone."""

    finding: str = ""
    by: str = ""
    reason: str = ""
    verdict: str = ""
    check: dict[str, Any] | str = ""


def opposite(item: Item) -> Wanted:
    """What someone who disputes the finding's label, or else the finding, says is true."""
    stands = item.label.ruling.verdict if item.label else "not-a-bug" if item.finding.stance == "dismissed" else "real"
    return "real" if stands == "not-a-bug" else "not-a-bug"


def made(by: str, reason: str, check: str, verdict: Wanted) -> Challenge:
    if not (reason.strip() or check):
        raise WorkbenchError("A challenge needs a reason, a check or both.")
    parsed = parse_check(check) if check else None
    if parsed and parsed.holds_means == "nothing":
        raise WorkbenchError("The check of a challenge must say what it shows. Set `holds_means` to bug or no-bug.")
    return Challenge(by.strip() or "someone unnamed", reason.strip(), check_text(parsed) if parsed else "", verdict)


def read_challenges(review: Review, file: Path, about: Item | None = None) -> list[tuple[Item, Challenge]]:
    """Those in a YAML or JSON file. Prose, a check, or a letter with a check in it, is a challenge to `about`."""
    text = decode(read_bytes(file, MIB))
    fenced = next((block for block in _FENCED.finditer(text) if _FIELD.search(block[1])), None)
    prose, data = (
        (text.replace(fenced[0], ""), fenced[1])
        if fenced and not _FIELD.search(text, 0, fenced.start())
        else ("", text)
    )
    try:
        if not (_FIELD.search(data) or file.suffix.lower() in (".yaml", ".yml", ".json")):
            return [_challenge(review, _Written(reason=text), about)]
        entries = _entries(data)
        if "holds_means" in entries[0]:
            entries = [{"reason": prose, "check": entries[0]}]
        return [_challenge(review, each, about) for each in msgspec.convert(entries, list[_Written])]
    except msgspec.ValidationError as error:
        raise Unreadable(file, f"{error}. A challenge has `finding`, `by`, `reason`, `verdict` and `check`.") from None
    except WorkbenchError as error:
        raise Unreadable(file, str(error)) from None


def _entries(text: str) -> list[dict[str, Any]]:
    document = load_json(text) if re.match(r'[\s\[]*\{\s*"', text) else load_yaml(text)
    entries = document if isinstance(document, list) else [document]
    if not entries or not all(isinstance(each, dict) for each in entries):
        raise WorkbenchError("It holds no challenge. Write one as `finding:`, `by:`, `reason:` and `check:`.")
    return [{name: value for name, value in each.items() if value is not None} for each in entries]


def _challenge(review: Review, written: _Written, about: Item | None) -> tuple[Item, Challenge]:
    item = review.find(written.finding) if written.finding else about
    if not item:
        raise WorkbenchError("It does not say which finding it disputes. Add `finding: RUN/ID`, or name the finding.")
    verdict = words.verdict(written.verdict) if written.verdict else opposite(item)
    if verdict == "unsure":
        raise WorkbenchError("A challenge’s `verdict` is real or not-a-bug.")
    check = written.check if isinstance(written.check, str) else yaml.safe_dump(written.check)
    return item, made(written.by, written.reason, "" if check in ("null", "~") else check, verdict)


def enter(desk: Desk, challenges: Sequence[tuple[Item, Challenge]]) -> int:
    """Record those that are not on record yet. Returns how many that was."""

    def draft(pen: Pen) -> list[Event]:
        ledger = pen.review.ledger
        return [
            pen.add("challenge", key, challenge)
            for key, challenge in dict.fromkeys((item.key, challenge) for item, challenge in challenges)
            if challenge not in (event.read(Challenge) for event in ledger.current("challenge", key))
        ]

    what = challenges[0][0].finding.address if len(challenges) == 1 else f"{len(challenges)} findings"
    return len(desk.write(f"Record a challenge to {what}", draft))


def trial_of(review: Review, item: Item, standing: Standing) -> Trial:
    if not standing.challenge.check:
        raise WorkbenchError(f"The challenge by {standing.challenge.by} has no check to rerun.")
    return trial(review, item, parse_check(standing.challenge.check), standing.event.id)


def uphold(desk: Desk, key: str, challenge_id: str, *, votes_shown: bool | None = None) -> None:
    """Give the finding the label that a challenge asks for, if the withdrawal rule allows it."""

    def draft(pen: Pen) -> list[Event]:
        item = pen.review.items[key]
        found = [each for each in standings(pen.review.ledger, item, pen.reviewer) if each.event.id == challenge_id]
        if not found:
            raise WorkbenchError("That challenge has been taken back.")
        challenge, upheld = found[0].challenge, upholding(found[0])
        ruling = Ruling(
            challenge.verdict,
            f"On the challenge by {challenge.by}. {challenge.reason}".strip(),
            fingerprint=item.finding.fingerprint,
            votes_shown=votes_shown,
            identities_shown=pen.review.unblinded(pen.reviewer),
        )
        # The rerun answers for every label that stood, a colleague's too.
        return [pen.add("upheld", key, upheld), pen.set("label", key, ruling)]

    desk.write(f"Uphold the challenge to {desk.review.items[key].finding.address}", draft)
