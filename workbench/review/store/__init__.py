"""Where events and blobs are kept: SQLite beside the contest, or a PostgreSQL that a team shares."""
