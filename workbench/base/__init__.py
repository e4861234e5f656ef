"""Paths, settings, resources and files."""
