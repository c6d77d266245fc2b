"""What a program's time depends on beside its version, and an index for its history"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("cases", sa.Column("inputs_digest", sa.Text(), nullable=True))
    op.create_index(
        "ix_cases_algorithm_created_at",
        "cases",
        ["algorithm", "created_at"],
        postgresql_where=sa.text("version IS NOT NULL"),
    )
