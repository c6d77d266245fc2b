"""Drafts a migration from what the models have and the migrations lack: python scripts/new_migration.py "Title"."""

import sys
import tempfile
from pathlib import Path

from alembic import command, config

from pkbench import db, paths
from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.postgres import running_postgres


def main(title: str) -> None:
    number = len(list((paths.MIGRATIONS_DIR / "versions").glob("*.py"))) + 1
    with tempfile.TemporaryDirectory() as scratch:
        folder = DataDir(Path(scratch))
        with (
            folder.owned() as lock,
            folder.sockets() as sockets,
            running_postgres(folder.postgres, sockets, folder.logs / "postgres.log", lock) as url,
        ):
            engine = db.connect(url)
            db.migrate(engine)
            with engine.begin() as connection:
                alembic = config.Config(attributes={"connection": connection})
                alembic.set_main_option("script_location", str(paths.MIGRATIONS_DIR))
                command.revision(alembic, title, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    main(sys.argv[1])
