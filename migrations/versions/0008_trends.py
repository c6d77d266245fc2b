"""Commits and branches, tracking and bisection, trends, and a gate's verdict in the list"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0008"
down_revision = "0007"

_MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _experiments()
    _commits()
    _trends()


def _experiments() -> None:
    op.add_column("experiments", sa.Column("commit_subject", sa.Text()))
    op.add_column("experiments", sa.Column("committed_at", _MOMENT))
    op.add_column("experiments", sa.Column("summarised", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("experiments", sa.Column("verdict", sa.Text()))
    op.create_index(None, "experiments", ["summarised"], postgresql_where=sa.text("NOT summarised"))
    op.create_index(None, "experiments", ["commit"], postgresql_where=sa.text("commit IS NOT NULL"))

    words = "pkbench_words(ARRAY[name, notes, commit, commit_subject, branch, verdict] || tags)"
    op.drop_column("experiments", "search_text")
    op.add_column(
        "experiments", sa.Column("search_text", sa.Text(), sa.Computed(words, persisted=True), nullable=False)
    )
    op.create_index(
        None, "experiments", ["search_text"], postgresql_using="gin", postgresql_ops={"search_text": "gin_trgm_ops"}
    )


def _commits() -> None:
    op.create_table(
        "commits",
        sa.Column("program", sa.Text(), primary_key=True),
        sa.Column("hash", sa.Text(), primary_key=True),
        sa.Column("parent", sa.Text()),
        sa.Column("is_merge", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("subject", sa.Text()),
        sa.Column("committed_at", _MOMENT),
        sa.Column("url", sa.Text()),
    )
    op.create_table(
        "branches",
        sa.Column("program", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("tip", sa.Text(), nullable=False),
        sa.Column("is_default", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "commit_jobs",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("program", sa.Text(), nullable=False),
        sa.Column("spec", JSONB(), nullable=False),
        sa.Column("settings", JSONB(), nullable=False),
        sa.Column("work_key", sa.Text(), nullable=False),
        sa.Column("submitted_by", sa.Text()),
        sa.Column("machine_id", sa.Text(), sa.ForeignKey("machines.id"), nullable=False),
        sa.Column("range", JSONB()),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("conclusion", JSONB()),
        sa.Column("created_at", _MOMENT, server_default=sa.func.now(), nullable=False),
        sa.Column("finished_at", _MOMENT),
    )
    op.create_index(None, "commit_jobs", ["program", "created_at"])
    op.create_index(None, "commit_jobs", ["machine_id"], postgresql_where=sa.text("status IN ('queued', 'running')"))
    op.create_table(
        "commit_steps",
        sa.Column("experiment_id", sa.Uuid(), sa.ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("job_id", sa.Uuid(), sa.ForeignKey("commit_jobs.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("margin", sa.Double()),
        sa.Column("outcome", sa.String(16)),
        sa.Column("error", sa.Text()),
        sa.Column("check", JSONB()),
        sa.Column("created_at", _MOMENT, server_default=sa.func.now(), nullable=False),
    )


def _trends() -> None:
    op.create_table(
        "trend_cases",
        sa.Column("id", sa.Integer(), sa.Identity(), primary_key=True),
        sa.Column("algorithm", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("axes", JSONB(), nullable=False),
        sa.Column("measures", JSONB(), nullable=False),
        sa.UniqueConstraint("algorithm", "key", "phase"),
    )
    op.create_table(
        "trend_points",
        sa.Column("trend_case_id", sa.Integer(), sa.ForeignKey("trend_cases.id"), primary_key=True),
        sa.Column(
            "case_id", sa.BigInteger(), sa.ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True, index=True
        ),
        sa.Column("experiment_id", sa.Uuid(), nullable=False),
        sa.Column("case_number", sa.Integer(), nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("measured_at", _MOMENT, nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text()),
        sa.Column("branch", sa.Text()),
        sa.Column("base", sa.Text()),
        sa.Column("tracked", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Text()),
        sa.Column("verified", sa.Boolean(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("values", JSONB(), nullable=False),
    )
    op.create_table(
        "change_reviews",
        sa.Column("trend_case_id", sa.Integer(), sa.ForeignKey("trend_cases.id"), primary_key=True),
        sa.Column("measure", sa.Text(), primary_key=True),
        sa.Column("machine", sa.Text(), primary_key=True),
        sa.Column("at", sa.Text(), primary_key=True),
        sa.Column("decision", sa.String(16), nullable=False),
        sa.Column("decided_by", sa.Text()),
        sa.Column("decided_at", _MOMENT, server_default=sa.func.now(), nullable=False),
    )
