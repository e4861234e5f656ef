"""The practice simulator: a phone game that serves idb's companion protocol."""
