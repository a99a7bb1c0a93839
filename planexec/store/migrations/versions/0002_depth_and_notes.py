"""Depth, follow-ups, standing notes, drafted code and wishes for the report."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for column in (
        sa.Column("parent", sa.Text()),
        sa.Column("follow_up", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("depth", sa.Text(), nullable=False, server_default="plan"),
        sa.Column("playbook", sa.Text(), nullable=False, server_default=""),
        sa.Column("notes", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("reply", sa.Text()),
        sa.Column("report_wishes", sa.JSON(), nullable=False, server_default="[]"),
    ):
        op.add_column("runs", column)
    op.add_column("tracks", sa.Column("draft", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "notes",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("owner", sa.Text(), nullable=False, index=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("remembered", sa.Boolean(), nullable=False),
    )
