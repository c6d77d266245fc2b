"""The commands that run the servers."""

import contextlib
import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.worker import become_worker
from pkbench.errors import BadInputError
from pkbench.logs import start_logging
from pkbench.settings import Settings

if TYPE_CHECKING:
    from pkbench.dependencies import Server

_WATCH_CHILDREN_S = 2
_RECENT_HEARTBEAT_S = 30
NO_TOKENS_NEEDED = (
    "Only this machine can reach the server, so everyone is an admin, and tokens and their limits have no effect. "
    "To share it, start it with --host 0.0.0.0, or behind a proxy with a name in PKBENCH_ALLOWED_HOSTS."
)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs tokens.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Also measure on this machine.")] = True,
    workers_port: Annotated[
        int | None, typer.Option(min=1, max=65534, help="Let other hosts' workers join, on this port and the next.")
    ] = None,
) -> None:
    """Serve the dashboard and the API, with a private database, broker and worker."""
    from pkbench.embedded.instance import running_instance

    settings = Settings()
    start_logging(settings)
    if workers_port and (settings.database_url or settings.broker_url):
        raise BadInputError("is for the private servers; give workers the URLs of your own", "--workers-port")
    if not settings.database_url:
        print(f"pkbench: starting, with the data in {settings.data_dir}", file=sys.stderr)
    starting = running_instance(settings, host, port, with_worker=worker, workers_port=workers_port)
    with contextlib.suppress(KeyboardInterrupt), starting as instance:
        advice = _how_to_get_in(instance.server) if instance.server.login_required else []
        if not instance.server.login_required and (settings.host_names or settings.submit_time_limit_seconds):
            advice += [NO_TOKENS_NEEDED]
        elif settings.host_names:
            advice.insert(0, f"From outside, it is at {instance.announcement.shared_address}")
        if workers_port:
            advice += [f"To add a machine, copy the folder {DataDir(settings.data_dir).join} to it, and run:"]
            advice += [f"    PKBENCH_SECRETS_DIR=join {settings.command} worker"]
        print(
            "\n".join([f"pkbench is ready at {instance.announcement.address} (Ctrl-C stops it)", *advice]), flush=True
        )
        while True:
            time.sleep(_WATCH_CHILDREN_S)
            for child in instance.children:
                child.restart_if_ended()


def _how_to_get_in(server: "Server") -> list[str]:
    """Never a token itself, since what a server prints often ends up in a log."""
    from pkbench.access import tokens

    settings, advice = server.settings, []
    with server.sessions() as db:
        if not tokens.list_all(db):
            advice += ["It asks for a token. To get one, and a link that signs you in, run:"]
            advice += [f"    {settings.command} token create me --role admin"]
    if not settings.host_names:
        advice += ["To reach it by a host name or another address, list those in PKBENCH_ALLOWED_HOSTS."]
    return advice


def worker(
    check: Annotated[bool, typer.Option("--check", help="Only exit 0 if the worker here is alive, or else 1.")] = False,
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="Exit once nothing waits, or as a Slurm job's time limit nears.")
    ] = False,
) -> None:
    """Measure on this machine for the installation at PKBENCH_DATABASE_URL and PKBENCH_BROKER_URL.

    Without those, it joins the instance that is running here.
    """
    if not check:
        become_worker(*["until-idle"] * until_idle)
    heartbeat = Settings().heartbeat_file
    if not heartbeat.exists() or time.time() - heartbeat.stat().st_mtime > _RECENT_HEARTBEAT_S:
        sys.exit(f"pkbench: no worker here has reached the database in the last {_RECENT_HEARTBEAT_S} s")
