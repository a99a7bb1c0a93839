"""People, roles, sharing and the policy."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_index("ix_runs_owner", "runs", ["owner", "created_at"])
    op.create_index("ix_results_content", "results", ["content"])
    op.create_index("ix_sources_content", "sources", ["content"])
    op.create_table(
        "members",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), nullable=False, index=True, unique=True),
        sa.Column("handle", sa.Text(), nullable=False, index=True, unique=True),
        sa.Column("roles", sa.JSON(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_table("rules", sa.Column("name", sa.Text(), primary_key=True))
    op.create_table(
        "access_changes",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False, index=True),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_table(
        "item_shares",
        *(sa.Column(name, sa.Text(), primary_key=True) for name in ("kind", "owner", "name")),
        sa.Column("person", sa.Text(), primary_key=True, index=True),
    )
    _of_run(
        "run_shares",
        sa.Column("person", sa.Text(), primary_key=True, index=True),
        sa.Column("level", sa.Text(), primary_key=True),
    )
    _of_run("announcements", sa.Column("gate", sa.Text(), primary_key=True))
    run_files = _of_run(
        "run_files",
        sa.Column("file", sa.Text(), primary_key=True, index=True),
        sa.Column("in_library", sa.Boolean(), nullable=False),
    )
    listed = sa.table("run_texts", sa.column("run"), sa.column("files", sa.JSON()))
    rows = [
        {"run": run, "at": 0.0, "file": sha256, "in_library": False}
        for run, files in op.get_bind().execute(sa.select(listed))
        for sha256 in {sha256 for _, sha256 in files}
    ]
    op.bulk_insert(run_files, rows)


def _of_run(name: str, *columns: sa.Column[Any]) -> sa.Table:
    return op.create_table(
        name,
        sa.Column("run", sa.Text(), sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
        *columns,
    )
