"""Warnings in the window: on the card, over the screenshot, and in a list."""
