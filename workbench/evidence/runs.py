"""Reading one run. Damage to a file costs that file and becomes a `Problem`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from workbench.base.errors import explain
from workbench.evidence import names
from workbench.evidence.actions import read_actions
from workbench.evidence.captures import Drafts, in_order, mentioned
from workbench.evidence.checksums import ALTERED, MISSING, Digests, check, contest_sums, read_sums
from workbench.evidence.documents import EMPTY
from workbench.evidence.fingerprint import fingerprint
from workbench.evidence.folders import Unreadable, natural, require_inside
from workbench.evidence.images import check_image, read_image
from workbench.evidence.logs import read_logs
from workbench.evidence.logs.commands import idb_actions
from workbench.evidence.maestro import read_flows
from workbench.evidence.models import Action, Capture, Finding, Log, Problem, Run, RunSource
from workbench.evidence.runfiles import RunFiles
from workbench.evidence.trees import read_tree


def read_run(source: RunSource) -> Run:
    """Only the captures that findings cite have their checksums verified; `verify` does the rest."""
    try:
        files = _files(source)
    except Unreadable as error:
        return Run(source.id, source.folder, problems=(Problem(source.id, error.cause),))
    digests = Digests(files.folder)
    sums = read_sums(files) + contest_sums(source, files)
    drafts = Drafts(files, sums)
    actions = _recorded_actions(drafts)
    captures = [drafts.capture(draft, digests) for draft in drafts.all.values()]
    sequence = drafts.sequence()
    captures, order = in_order(files, captures, sequence, actions)
    logs, findings = read_logs(source.id, _log_texts(drafts, source.report), captures)
    if source.report:
        captures = _of_report(captures, logs)
    if logs and len(sequence) < len(drafts.all):
        captures, order = in_order(files, captures, sequence, actions, logs)
    actions = actions or [action for log in logs for action in idb_actions(log.text, captures)]
    for path, digest in sums:
        if path not in drafts.owners and (path not in files.present or digests[path] != digest):
            files.complain(path, ALTERED if path in files.present else MISSING)
    if not (captures or logs or actions or files.causes):
        files.complain("", "There are no screenshots, accessibility trees or log here.")
    times = {action.capture: action.at for action in reversed(actions) if action.capture and action.at}
    run = Run(
        source.id,
        files.folder,
        tuple(each if each.at or each.id not in times else replace(each, at=times[each.id]) for each in captures),
        order,
        tuple(actions),
        logs,
        tuple(fingerprinted(findings, logs, captures, digests)),
        _snapshot(files),
        tuple(files.problems(source.id)),
    )
    return _verified(run, {capture for finding in findings for capture in finding.captures}, digests)


def verify(run: Run) -> Run:
    """The run with every checksum verified."""
    return _verified(run, {capture.id for capture in run.captures}, Digests(run.folder))


def examine(run: Run) -> tuple[Run, dict[str, int | None]]:
    """The run with every file opened and its damage reported, and the number of nodes in each capture's tree."""
    run = verify(run)
    counts: dict[str, int | None] = {capture.id: None for capture in run.captures}
    faults = {}
    for capture in run.captures:
        # A file that matches its checksum has not been damaged since it was written.
        intact = dict(capture.checksums) if capture.integrity == "ok" else {}
        for path in filter(None, (capture.image, *capture.crops, capture.tree)):
            try:
                if path != capture.tree:
                    (read_image if path in intact else check_image)(Path(run.folder, path))
                    continue
                tree = read_tree(Path(run.folder, path))
                counts[capture.id] = None if tree.failure else len(tree.nodes)
                if tree.failure:
                    faults[path] = tree.failure
            except Unreadable as error:
                faults[path] = error.cause
    return _with_faults(run, faults), counts


def _verified(run: Run, wanted: set[str], digests: Digests) -> Run:
    captures, faults = [], {}
    for capture in run.captures:
        if capture.integrity == "unchecked" and capture.id in wanted:
            capture, found = check(capture, digests)
            faults.update(found)
        captures.append(capture)
    return _with_faults(replace(run, captures=tuple(captures)), faults)


def _with_faults(run: Run, faults: dict[str, str]) -> Run:
    found = (Problem(f"{run.id}/{path}", cause) for path, cause in faults.items())
    return replace(run, problems=tuple(dict.fromkeys((*run.problems, *found))))


def _files(source: RunSource) -> RunFiles:
    require_inside(source.folder, source.root)
    files = RunFiles(source.folder, source.root)
    traces = [path for path in files.ending("zip", "trace") if names.is_trace(names.base_name(path))]
    # A run that keeps its own record has no need of a trace's.
    if not traces or names.ACTIONS in files.present or any(map(names.is_manifest, files.ending("json"))):
        return files
    from workbench.evidence.traces import with_traces

    try:
        return with_traces(files, traces)
    except OSError as error:
        files.complain(traces[0], f"The trace could not be converted: {explain(error)}.")
        return files


def _recorded_actions(drafts: Drafts) -> list[Action]:
    files = drafts.files
    actions = []
    for path in sorted(files.ending("jsonl"), key=natural):
        if names.base_name(path).lower() == names.ACTIONS:
            found, complaints = read_actions(files.text(path) or "", partial(drafts.find, names.split(path)[0]))
            actions += found
            if complaints:
                files.complain(path, " ".join(complaints))
    flows = [replace(action, capture=drafts.id(draft)) if draft else action for action, draft in read_flows(drafts)]
    return actions or flows


def _log_texts(drafts: Drafts, report: str | None) -> dict[str, str]:
    """The run's logs, its main one first. `.log` files are mostly tools' output, so they count only alone."""
    files = drafts.files
    if report:
        paths = [report] if report in files.present else []
    else:
        paths = [path for path in files.ending(*names.LOGS) if names.is_log(names.base_name(path))]
        paths = [path for path in paths if path not in drafts.owners]
        paths = [path for path in paths if names.split(path)[2] != "log"] or paths
    paths.sort(key=lambda path: (path.count("/"), not names.is_main_log(names.base_name(path)), natural(path)))
    texts = {}
    for path in paths:
        text = files.text(path)
        if text is not None and (not text.strip() or "\0" in text[:1000]):
            files.complain(path, "This is not text that can be read. Save it as UTF-8." if text.strip() else EMPTY)
        elif text:
            texts[path] = text
    return texts


def _of_report(captures: Sequence[Capture], logs: Iterable[Log]) -> list[Capture]:
    """A report that shares its folder with others has what it cites, and the rest of those subfolders."""
    cited = set(mentioned(logs))
    folders = {capture.id: names.split(capture.image or capture.tree or "")[0] for capture in captures}
    wanted = {folders[capture] for capture in cited} - {""}
    return [capture for capture in captures if capture.id in cited or folders[capture.id] in wanted]


def fingerprinted(
    findings: Iterable[Finding], logs: Iterable[Log], captures: Iterable[Capture], digests: Digests
) -> Iterator[Finding]:
    texts = {log.path: log.text for log in logs}
    files = {capture.id: (capture.image, capture.tree) for capture in captures}
    for finding in findings:
        cited = (digests[path] for capture in finding.captures for path in files.get(capture, ()) if path)
        source = texts[finding.log][finding.start : finding.end]
        yield replace(finding, fingerprint=fingerprint(source, filter(None, cited)))


def _snapshot(files: RunFiles) -> str | None:
    """A snapshot is sent to a device whole, so one link in it would be enough to send a file from outside."""
    folder = Path(files.folder, "snapshot")
    if not os.path.isdir(folder):
        return None
    if folder.is_symlink() or any(path.is_symlink() for path in folder.rglob("*")):
        files.complain(folder.name, "The snapshot holds a link, so it is not used. Put a copy in the link's place.")
        return None
    return folder.name
