"""Warnings, worked out from the evidence with no model call, and the tools for digging."""
