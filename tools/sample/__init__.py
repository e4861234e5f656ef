"""Makes `sample_runs/` by driving the practice simulator: `python -m tools.sample`."""
