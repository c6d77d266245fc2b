"""A machine's sockets and kinds of core, and what a case's workers spilled onto"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("machines", sa.Column("topology", postgresql.JSONB(none_as_null=True), nullable=True))
    op.add_column("cases", sa.Column("spills", sa.ARRAY(sa.Text()), server_default="{}", nullable=False))
