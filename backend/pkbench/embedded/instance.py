"""Starts the parts in order, and stops them in reverse."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pkbench.embedded.data_dir import Announcement, DataDir
from pkbench.embedded.postgres import postgres_url, running_postgres
from pkbench.embedded.redis import redis_url, running_redis
from pkbench.embedded.sharing import in_url, open_doors
from pkbench.embedded.supervised import Supervised
from pkbench.embedded.worker import READY_LINE, start_worker
from pkbench.errors import BadInputError
from pkbench.settings import Settings

if TYPE_CHECKING:
    from pkbench.dependencies import Server

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@dataclass
class Instance:
    announcement: Announcement
    server: "Server"
    children: list[Supervised]
    # One of those, unless the settings name a database.
    database: Supervised | None


@contextmanager
def running_instance(
    settings: Settings, host: str, port: int, *, with_worker: bool = True, workers_port: int | None = None
) -> Iterator[Instance]:
    """Call it from the main thread, since the children end with the thread that started them. Port 0 picks one."""
    folder = DataDir(settings.data_dir)
    local_name = _EVERY_ADDRESS.get(host, host)
    known_as = next(iter(settings.host_names), local_name)
    with ExitStack() as stack:
        lock = stack.enter_context(folder.owned())
        listener = stack.enter_context(_listen(host, port))
        sockets = stack.enter_context(folder.sockets())
        database_door = broker_door = None
        if workers_port:
            from_afar = socket.gethostname() if host in _EVERY_ADDRESS and not settings.host_names else known_as
            database_door, broker_door = open_doors(folder.join, host, from_afar, workers_port)
        database_url = settings.database_url or postgres_url(sockets, database_door)
        broker_url = settings.broker_url or redis_url(sockets, broker_door)
        # The worker is the slowest to start, so it begins first and waits for the servers. It stops before them.
        servers, worker_log = stack.enter_context(ExitStack()), folder.logs / "worker.log"
        worker = stack.enter_context(start_worker(database_url, broker_url, worker_log)) if with_worker else None
        children = [worker] if worker else []
        if not settings.broker_url:
            children += [servers.enter_context(running_redis(sockets, folder.logs / "redis.log", lock, broker_door))]
        database = None
        if not settings.database_url:
            postgres = running_postgres(folder.postgres, sockets, folder.logs / "postgres.log", lock, database_door)
            children += [database := servers.enter_context(postgres)]
        server = stack.enter_context(_serving(settings, database_url, broker_url, host, listener))
        if worker:
            worker.wait_until(lambda: READY_LINE.encode() in worker_log.read_bytes())
        port = listener.getsockname()[1]
        announcement = Announcement(
            address=f"http://{in_url(local_name)}:{port}",
            shared_address=settings.public_url or f"http://{in_url(known_as)}:{port}",
            database_url=None if settings.database_url else database_url,
            broker_url=None if settings.broker_url else broker_url,
            host=socket.gethostname(),
            login_required=server.login_required,
        )
        stack.enter_context(folder.announced(announcement))
        yield Instance(announcement, server, children, database)


@contextmanager
def _serving(
    settings: Settings, database_url: str, broker_url: str, host: str, listener: socket.socket
) -> Iterator["Server"]:
    # Imported only now, so that these and the worker's own slow imports overlap.
    from pkbench import db
    from pkbench.api.app import create_app
    from pkbench.api.guards import is_loopback
    from pkbench.dependencies import Server
    from pkbench.embedded.web import running_web_server
    from pkbench.queue import Queue

    # A host name of its own means that a proxy brings others to a server on loopback.
    login_required = not all(map(is_loopback, [listener.getsockname()[0], *settings.host_names]))
    engine = db.connect(database_url)
    try:
        db.migrate(engine)
        server = Server(settings, db.sessions_of(engine), db.snapshots_of(engine), Queue(broker_url), login_required)
        with running_web_server(create_app(server, host), listener):
            yield server
    finally:
        engine.dispose()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise BadInputError(
            f"cannot listen on {host}:{port} ({error.strerror}); try another --host or --port"
        ) from None
    # Inherited by each connection. Without it, every answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
