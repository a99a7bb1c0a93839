"""The library of documents."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "library_documents",
        sa.Column("owner", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("source", sa.Text(), sa.ForeignKey("sources.id"), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("effective", sa.Date()),
    )
