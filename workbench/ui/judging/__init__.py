"""The panel, second opinions and grading, in the window."""
