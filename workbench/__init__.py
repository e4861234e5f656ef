"""The evidence review workbench."""
