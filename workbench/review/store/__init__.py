"""Where events and blobs are kept: SQLite beside the contest, or any database that SQLAlchemy reaches."""
