"""An announcement that fails is tried again."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("announcements", sa.Column("retry_at", sa.Double()))
