"""The commands that work on a whole database: the one at PKBENCH_DATABASE_URL, or else the private one."""

from pathlib import Path
from typing import Annotated

import typer

from pkbench import db
from pkbench.embedded import backups
from pkbench.embedded.database import reachable_database
from pkbench.settings import Settings


def migrate() -> None:
    """Bring the database up to date. `serve` does this by itself."""
    with reachable_database(Settings()) as engine:
        db.migrate(engine)


def backup(file: Annotated[Path, typer.Argument(help="Written in pg_dump's custom format.")]) -> None:
    """Save the whole database, tokens included. The server may be running."""
    with reachable_database(Settings()) as engine:
        backups.save(engine, file)


def restore(
    file: Annotated[Path, typer.Argument(help="From `pkbench backup`, of this or an earlier version.")],
) -> None:
    """Load a backup into an installation that has no experiments or tokens yet. Stop the server first."""
    with reachable_database(Settings()) as engine:
        backups.restore(engine, file)
