"""Machines that span hosts"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "machines", sa.Column("mpi_hosts", postgresql.JSONB(astext_type=sa.Text()), server_default="[]", nullable=False)
    )
