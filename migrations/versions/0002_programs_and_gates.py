"""Programs and gates"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("cases", sa.Column("work_scale", sa.Integer(), server_default="1", nullable=False))
    op.add_column("cases", sa.Column("version", sa.Text(), nullable=True))
    op.add_column("experiments", sa.Column("commit", sa.Text(), nullable=True))
    op.add_column("experiments", sa.Column("branch", sa.Text(), nullable=True))
    op.add_column("experiments", sa.Column("ci_url", sa.Text(), nullable=True))
    op.add_column(
        "experiments", sa.Column("gate", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True)
    )
