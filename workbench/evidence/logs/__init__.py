"""A run's logs and reports: their findings, their ios-qa blocks, and the captures that they name."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from workbench.evidence.logs import lines as log_lines
from workbench.evidence.logs.blocks import complaints, find_blocks
from workbench.evidence.logs.citations import Citations
from workbench.evidence.logs.drafts import Draft
from workbench.evidence.logs.headings import read_heading
from workbench.evidence.logs.lines import plain
from workbench.evidence.logs.method import method_of
from workbench.evidence.logs.sections import gather
from workbench.evidence.logs.stance import stance_of
from workbench.evidence.models import Capture, Finding, Log, Mention

_TITLE_LENGTH = 100


def read_logs(
    run: str, texts: Mapping[str, str], captures: Sequence[Capture]
) -> tuple[tuple[Log, ...], tuple[Finding, ...]]:
    """`texts` are by path within the run. Findings have ids that are unique in the run, and no fingerprint yet."""
    citations = Citations(captures)
    logs, findings = [], []
    for path, text in texts.items():
        lines = log_lines.split(text)
        blocks = find_blocks(text, lines, citations)
        mentions, missing = citations.find(text, path)
        for block, own in blocks:
            screen = lines[own.start]
            if block.capture and not _within(mentions, screen.start, screen.end):
                mentions.insert(
                    _place(mentions, screen.start), Mention(screen.end - len(screen.text), screen.end, block.capture)
                )
        log = Log(path, text, tuple(mentions), tuple(each.block for each in blocks))
        drafts = _once_each([each for each in gather(text, lines, blocks) if each.form])
        logs.append(log)
        findings += [_finding(run, log, each, missing, citations) for each in drafts or complaints(text, lines, blocks)]
    return tuple(logs), _with_ids(findings)


def read_stretch(run: str, log: Log, start: int, end: int, captures: Sequence[Capture]) -> Finding:
    """Any stretch of a log as one finding. Its id is the one that the stretch gives, else empty."""
    source = log.text[start:end]
    start, source = start + len(source) - len(source.lstrip()), source.strip()
    draft = Draft(start, start + len(source))
    for part in gather(source, log_lines.split(source), []):
        draft.heading = draft.heading or part.heading
        draft.fields = part.fields | draft.fields
    if not draft.value("observed", "actual", "description", ""):
        draft.fields["observed"] = [source]
    draft.capture = next((block.capture for block in log.blocks if block.start < draft.end and start < block.end), None)
    citations = Citations(captures)
    missing = [replace(each, start=each.start + start) for each in citations.find(source, log.path)[1]]
    return _finding(run, log, draft, missing, citations)


def _place(mentions: Sequence[Mention], offset: int) -> int:
    return bisect_left(mentions, offset, key=lambda mention: mention.start)


def _within(mentions: Sequence[Mention], start: int, end: int) -> list[str]:
    return [mention.capture for mention in mentions[_place(mentions, start) : _place(mentions, end)]]


def _once_each(drafts: list[Draft]) -> list[Draft]:
    """Without the summary rows and the recaps that tell of a finding again."""
    kept: list[Draft] = []
    ids: dict[str, str] = {}
    titles = set()
    sections = any(not each.row and each.under != "recap" for each in drafts)
    for draft in sorted(drafts, key=lambda each: (each.under == "recap", each.row)):
        given, title = (draft.heading.id, draft.heading.title.casefold()) if draft.heading else ("", "")
        told = bool(draft.value("observed", "hypothesis"))
        if draft.row or draft.under == "recap":
            if given in ids or title in titles or (not told and not given and (sections or draft.under == "recap")):
                continue
        elif (
            given in ids and not told and (ids[given] == title or not draft.value("severity", "actual", "description"))
        ):
            continue
        kept.append(draft)
        if given:
            ids[given] = title
        if title and not draft.row:
            titles.add(title)
    return sorted(kept, key=lambda each: each.start)


def _finding(run: str, log: Log, draft: Draft, missing: Sequence[Mention], citations: Citations) -> Finding:
    entry = draft.form == "entry"
    observed = draft.value("observed", "actual", "description", "")
    verdict = draft.value("verdict", "status") if entry else draft.value("verdict")
    verification = draft.value("verification") or draft.value("method", "steps")
    expected = draft.value("expected")
    title = (
        (draft.heading and draft.heading.title)
        or draft.value("title")
        or _sentence(observed or draft.value("hypothesis") or verdict)
    )
    cited = _within(log.mentions, draft.start, draft.end)
    if not cited:
        named = citations.screen(draft.value("screen")) if "screen" in draft.fields else draft.capture
        cited = [named] if named else citations.screens_in(log.text[draft.start : draft.end])
    method = method_of(draft.value("method")) or method_of(draft.value("verification")) or method_of(verdict)
    return Finding(
        run=run,
        id=(draft.heading and draft.heading.id) or (read_heading(draft.value("id")).id if "id" in draft.fields else ""),
        title=title,
        stance="claimed" if draft.form == "issue" else stance_of(verdict),
        method=method,
        observed=observed,
        hypothesis=draft.value("hypothesis") or (expected and f"Expected: {expected}"),
        verification=verification,
        verdict=verdict,
        severity=plain(re.split(r"\n| \| ", draft.value("severity"))[0]),
        captures=tuple(dict.fromkeys(cited)),
        unresolved=tuple(dict.fromkeys(_within(missing, draft.start, draft.end))),
        log=log.path,
        start=draft.start,
        end=draft.end,
    )


def _sentence(text: str) -> str:
    """The first sentence, to stand for a title."""
    text = plain(re.sub(r"!\[[^\]]*\]\([^)]*\)", "", text[: _TITLE_LENGTH * 4])).removeprefix("- ")
    sentence = re.split(r"(?<=[^.]{8})[.。](?:\s|$)", text)[0]
    return sentence if len(sentence) <= _TITLE_LENGTH else sentence[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def _with_ids(findings: list[Finding]) -> tuple[Finding, ...]:
    """A finding with no id is F and its position. An id that is taken gets a suffix: F2-2."""
    given = {finding.id.casefold() for finding in findings}
    uses: dict[str, int] = {}
    named = []
    for position, finding in enumerate(findings, 1):
        name = finding.id or f"F{position}"
        key = name.casefold()
        if key in uses or (not finding.id and key in given):
            uses[f"{key}-"] = uses.get(f"{key}-", 1) + 1
            name = f"{name}-{uses[f'{key}-']}"
        else:
            uses[key] = 1
        named.append(finding if name == finding.id else replace(finding, id=name))
    return tuple(named)
