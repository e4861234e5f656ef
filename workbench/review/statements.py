"""What the kinds of event say. Stored data holds these shapes: add fields with defaults, and never change one."""

from typing import Literal

from msgspec import Struct

from workbench.evidence.models import Finding, Method, Stance, Verdict
from workbench.evidence.screen import Rect

Severity = Literal["blocking", "not-blocking"]
Reason = Literal["misread", "as-designed", "agent-mistake"]


class Spot(Struct, frozen=True, omit_defaults=True):
    """The element or region that a label means, in the tree's units, or in pixels where there is no tree."""

    capture: str
    frame: Rect
    element: str = ""


class Ruling(Struct, frozen=True, omit_defaults=True):
    """A `label` event, on a finding's key."""

    verdict: Verdict
    note: str = ""
    severity: Severity | None = None
    reason: Reason | None = None
    spot: Spot | None = None
    fingerprint: str = ""  # Of the finding as it was ruled on.
    votes_shown: bool | None = None  # None where the workbench cannot know, as for a spreadsheet's labels.
    identities_shown: bool | None = None


class Correction(Struct, frozen=True):
    """A `correction` event, on a finding's key: how the trustee reads the log. None keeps the parser's reading."""

    stance: Stance | None = None
    method: Method | Literal["none"] | None = None
    captures: tuple[str, ...] | None = None


class Addition(Struct, frozen=True):
    """An `addition` event, whose subject is the new finding's key."""

    run: str  # The run's key.
    finding: Finding
    text: str  # Its source: a stretch of the log, or what the trustee wrote.
