"""Widgets and styling that know nothing of contests."""
