"""An experiment's method of interleaving, and the precision that it reached"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("experiments", sa.Column("interleave", sa.Text(), server_default="runs", nullable=False))
    op.add_column("experiments", sa.Column("precision_reached", sa.Double(), nullable=True))
