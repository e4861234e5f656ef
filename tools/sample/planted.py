"""What the sample was written to show, for tests to hold the workbench to."""

SPLIT = "run-5/F2"
DESIGN_INTENT = ("run-2/F3", "run-3/F4", "run-4/F3")

# (code, run, finding's address or None): every warning that a finding or a run deserves.
WARNINGS = (
    ("start-state", "run-3", None),
    ("never-scrolled", "run-5", "run-5/F2"),
    ("bad-source", "run-5", "run-5/F3"),
    ("bad-arithmetic", "run-5", "run-5/F4"),
    ("same-screenshot", "run-6", "run-6/F1"),
    ("tap-missed", "run-6", "run-6/F2"),
    ("no-method", "run-6", "run-6/F2"),
    ("value-not-in-evidence", "run-6", "run-6/F3"),
    ("missing-evidence", "run-6", "run-6/F4"),
    ("no-method", "run-6", "run-6/F4"),
    ("coverage", "run-6", None),
    ("budget", "run-6", None),
)

# A raw value that two runs captured and none reported: (text, run, capture).
UNREPORTED = (("$NaN", "run-3", "activity"), ("$NaN", "run-4", "activity"))

# The findings about each real defect. Every other finding is about something that works as it should.
BUGS = {
    "negative zero": ("run-1/F3", "run-2/F2", "run-4/F1"),
    "wrapping percent": ("run-1/F1", "run-4/F2", "run-5/F3"),
    "held stock at zero": ("run-1/F5", "run-3/F2"),
    "thousands of days left": ("run-1/F6", "run-3/F1"),
    "day runs backwards": ("run-2/F4",),
    "shrunken market": ("run-2/F5",),
    "weekends use up days": ("run-2/F3", "run-4/F3"),
    "start discards the game": ("run-3/F4",),
}
DATE_FAMILY = ("held stock at zero", "thousands of days left", "day runs backwards", "shrunken market")
