"""Run by `pkbench.db.migrate`, which brings the connection."""

from alembic import context

from pkbench.metadata import METADATA

context.configure(connection=context.config.attributes["connection"], target_metadata=METADATA)
context.run_migrations()
