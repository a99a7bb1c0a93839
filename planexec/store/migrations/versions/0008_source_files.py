"""What was read from a file can be found by the file's hash."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_index("ix_library_documents_source", "library_documents", ["source"])
    source = sa.ForeignKey("sources.id", ondelete="CASCADE")
    source_files = op.create_table(
        "source_files",
        sa.Column("source", sa.Text(), source, primary_key=True),
        sa.Column("file", sa.Text(), primary_key=True, index=True),
    )
    sources = sa.table("sources", sa.column("id"), sa.column("files", sa.JSON()))
    rows = [
        {"source": source_id, "file": sha256}
        for source_id, files in op.get_bind().execute(sa.select(sources))
        for sha256 in {sha256 for _, sha256 in files}
    ]
    op.bulk_insert(source_files, rows)
