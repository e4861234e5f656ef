"""Replaying runs, checks and the recorder."""
