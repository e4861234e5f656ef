"""The tables. A change here needs a migration, and a test holds the two together."""

from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, MetaData, String, Table, Text, UniqueConstraint

metadata = MetaData()

contests = Table(
    "contests",
    metadata,
    Column("id", Text, primary_key=True),
    # How many events it has. Writers update this row first, so they take turns and `sequence` has no gaps.
    Column("length", Integer, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("contest", Text, ForeignKey("contests.id"), primary_key=True),
    Column("sequence", Integer, primary_key=True, autoincrement=False),
    Column("id", String(36), nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("data", Text, nullable=False),
    Column("supersedes", Text, nullable=False),  # Event ids, with spaces between.
    Column("reviewer", Text, nullable=False),
    Column("at", Text, nullable=False),
    Column("gesture", String(36), nullable=False),
    Column("gesture_name", Text, nullable=False),
    Column("author", Text, nullable=False),
    UniqueConstraint("contest", "id", name="one_event_an_id"),
)

blobs = Table(
    "blobs",
    metadata,
    Column("sha256", String(64), primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
