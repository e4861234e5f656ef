"""Things that an app runs on, behind one protocol."""
