"""The tools for digging: search, comparison, a value through a run, grids of screens, and source."""
