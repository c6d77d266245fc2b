"""Idempotency keys for each submitter, and tags in the searched text"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_constraint("uq_experiments_idempotency_key", "experiments")
    op.create_index(
        "ix_experiments_idempotency_key",
        "experiments",
        ["idempotency_key", sa.text("coalesce(submitted_by, '')")],
        unique=True,
        postgresql_where=sa.text("idempotency_key IS NOT NULL"),
    )

    # A generated column may call only immutable functions, and array_to_string is not one for every type.
    op.execute(
        "CREATE OR REPLACE FUNCTION pkbench_words(text[]) RETURNS text"
        " LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$SELECT array_to_string($1, ' ')$$"
    )
    searched = sa.Computed("name || ' ' || notes || ' ' || pkbench_words(tags)", persisted=True)
    op.drop_column("experiments", "search_text")
    op.add_column("experiments", sa.Column("search_text", sa.Text(), searched, nullable=False))
    op.create_index(
        "ix_experiments_search_text",
        "experiments",
        ["search_text"],
        postgresql_using="gin",
        postgresql_ops={"search_text": "gin_trgm_ops"},
    )
