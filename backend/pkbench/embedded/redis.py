"""A private Redis. It saves nothing: the sweeper publishes waiting jobs again from PostgreSQL."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pkbench import processes
from pkbench.embedded.servers import find_program, wait_until_ready

_SOCKET = "redis.sock"


def redis_url(sockets: Path) -> str:
    return f"redis+socket://{sockets / _SOCKET}"


@contextmanager
def running_redis(sockets: Path, log: Path, keep_open: int) -> Iterator[str]:
    """Yields its URL. The server holds the descriptor `keep_open` until it has ended."""
    socket = sockets / _SOCKET
    socket.unlink(missing_ok=True)
    settings = {"port": "0", "unixsocket": str(socket), "save": "", "maxmemory-policy": "noeviction", "hz": "1"}
    command = [str(find_program("redis-server")), *(word for k, v in settings.items() for word in (f"--{k}", v))]
    with log.open("wb") as output:
        server = processes.spawn(
            command, signal.SIGKILL, stdout=output, stderr=output, pass_fds=[keep_open], cwd=sockets
        )
    try:
        wait_until_ready("Redis", server, log, socket.exists)
        yield redis_url(sockets)
    finally:
        server.kill()
        server.wait()
