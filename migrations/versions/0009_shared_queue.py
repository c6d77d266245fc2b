"""Time limits, turns between tokens, and what the expected wait needs"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("experiments", sa.Column("time_limit_s", sa.Double(), nullable=True))
    op.add_column("experiments", sa.Column("running_s", sa.Double(), server_default="0", nullable=False))
    op.add_column("experiments", sa.Column("expected_s", sa.Double(), nullable=True))
    op.add_column("experiments", sa.Column("is_step", sa.Boolean(), server_default="false", nullable=False))
    op.execute("UPDATE experiments SET is_step = true WHERE id IN (SELECT experiment_id FROM commit_steps)")
    op.add_column("commit_jobs", sa.Column("time_limit_s", sa.Double(), nullable=True))
    op.add_column("machines", sa.Column("served", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False))
