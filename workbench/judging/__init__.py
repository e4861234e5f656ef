"""Blinding, briefs and model calls."""
