"""The Slurm jobs and nodes that an experiment ran on"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("experiments", sa.Column("slurm_jobs", postgresql.JSONB(), server_default="[]", nullable=False))
