"""Ground truth as files, one module a format."""
