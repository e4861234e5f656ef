"""Contests, events and blobs."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "contests",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("length", sa.Integer, nullable=False),
    )
    op.create_table(
        "events",
        sa.Column("contest", sa.Text, sa.ForeignKey("contests.id"), primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.String(36), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "subject", "data", "supersedes", "reviewer")),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("gesture", sa.String(36), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("gesture_name", "author")),
        sa.UniqueConstraint("contest", "id", name="one_event_an_id"),
    )
    op.create_table(
        "blobs",
        sa.Column("sha256", sa.String(64), primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
