"""A run together with the transcript that the trustee attached to it."""

from msgspec.structs import replace

from workbench.evidence.captures import mentioned
from workbench.evidence.checksums import Digests
from workbench.evidence.logs import read_logs
from workbench.evidence.models import Run
from workbench.evidence.runs import fingerprinted
from workbench.evidence.transcripts import Transcript

LOG = "transcript"


def with_transcript(run: Run, transcript: Transcript) -> Run:
    """It supplies only what the run lacks. An agent that wrote a log will have said the same things aloud."""
    acted = any(action.do != "capture" for action in transcript.actions)
    actions = run.actions or (transcript.actions if acted else ())
    captures = [replace(each, at=each.at or transcript.times.get(each.id)) for each in run.captures]
    logs, findings = read_logs(run.id, {LOG: transcript.log} if transcript.log else {}, captures)
    order = run.order
    if order not in ("sequence", "actions") and (acted or order == "modified"):
        named = [each.capture for each in transcript.actions if each.capture] or [*mentioned(logs)]
        ranks = {capture: rank for rank, capture in enumerate(dict.fromkeys(named))}
        captures.sort(key=lambda each: ranks.get(each.id, len(ranks)))
        order = order if not ranks else "actions" if acted else "log"
    findings = run.findings or tuple(fingerprinted(findings, logs, captures, Digests(run.folder)))
    return replace(run, captures=tuple(captures), order=order, actions=actions, logs=run.logs + logs, findings=findings)
