"""The search index, notes of deleted runs, and holds on uploads."""

import sqlalchemy as sa
from alembic import op

from planexec.store.run_index import index_stored_runs

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    in_byte_order = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.create_index("ix_runs_status_created_at", "runs", ["status", "created_at"])
    op.create_table(
        "run_texts",
        sa.Column("run", sa.Text(), sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("folded_files", sa.Text(), nullable=False),
        sa.Column("folded_text", sa.Text(), nullable=False),
    )
    op.create_table(
        "run_terms",
        sa.Column("run", sa.Text(), sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("term", in_byte_order, primary_key=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_run_terms_term", "run_terms", ["term", "created_at", "run"])
    op.create_table(
        "term_endings",
        sa.Column("ending", in_byte_order, primary_key=True),
        sa.Column("term", in_byte_order, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "deletions",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("created_at", sa.Double(), nullable=False, index=True),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("events", sa.Integer(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("deleted_by", sa.Text(), nullable=False),
        sa.Column("deleted_at", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("leftovers", sa.JSON(), nullable=False),
        sa.Column("cleared", sa.Boolean(), nullable=False, index=True),
    )
    op.create_table(
        "holds",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("file", sa.Text(), nullable=False, index=True),
        sa.Column("process", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    index_stored_runs(op.get_bind())
