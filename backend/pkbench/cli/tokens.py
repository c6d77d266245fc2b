"""`pkbench token`. It works on the database, so that whoever runs the server can never be locked out."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from sqlalchemy.orm import Session

from pkbench import db
from pkbench.access import tokens
from pkbench.access.models import Role
from pkbench.cli.serve import NO_TOKENS_NEEDED
from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.database import reachable_database
from pkbench.settings import Settings

token = typer.Typer(no_args_is_help=True, help="Make, list and revoke tokens. Run it where the server runs.")

Name = Annotated[str, typer.Argument(help="Whose it is. Experiments show it, and belong to it.")]


@contextmanager
def _session() -> Iterator[Session]:
    with reachable_database(Settings()) as engine:
        db.migrate(engine)
        with db.sessions_of(engine)() as session:
            yield session


@token.command()
def create(
    name: Name,
    role: Annotated[Role, typer.Option(help="submit also changes its own experiments; admin, all.")] = Role.READ,
) -> None:
    """Print a new token. It is stored hashed, so it cannot be shown again."""
    with _session() as session:
        secret = tokens.create(session, name, role)
    print(secret, flush=True)
    settings = Settings()
    running = DataDir(settings.data_dir).running()
    address = running.shared_address if running else settings.public_url or "http://SERVER"
    # Browsers send nothing after the #, so the link leaves no token in a proxy's log.
    print(f"Use it as PKBENCH_TOKEN, or sign in with {address}/sign-in#{secret}", file=sys.stderr)
    if running and running.login_required is False:
        print(NO_TOKENS_NEEDED, file=sys.stderr)


@token.command("list")
def list_tokens() -> None:
    """Print each token's role, day of making and name."""
    with _session() as session:
        for one in tokens.list_all(session):
            print(f"{one.role:<7}{one.created_at:%Y-%m-%d}  {one.name}")


@token.command()
def revoke(name: Name) -> None:
    """End a token, and every sign-in made with it."""
    with _session() as session:
        tokens.revoke(session, name)
