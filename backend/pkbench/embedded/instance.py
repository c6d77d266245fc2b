"""Starts the parts in order, and stops them in reverse."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.postgres import postgres_url, running_postgres
from pkbench.embedded.redis import redis_url, running_redis
from pkbench.embedded.worker import LocalWorker
from pkbench.errors import BadInputError, UnavailableError
from pkbench.settings import Settings


@dataclass
class Instance:
    address: str
    worker: LocalWorker | None


@contextmanager
def running_instance(settings: Settings, host: str, port: int, *, with_worker: bool = True) -> Iterator[Instance]:
    """Call it from the main thread, since the children end with the thread that started them. Port 0 picks one."""
    folder = DataDir(settings.data_dir)
    with ExitStack() as stack:
        lock = stack.enter_context(folder.owned())
        listener = stack.enter_context(_listen(host, port))
        sockets = stack.enter_context(folder.sockets())
        database_url = settings.database_url or postgres_url(sockets)
        broker_url = settings.broker_url or redis_url(sockets)
        # The worker is the slowest to start, so it begins first and waits for the servers. It stops before them.
        servers = stack.enter_context(ExitStack())
        worker = LocalWorker(database_url, broker_url, folder.logs / "worker.log") if with_worker else None
        if worker:
            stack.callback(worker.stop)
        if not settings.broker_url:
            servers.enter_context(running_redis(sockets, folder.logs / "redis.log", lock))
        if not settings.database_url:
            servers.enter_context(running_postgres(folder.postgres, sockets, folder.logs / "postgres.log", lock))

        # Imported only now, so that these and the worker's own slow imports overlap.
        from sqlalchemy.exc import OperationalError

        from pkbench import db
        from pkbench.api.app import create_app
        from pkbench.embedded.web import running_web_server
        from pkbench.queue import Queue

        engine = db.connect(database_url)
        stack.callback(engine.dispose)
        try:
            db.migrate(engine)
        except OperationalError as error:
            raise UnavailableError(f"cannot reach the database: {error.orig}") from None
        hosts = [host, *(name.strip() for name in settings.allowed_hosts.split(","))]
        app = create_app(db.sessions_of(engine), Queue(broker_url), hosts)
        stack.enter_context(running_web_server(app, listener))
        if worker:
            worker.wait_until_ready()
        address = _address(host, listener.getsockname()[1])
        stack.enter_context(folder.announced(address))
        yield Instance(address, worker)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadInputError(
            f"cannot listen on {host}:{port} ({error.strerror}); try another --host or --port"
        ) from None
    # Inherited by each connection. Without it, every answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
