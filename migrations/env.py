"""Run by `pkbench.db.migrate`, which brings the connection."""

from alembic import context

from pkbench.experiments.models import Experiment

context.configure(connection=context.config.attributes["connection"], target_metadata=Experiment.metadata)
context.run_migrations()
