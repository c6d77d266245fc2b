"""Tokens, groups and machines that span hosts"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column(
            "role", sa.Enum("read", "submit", "admin", name="role", native_enum=False, length=16), nullable=False
        ),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_tokens_digest")),
        sa.UniqueConstraint("name", name=op.f("uq_tokens_name")),
    )
    op.add_column("experiments", sa.Column("submitted_by", sa.Text(), nullable=True))
    op.add_column("experiments", sa.Column("group_id", sa.Uuid(), nullable=True))
    op.add_column(
        "experiments", sa.Column("declined_by", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False)
    )
    op.create_index(
        op.f("ix_experiments_group_id"),
        "experiments",
        ["group_id"],
        unique=False,
        postgresql_where=sa.text("group_id IS NOT NULL"),
    )
    op.drop_column("experiments", "published_at")
    op.add_column(
        "machines", sa.Column("mpi_hosts", postgresql.JSONB(astext_type=sa.Text()), server_default="[]", nullable=False)
    )
    op.add_column(
        "machines",
        sa.Column("obstacle", sa.Enum("host", "broker", name="obstacle", native_enum=False, length=16), nullable=True),
    )
    op.add_column("machines", sa.Column("obstacle_until", sa.DateTime(timezone=True), nullable=True))
