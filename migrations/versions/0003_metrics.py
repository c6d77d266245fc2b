"""A sample's metrics in one map, and a case's plug-in"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"

_OTHER_METRICS = ("slowest_thread_ns", "rank_imbalance", "startup_ns", "other_load")


def upgrade() -> None:
    pairs = ", ".join(f"'{name}', {name}" for name in ("cpu_ns", *_OTHER_METRICS))
    # Changing a column's type writes the table afresh, where an UPDATE would leave a dead copy of every row.
    op.alter_column(
        "samples",
        "cpu_ns",
        new_column_name="metrics",
        type_=postgresql.JSONB(astext_type=sa.Text()),
        postgresql_using=f"jsonb_strip_nulls(jsonb_build_object({pairs}))",
        nullable=False,
    )
    for name in _OTHER_METRICS:
        op.drop_column("samples", name)
    op.add_column("cases", sa.Column("plugin_digest", sa.Text(), nullable=True))
