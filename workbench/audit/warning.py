"""Something that the workbench noticed in the evidence. Never a verdict."""

from collections.abc import Sequence

from msgspec import Struct

HEADLINES = {
    "never-scrolled": "Nobody scrolled",
    "tap-missed": "The tap missed",
    "same-screenshot": "Same screenshot",
    "value-not-in-evidence": "Number not in the evidence",
    "bad-arithmetic": "Wrong sum",
    "bad-source": "Source does not match",
    "altered-evidence": "Altered evidence",
    "missing-evidence": "Missing evidence",
    "no-method": "No method",
    "identity-leak": "Identity leak",
    "start-state": "Different start",
    "coverage": "Stops not captured",
    "budget": "Time budget",
    "screen-raw-value": "Raw value",
    "screen-negative-zero": "Negative zero",
    "screen-placeholder": "Placeholder text",
    "screen-blank": "Blank screen",
    "screen-overlap": "Overlapping text",
    "screen-overflow": "Text runs off the side",
    "screen-tiny-target": "Tiny target",
}


class AuditWarning(Struct, frozen=True, gc=False):
    code: str
    run: str
    message: str
    finding: str | None = None  # Its address.
    capture: str | None = None
    element: int | None = None  # In that capture's tree.
    other: str = ""  # A second capture, to compare with.
    source: str = ""  # The `file:line` in question.
    # For a warning on a screen:
    mark: str = ""  # The same wherever the same thing is shown.
    shown_in: int = 0  # A bit for each capture of the run, by position.
    reported_by: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        return HEADLINES[self.code]

    @property
    def on_screen(self) -> bool:
        return self.code.startswith("screen-")


def quoted(text: str, longest: int = 60) -> str:
    text = " ".join(text[: longest * 4].split())
    return f"“{text if len(text) <= longest else text[: longest - 1] + '…'}”"


def listed(words: Sequence[str], most: int = 8) -> str:
    """As in "a, b and c"."""
    shown = [*words[:most], *([f"{len(words) - most} more"] if len(words) > most else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
