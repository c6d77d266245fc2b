"""Drafts a migration from what the models have and the migrations lack: python scripts/new_migration.py "Title"."""

import sys
import tempfile
from pathlib import Path

from alembic import command, config

from pkbench import db, paths
from pkbench.embedded.database import reachable_database
from pkbench.settings import Settings


def main(title: str) -> None:
    number = len(list((paths.MIGRATIONS_DIR / "versions").glob("*.py"))) + 1
    with (
        tempfile.TemporaryDirectory() as scratch,
        reachable_database(Settings(data_dir=Path(scratch), database_url=None)) as engine,
    ):
        db.migrate(engine)
        with engine.begin() as connection:
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", str(paths.MIGRATIONS_DIR))
            command.revision(alembic, title, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    main(sys.argv[1])
